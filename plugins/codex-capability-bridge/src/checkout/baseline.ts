import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ruleAgainst } from '../access/denials/matcher.ts';
import type { DenyRule } from '../access/denials/rules.ts';
import { flush, PRIVATE_FOLDER, targetStats } from '../base/files.ts';
import { randomHex } from '../base/ids.ts';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import { isInside, isInsideAny, overlaps, pathsBelow, relativePath } from '../base/paths.ts';
import { changedAt, coveredBy, foldersAbove, Tree } from '../base/tree.ts';
import { readHead } from '../git/head.ts';
import { copyIndex, Repository } from '../git/repository.ts';
import { readIndex, readRewritten, readStatus, SUBMODULE_MODE } from '../git/status.ts';
import { hashOfPath, MAX_COPY_BYTES } from '../patch/blobs.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';
import { type Budget, GrantWalk } from './grant-walk.ts';
import { packFiles } from './packs.ts';
import { modeOfFolder, Walker } from './walking.ts';

/** Of a folder outside git and outside the grant. A larger one is not compared. */
export const MAX_FILES_OUTSIDE_GIT = 20_000;
/** Outside the grant, copies only serve to show a change, or to revert a violation. */
const MAX_OTHER_BYTES = 256 * MIB;
/** Up to this size of index, about 10,000 files, modes and line ends are noted outside the grant too. */
const SMALL_INDEX_BYTES = MIB;

/** All paths are absolute. */
interface BaselineOptions {
  /** Enough for a task that cannot write. */
  copiesNothing?: boolean;
  /** Everything in these can be put back. */
  granted?: string[];
  /** What of them the task cannot write anyway. */
  closed?: string[];
  /** With none, all of the grant is saved. */
  budget?: Budget;
  /** Files that count wherever they lie. */
  watched?: string[];
  /** Folders that never count. */
  excluded?: readonly string[];
  /** The files that these deny reading are compared, but never copied. */
  denyRules?: DenyRule[];
  /** Where copies are kept for later baselines of the same tree. */
  sharedPacks?: string;
}

/** Turns the repository's paths into the tree's. A path outside `folder` gives undefined. */
export function pathMapper(
  tree: Tree,
  repository: Repository,
  folder: string,
): { scope: string; map(path: string): string | undefined } {
  const scope = relativePath(repository.root, tree.absolute(folder));
  const asPrefix = (part: string): string => (part === '.' ? '' : `${part}/`);
  const from = asPrefix(scope);
  const to = asPrefix(folder);
  return {
    scope,
    map(given) {
      const path =
        given === given.normalize()
          ? given
          : relativePath(repository.root, join(repository.root, given));
      return path.startsWith(from) ? to + path.slice(from.length) : undefined;
    },
  };
}

class Survey {
  readonly known = new Map<string, KnownFile | null>();
  /** Only the index holds their objects, which `git gc` may therefore remove. */
  private readonly staged = new Set<string>();
  private readonly outsideGit: string[] = [];
  private readonly tree: Tree;
  private readonly isGranted: (path: string) => boolean;
  private readonly isExcluded: (path: string) => boolean;

  /** It fills in `baseline`, but for its `known`. */
  constructor(
    private readonly baseline: Baseline & Required<Pick<Baseline, 'granted' | 'closed'>>,
    private readonly options: BaselineOptions,
  ) {
    this.tree = new Tree(baseline.root);
    this.isGranted = coveredBy(baseline.granted);
    this.isExcluded = coveredBy(baseline.excluded);
  }

  note(path: string): void {
    if (!this.isExcluded(path)) this.known.set(path, this.tree.info(path));
  }

  async addFolder(folder: string): Promise<void> {
    // Without git on PATH, a repository is a folder like any other.
    const repository = await Repository.open(this.tree.absolute(folder)).catch(() => undefined);
    const isOwnRepository = folder === '.' || repository?.root === this.tree.absolute(folder);
    if (!repository || !isOwnRepository || !(await this.addRepository(repository, folder)))
      this.outsideGit.push(folder);
  }

  /** False where the repository ignores `folder` as a whole. */
  private async addRepository(repository: Repository, folder: string): Promise<boolean> {
    const { scope, map } = pathMapper(this.tree, repository, folder);
    const { repositories, unsearched, takenAt } = this.baseline;
    const isForWriting = !this.options.copiesNothing;
    const index = join(this.baseline.folder, `index-${randomHex(6)}`);
    const stats = targetStats(repository.indexFile);
    if (stats) copyIndex(repository.indexFile, index);
    if (stats && isForWriting) flush(index);
    const isSmall = isForWriting && (stats?.size ?? 0) <= SMALL_INDEX_BYTES;
    const granted = (this.options.granted ?? [])
      .filter((path) => overlaps(repository.root, path))
      .map((path) => (isInside(path, repository.root) ? '.' : relativePath(repository.root, path)));
    const exact = isSmall ? ['.'] : granted;
    const [status, tracked, rewritten, head] = await Promise.all([
      readStatus(repository, scope, index),
      readIndex(repository, scope, exact.length === 0, index),
      isForWriting ? readRewritten(repository, exact) : [],
      readHead(repository),
    ]);
    if (status.some(({ path, isFolder }) => isFolder && isInside(path, scope))) return false;
    repositories.push({ folder, index, hasIndex: !!stats, head });

    const nested: string[] = [];
    for await (const entry of paced(tracked)) {
      const path = map(entry.path);
      if (!path) continue;
      if (entry.mode === SUBMODULE_MODE) nested.push(path);
      const isNoted = isSmall || entry.isHidden || this.isGranted(path);
      if (entry.mode === SUBMODULE_MODE || !isNoted) continue;
      const info = this.tree.info(path);
      // Git may have called it clean just before it was written.
      const isClean = info && !entry.isHidden && changedAt(info) <= takenAt;
      if (info)
        this.known.set(path, isClean ? { ...info, object: { id: entry.id, folder } } : info);
      // Git says nothing of a file whose folder has become a link that loops.
      else if (foldersAbove(path).some((above) => this.tree.info(above)))
        this.known.set(path, null);
    }
    for (const path of rewritten.map(map)) if (path) this.note(path);
    for await (const entry of paced(status)) {
      const path = map(entry.path);
      if (!path) continue;
      if (entry.state === 'staged') this.staged.add(path);
      else if (!entry.isFolder) this.note(path);
      else if (entry.state === 'ignored') unsearched.push(path);
      else nested.push(path);
    }
    for (const path of nested) if (this.tree.isFolder(path)) await this.addFolder(path);
    return true;
  }

  private isInGit(path: string): boolean {
    return !!this.known.get(path)?.object && !this.staged.has(path);
  }

  private isDenied(path: string): boolean {
    return !!ruleAgainst('read', this.tree.absolute(path), this.options.denyRules);
  }

  private newWalker(): Walker {
    const present = [...this.known].flatMap(([path, file]) => (file ? path : []));
    return new Walker(this.tree, this.baseline, present);
  }

  async addGrant(): Promise<void> {
    const { baseline, tree } = this;
    if (baseline.granted.length === 0) return;
    const wasClosed = coveredBy(baseline.closed);
    baseline.unsearched = baseline.unsearched.filter(
      (path) => !this.isGranted(path) || wasClosed(path),
    );
    const isSafe = (path: string): boolean => this.isInGit(path) || wasClosed(path);
    const walk = new GrantWalk(this.newWalker(), isSafe, this.options.budget);
    for (const path of baseline.granted) await walk.add(path);
    const isClosed = coveredBy(walk.closed);
    for (const [path, info] of walk.files)
      if (!isClosed(path)) this.known.set(path, { ...this.known.get(path), ...info });
    baseline.plainFolders.push(...baseline.granted);
    baseline.closed.push(...walk.closed.filter((path) => !foldersAbove(path).some(isClosed)));
    baseline.unsearched.push(...walk.skipped);
    baseline.folders = walk.folders
      .filter((folder) => !isClosed(folder))
      .map((folder) => [folder, modeOfFolder(tree, folder) ?? 0]);
  }

  async addOutsideGit(): Promise<void> {
    for (const folder of this.outsideGit.filter((each) => !this.isGranted(each))) {
      const { files, skipped } = this.newWalker().list(folder, MAX_FILES_OUTSIDE_GIT);
      if (files.length > MAX_FILES_OUTSIDE_GIT) continue;
      for await (const path of paced(files)) this.note(path);
      this.baseline.unsearched.push(...skipped);
      this.baseline.plainFolders.push(folder);
    }
  }

  /** Copies the bytes that git does not hold: all in the grant, and the smallest of the others. */
  async pack(watched: string[]): Promise<void> {
    const isClosed = coveredBy(this.baseline.closed);
    const files = [...this.known]
      .filter((entry): entry is [string, KnownFile] => !!entry[1] && !this.isInGit(entry[0]))
      .sort((one, other) => one[1].size - other[1].size);
    const chosen: typeof files = [];
    let room = MAX_OTHER_BYTES;
    for await (const [path, file] of paced(files)) {
      const isNeeded = (this.isGranted(path) && !isClosed(path)) || watched.includes(path);
      if (!isNeeded && file.size > Math.min(room, MAX_COPY_BYTES)) continue;
      if (!isNeeded) room -= file.size;
      if (this.isDenied(path)) file.hash = hashOfPath(this.tree, path);
      else chosen.push([path, file]);
    }
    await packFiles(this.tree, chosen, this.baseline, this.options.sharedPacks);
  }
}

/** Throws `Unsavable` where the grant can be neither saved within the budget, nor closed. */
export async function takeBaseline(
  root: string,
  folder: string,
  options: BaselineOptions,
): Promise<Baseline> {
  const below = (paths: readonly string[] = []): string[] => pathsBelow(root, paths);
  mkdirSync(folder, PRIVATE_FOLDER);
  const marker = join(folder, 'taken');
  writeFileSync(marker, '');
  const granted = options.granted?.some((path) => isInside(path, root))
    ? ['.']
    : below(options.granted);
  const excluded = below(options.excluded);
  const baseline = {
    root,
    folder,
    takenAt: statSync(marker).mtimeMs,
    known: [],
    repositories: [],
    plainFolders: [],
    granted: granted.filter((path) => !isInsideAny(excluded, path)),
    closed: below(options.closed).filter((path) => !granted.some((each) => isInside(path, each))),
    unsearched: [],
    excluded,
    denyRules: options.denyRules,
  };
  const survey = new Survey(baseline, options);
  await survey.addFolder('.');
  await survey.addGrant();
  await survey.addOutsideGit();
  const watched = below(options.watched);
  for (const path of watched) if (!survey.known.has(path)) survey.note(path);
  if (!options.copiesNothing) await survey.pack(watched);
  return { ...baseline, known: [...survey.known] };
}
