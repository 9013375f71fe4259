import { ruleAgainst } from '../access/denials/matcher.ts';
import { BridgeError } from '../base/errors.ts';
import { isFolder, linkStats } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { coveredBy, foldersAbove, type Tree } from '../base/tree.ts';
import { Repository } from '../git/repository.ts';
import { readIndexedSizes, readStatus } from '../git/status.ts';
import { type Blobs, MAX_COPY_BYTES, NO_COPIES } from '../patch/blobs.ts';
import {
  type Change,
  type FileState,
  type FolderChange,
  type Patch,
  pathsOf,
  sameState,
} from '../patch/patch.ts';
import { MAX_FILES_OUTSIDE_GIT, pathMapper } from './baseline.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';
import { fetchEarlierBytes, type Wanted } from './earlier-bytes.ts';
import { modeOfFolder, type Walker, walkerOf } from './walking.ts';

export interface Measured {
  changes: Patch;
  /** The files that were written, moved or given another time, whether or not they differ now. */
  touched: string[];
  /** Those in the grant, and those that were made for added files. */
  folders: FolderChange[];
  /** Packages, caches and repositories' own storage that appeared, and ignored folders outside the grant. */
  newUnsearched: string[];
  /** Those of the baseline that are still there, by their folders. */
  repositories: Map<string, Repository>;
}

/** A path that may have changed. */
interface Suspect {
  path: string;
  file: KnownFile | null;
  now: FileState | null;
}

function cannotCompare(reason: string): BridgeError {
  return new BridgeError('crashed', reason, 'Look at the folder by hand.');
}

class Comparison {
  readonly tree: Tree;
  /** Each path that may have changed, with what was there before. */
  readonly suspects = new Map<string, KnownFile | null>();
  readonly newUnsearched = new Set<string>();
  readonly repositories = new Map<string, Repository>();
  private readonly known: Map<string, KnownFile | null>;
  private readonly foldersNow = new Set<string>();
  private readonly walker: Walker;
  private readonly isExcluded: (path: string) => boolean;
  private readonly wasUnsearched: (path: string) => boolean;
  private readonly isWalked: (path: string) => boolean;

  constructor(private readonly baseline: Baseline) {
    this.walker = walkerOf(baseline);
    this.tree = this.walker.tree;
    this.known = new Map(baseline.known);
    this.isExcluded = coveredBy(baseline.excluded);
    this.wasUnsearched = coveredBy(baseline.unsearched);
    this.isWalked = coveredBy(baseline.plainFolders);
  }

  async addKnown(): Promise<void> {
    for await (const [path, before] of paced(this.known)) {
      const hasChanged = before?.stamp !== this.tree.info(path)?.stamp;
      if (hasChanged && !this.isExcluded(path)) this.suspects.set(path, before);
    }
  }

  private isNew(path: string): boolean {
    return !this.known.has(path) && !this.suspects.has(path) && !this.isExcluded(path);
  }

  /** A file that an edited .gitignore brings to light was there before, for all we know. */
  private addUntracked(path: string): void {
    if (this.isNew(path) && !this.wasUnsearched(path)) this.suspects.set(path, null);
  }

  private addUnsearched(folder: string): void {
    if (!this.isExcluded(folder) && !this.wasUnsearched(folder)) this.newUnsearched.add(folder);
  }

  async addWalked(top: string): Promise<void> {
    const isClosed = coveredBy(this.baseline.closed ?? []);
    const { files, folders, skipped } = this.walker.list(top);
    for await (const path of paced(files))
      if (this.isNew(path) && !isClosed(path)) this.suspects.set(path, null);
    for (const folder of folders) this.foldersNow.add(folder);
    for (const folder of skipped) this.newUnsearched.add(folder);
  }

  /** Outside the grant, only its time of birth tells a new folder. Some file systems keep none. */
  folderChanges(changes: Patch): FolderChange[] {
    const { granted = [], folders = [], takenAt } = this.baseline;
    const modes = new Map(folders);
    const isGranted = coveredBy(granted);
    const isNew = (folder: string): boolean =>
      isGranted(folder) || (linkStats(this.tree.absolute(folder))?.birthtimeMs ?? 0) >= takenAt;
    const above = changes.flatMap(({ path, before }) => (before ? [] : foldersAbove(path)));
    const paths = new Set([...modes.keys(), ...[...this.foldersNow].filter(isGranted), ...above]);
    return [...paths]
      .filter((path) => modes.has(path) || isNew(path))
      .map((path) => ({
        path,
        before: modes.get(path) ?? null,
        after: modeOfFolder(this.tree, path),
      }))
      .filter(({ before, after }) => before !== after);
  }

  async addRepository({
    folder,
    index,
    hasIndex,
  }: Baseline['repositories'][number]): Promise<void> {
    // Git would take a missing index for an empty one, and every file for a new one.
    if (hasIndex && !linkStats(index)) throw cannotCompare("The copy of git's index is gone.");
    // Opened anew, so that a filter which was configured during the task is switched off too.
    const repository = this.tree.isFolder(folder)
      ? await Repository.open(this.tree.absolute(folder))
      : undefined;
    if (!repository || (folder !== '.' && repository.root !== this.tree.absolute(folder))) {
      if (folder !== '.') return;
      throw cannotCompare('The git repository is gone.');
    }
    this.repositories.set(folder, repository);
    const { scope, map } = pathMapper(this.tree, repository, folder);
    const covered = new Set([
      ...this.baseline.repositories.map((other) => other.folder),
      ...this.baseline.plainFolders,
    ]);
    const status = await readStatus(repository, scope, index);
    const newlyDirty = status.filter(
      ({ state, path }) => state === 'dirty' && this.isNew(map(path) ?? ''),
    );
    const dirtyPaths = newlyDirty.map(({ path }) => path);
    const sizes =
      dirtyPaths.length > 0 ? await readIndexedSizes(repository, index, dirtyPaths) : undefined;
    for (const { path: inRepository, indexed } of newlyDirty) {
      const path = map(inRepository);
      if (!path || !indexed) continue;
      const kind = indexed.mode === '120000' ? 'link' : 'file';
      const size = sizes?.get(inRepository) ?? Number.NaN;
      const mode = kind === 'link' ? 0o777 : this.likelyMode(path, indexed.mode === '100755');
      this.suspects.set(path, { kind, mode, size, stamp: '', object: { id: indexed.id, folder } });
    }
    for (const entry of status) {
      const path = map(entry.path);
      if (!path || covered.has(path) || entry.state === 'staged' || entry.state === 'dirty')
        continue;
      // In the grant, the walk tells a single ignored file from one in a new cache.
      if (entry.state === 'ignored' && this.isWalked(path)) continue;
      if (!entry.isFolder) this.addUntracked(path);
      else if (entry.state === 'ignored') this.addUnsearched(path);
      else if (!this.isWalked(path)) this.addNewRepository(path);
    }
  }

  private addNewRepository(folder: string): void {
    const { files } = this.walker.list(folder, MAX_FILES_OUTSIDE_GIT);
    if (files.length > MAX_FILES_OUTSIDE_GIT) this.addUnsearched(folder);
    else for (const path of files) this.addUntracked(path);
  }

  /** Git knows only the executable bit. The rest is taken from the file as it is now. */
  private likelyMode(path: string, wasExecutable: boolean): number {
    const now = this.tree.info(path);
    const mode = now?.kind === 'file' ? now.mode : 0o644;
    if (process.platform === 'win32' || wasExecutable === !!(mode & 0o100)) return mode;
    return wasExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  }
}

/**
 * Compares the tree with its baseline. The bytes before each change go into `blobs`, and so do those
 * after it, up to `maxCopyBytes` for a file.
 */
export async function measureChanges(
  baseline: Baseline,
  blobs: Blobs,
  maxCopyBytes = MAX_COPY_BYTES,
): Promise<Measured> {
  if (!isFolder(baseline.root)) throw cannotCompare(`The folder ${baseline.root} is gone.`);
  const comparison = new Comparison(baseline);
  await comparison.addKnown();
  for (const repository of baseline.repositories) await comparison.addRepository(repository);
  for (const folder of baseline.plainFolders) await comparison.addWalked(folder);
  const { tree, repositories, newUnsearched } = comparison;

  const suspects: Suspect[] = [];
  for await (const [path, known] of paced(comparison.suspects))
    suspects.push({ path, file: known && { ...known }, now: blobs.capture(tree, path, NO_COPIES) });
  suspects.sort((one, other) => (one.path < other.path ? -1 : 1));
  const wanted = suspects.flatMap(({ file, now }): Wanted[] => {
    if (!file) return [];
    const isKept = (hash: string): boolean =>
      maxCopyBytes !== NO_COPIES && !sameState({ ...file, hash }, now);
    return [{ file, isKept }];
  });
  await fetchEarlierBytes(baseline, repositories, wanted, blobs);

  const isDenied = (path: string): boolean =>
    !!ruleAgainst('read', tree.absolute(path), baseline.denyRules);
  const goneDenied = suspects.filter(({ path, now }) => !now && isDenied(path));
  const goneHashes = new Set(goneDenied.flatMap(({ file }) => (file?.size && file.hash) || []));

  const changes: Change[] = [];
  for await (const { path, file, now } of paced(suspects)) {
    const before = file && { kind: file.kind, mode: file.mode, hash: file.hash };
    if (sameState(before, now)) continue;
    // A denied file stays denied under another name, and undo must not take it for the task's own.
    const wasMovedIn = !before && goneHashes.has(now?.hash ?? '');
    const isCopied = maxCopyBytes !== NO_COPIES && !wasMovedIn && !isDenied(path);
    const after = isCopied ? blobs.capture(tree, path, maxCopyBytes) : now;
    // A pack has what is only staged.
    const wasCommitted = (!!file?.object && file.offset === undefined) || undefined;
    changes.push({
      path,
      before,
      after,
      reason: wasMovedIn ? 'moved in' : undefined,
      wasCommitted,
    });
  }
  return {
    changes,
    touched: pathsOf(suspects.filter(({ now }) => now)),
    folders: comparison.folderChanges(changes),
    newUnsearched: [...newUnsearched],
    repositories,
  };
}
