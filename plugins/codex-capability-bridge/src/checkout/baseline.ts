import { closeSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ruleAgainst } from '../access/denials/matcher.ts';
import type { DenyRule } from '../access/denials/rules.ts';
import { invalid } from '../base/errors.ts';
import { flush, linkStats, PRIVATE_FOLDER, targetStats } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { formatCount, MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import { isInside, isInsideAny, pathsBelow, relativePath } from '../base/paths.ts';
import { hasKnownName } from '../base/tool-folders.ts';
import { foldersAbove, isUsuallyIgnored, Tree } from '../base/tree.ts';
import { readHead } from '../git/head.ts';
import { copyIndex, Repository } from '../git/repository.ts';
import { readIndex, readRewritten, readStatus, SUBMODULE_MODE } from '../git/status.ts';
import { MAX_COPY_BYTES } from '../patch/blobs.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';

export const MAX_FILES_OUTSIDE_GIT = 20_000;
const MAX_PACK_BYTES = 256 * MIB;
/** Up to this size of index, about 10,000 files, each tracked file's exact mode and line ends are noted too. */
const SMALL_INDEX_BYTES = MIB;

interface BaselineOptions {
  /** `none` is enough for a task that cannot write. */
  copies: 'none' | 'bounded' | 'all';
  /** Paths that count even inside an ignored folder. */
  watched?: string[];
  /** Folders that never count. */
  excluded?: readonly string[];
  skipsKnownScratch?: boolean;
  /** The files that these deny reading are compared, but never copied. */
  denyRules?: DenyRule[];
}

/** Whether an ignored folder is of no interest. One that was granted by name is work. */
export function isSkipped(baseline: Baseline, folder: string): boolean {
  if (baseline.watched.some((path) => isInside(folder, path))) return false;
  if (isInsideAny(baseline.excluded, folder)) return true;
  return !!baseline.skipsKnownScratch && hasKnownName(join(baseline.root, folder));
}

/** Walks a folder that git does not cover. */
export function walkPlain(
  tree: Tree,
  folder: string,
  excluded: string[],
): { files: string[]; skipped: string[] } {
  const found = tree.walk(
    folder,
    MAX_FILES_OUTSIDE_GIT,
    (path) => isUsuallyIgnored(path) || excluded.includes(path),
  );
  if (found.files.length <= MAX_FILES_OUTSIDE_GIT) return found;
  throw invalid(
    `${tree.absolute(folder)} is outside git and holds over ${formatCount(MAX_FILES_OUTSIDE_GIT)} files.`,
    'Run "git init" there, or use a smaller folder.',
  );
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
    map: (path) => (path.startsWith(from) ? to + path.slice(from.length) : undefined),
  };
}

class Survey {
  readonly known = new Map<string, KnownFile | null>();
  readonly repositories: Baseline['repositories'] = [];
  readonly plainFolders: string[] = [];
  readonly unsearched = new Set<string>();
  /** Only the index holds their objects, which `git gc` may therefore remove. */
  private readonly staged = new Set<string>();
  private indexCopies = 0;

  constructor(
    private readonly tree: Tree,
    private readonly storage: string,
    private readonly copies: BaselineOptions['copies'],
    private readonly excluded: string[],
    private readonly denyRules?: DenyRule[],
  ) {}

  private get isForWriting(): boolean {
    return this.copies !== 'none';
  }

  note(path: string): void {
    if (!this.excluded.some((folder) => path.startsWith(`${folder}/`)))
      this.known.set(path, this.tree.info(path));
  }

  async addFolder(folder: string): Promise<void> {
    // Without git on PATH, a repository is a folder like any other.
    const repository = await Repository.open(this.tree.absolute(folder)).catch(() => undefined);
    const isOwnRepository = folder === '.' || repository?.root === this.tree.absolute(folder);
    if (!repository || !isOwnRepository || !(await this.addRepository(repository, folder))) {
      await this.addPlain(folder);
    }
  }

  async addPlain(folder: string): Promise<void> {
    const { files, skipped } = walkPlain(this.tree, folder, this.excluded);
    for await (const path of paced(files)) this.note(path);
    for (const path of skipped) this.unsearched.add(path);
    this.plainFolders.push(folder);
  }

  /** False where the repository ignores `folder` as a whole. */
  private async addRepository(repository: Repository, folder: string): Promise<boolean> {
    const { scope, map } = pathMapper(this.tree, repository, folder);
    const index = join(this.storage, `index-${this.indexCopies++}`);
    const stats = targetStats(repository.indexFile);
    if (stats) copyIndex(repository.indexFile, index);
    if (stats && this.isForWriting) flush(index);
    const isExact = this.isForWriting && (stats?.size ?? 0) <= SMALL_INDEX_BYTES;
    const [status, tracked, rewritten, head] = await Promise.all([
      readStatus(repository, scope, index),
      readIndex(repository, scope, !isExact),
      this.isForWriting ? readRewritten(repository, isExact) : [],
      // Only a task's own baseline is asked what git did.
      this.copies === 'all' ? undefined : readHead(repository),
    ]);
    if (status.some(({ path, isFolder }) => isFolder && isInside(path, scope))) return false;
    this.repositories.push({ folder, index, hasIndex: !!stats, head });

    const nested: string[] = [];
    for await (const entry of paced(tracked)) {
      const path = map(entry.path);
      if (!path) continue;
      const info = entry.mode === SUBMODULE_MODE ? null : this.tree.info(path);
      if (entry.mode === SUBMODULE_MODE) nested.push(path);
      else if (info)
        this.known.set(path, entry.isHidden ? info : { ...info, object: { id: entry.id, folder } });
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
      else if (entry.state === 'ignored') this.unsearched.add(path);
      else nested.push(path);
    }
    for (const path of nested) if (this.tree.isFolder(path)) await this.addFolder(path);
    return true;
  }

  async watch(path: string): Promise<void> {
    if (![path, ...foldersAbove(path)].some((folder) => this.unsearched.has(folder))) return;
    if (!linkStats(this.tree.absolute(path))?.isDirectory()) this.note(path);
    else if (
      this.tree.walk(path, MAX_FILES_OUTSIDE_GIT, isUsuallyIgnored).files.length <=
      MAX_FILES_OUTSIDE_GIT
    ) {
      await this.addPlain(posix.normalize(path));
    }
  }

  /** Copies the bytes that git does not hold into one file, smallest first. */
  async pack(maxFileBytes: number, maxBytes: number): Promise<void> {
    const files = [...this.known].filter(
      (entry): entry is [string, KnownFile] =>
        !!entry[1] && (!entry[1].object || this.staged.has(entry[0])),
    );
    const pack = openSync(join(this.storage, 'pack'), 'w', 0o600);
    try {
      let offset = 0;
      files.sort((one, other) => one[1].size - other[1].size);
      for await (const [path, file] of paced(files)) {
        if (file.size > maxFileBytes || offset + file.size > maxBytes) break;
        const bytes = this.tree.bytes(path, file);
        if (!bytes) continue;
        file.hash = hashOf(bytes);
        if (ruleAgainst('read', this.tree.absolute(path), this.denyRules)) continue;
        writeFileSync(pack, bytes);
        Object.assign(file, { offset, size: bytes.length });
        offset += bytes.length;
      }
    } finally {
      closeSync(pack);
    }
    flush(join(this.storage, 'pack'));
  }
}

export async function takeBaseline(
  root: string,
  folder: string,
  options: BaselineOptions,
): Promise<Baseline> {
  const { copies, watched = [] } = options;
  const below = (paths: readonly string[]): string[] => pathsBelow(root, paths);
  const excluded = below(options.excluded ?? []);
  mkdirSync(folder, PRIVATE_FOLDER);
  const survey = new Survey(new Tree(root), folder, copies, excluded, options.denyRules);
  await survey.addFolder('.');
  for (const path of below(watched)) await survey.watch(path);
  if (copies === 'bounded') await survey.pack(MAX_COPY_BYTES, MAX_PACK_BYTES);
  if (copies === 'all') await survey.pack(1024 * MIB, Number.POSITIVE_INFINITY);
  const marker = join(folder, 'taken');
  writeFileSync(marker, '');
  const { known, repositories, plainFolders, unsearched } = survey;
  return {
    root,
    folder,
    takenAt: statSync(marker).mtimeMs,
    known: [...known],
    repositories,
    plainFolders,
    unsearched: [...unsearched],
    excluded,
    watched: below(watched),
    skipsKnownScratch: options.skipsKnownScratch,
    denyRules: options.denyRules,
  };
}
