import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { ruleAgainst } from '../access/denials/matcher.ts';
import { BridgeError } from '../base/errors.ts';
import { isFolder, linkStats, unlessMissing } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { paced } from '../base/pace.ts';
import { overlaps } from '../base/paths.ts';
import { type FileInfo, foldersAbove, isUsuallyIgnored, Tree } from '../base/tree.ts';
import { Repository } from '../git/repository.ts';
import { readIndexedSizes, readStatus } from '../git/status.ts';
import { type Blobs, MAX_COPY_BYTES, NO_COPIES, withCrlf } from '../patch/blobs.ts';
import { type Change, type Patch, sameState } from '../patch/patch.ts';
import { isSkipped, MAX_FILES_OUTSIDE_GIT, pathMapper, walkPlain } from './baseline.ts';
import type { Baseline, KnownFile } from './baseline-shape.ts';

export interface Measured {
  changes: Patch;
  /** Folders that were made for added files. */
  newFolders: string[];
  /** Ignored folders that appeared. Their content is not known. */
  newUnsearched: string[];
  /** With the older ones too, which were moved in or have become ignored. */
  allUnsearched: string[];
  /** Those of the baseline that are still there, by their folders. */
  repositories: Map<string, Repository>;
}

/** The bytes that were on disk, given git's copy and the size on disk. Git may have taken out carriage returns. */
function bytesOnDisk(stored: Buffer, size: number): Buffer | undefined {
  if (size === stored.length || Number.isNaN(size)) return stored;
  const converted = withCrlf(stored);
  return converted.length === size ? converted : undefined;
}

/** Undefined where the pack no longer has the bytes that were put in it. */
function readPacked(baseline: Baseline, { offset, size, hash }: KnownFile): Buffer | undefined {
  const pack = unlessMissing(() => openSync(join(baseline.folder, 'pack'), 'r'));
  if (pack === undefined) return undefined;
  try {
    const bytes = Buffer.allocUnsafe(size);
    const isWhole = readSync(pack, bytes, 0, size, offset ?? 0) === size;
    return isWhole && (!hash || hash === hashOf(bytes)) ? bytes : undefined;
  } finally {
    closeSync(pack);
  }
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
  private readonly wasUnsearched: Set<string>;

  constructor(private readonly baseline: Baseline) {
    this.tree = new Tree(baseline.root);
    this.known = new Map(baseline.known);
    this.wasUnsearched = new Set(baseline.unsearched);
  }

  async addKnown(): Promise<void> {
    for await (const [path, before] of paced(this.known)) {
      const hasChanged = before?.stamp !== this.tree.info(path)?.stamp;
      if (hasChanged && !this.isExcluded(path)) this.suspects.set(path, before);
    }
  }

  private isExcluded(path: string): boolean {
    return this.baseline.excluded.some((folder) => path.startsWith(`${folder}/`));
  }

  private isNew(path: string): boolean {
    return !this.known.has(path) && !this.suspects.has(path) && !this.isExcluded(path);
  }

  /** A file that an edited .gitignore brings to light was there before, for all we know, and must never count as added. */
  private addUntracked(path: string): void {
    if (!this.isNew(path)) return;
    if (!foldersAbove(path).some((folder) => this.wasUnsearched.has(folder)))
      this.suspects.set(path, null);
    else if ((linkStats(this.tree.absolute(path))?.ctimeMs ?? 0) >= this.baseline.takenAt) {
      this.suspects.set(path, { kind: 'file', mode: 0o644, size: 0, stamp: '' });
    }
  }

  private addUnsearched(folder: string): void {
    if (isSkipped(this.baseline, folder)) return;
    if ([folder, ...foldersAbove(folder)].some((path) => this.wasUnsearched.has(path))) return;
    if (this.baseline.watched.some((path) => overlaps(folder, path)) && this.isBornSince(folder)) {
      this.addNewFolder(folder);
    } else this.newUnsearched.add(folder);
  }

  /** Zero where the file system keeps no such time. */
  private bornAt(path: string): number {
    return linkStats(this.tree.absolute(path))?.birthtimeMs ?? 0;
  }

  isBornSince(path: string): boolean {
    return this.bornAt(path) >= this.baseline.takenAt;
  }

  /** Marks the added files that were the user's all along, unless `changes` also holds the place that they came from. */
  markMovedIn(changes: Patch): void {
    if (this.wasUnsearched.size === 0) return;
    const inodeOf = (file?: FileInfo | null): string | undefined => file?.stamp.split(':')[0];
    // A large baseline knows a clean file only by its bytes.
    const restorable = changes.filter(({ before }) => before?.hash);
    const origins = new Set(
      restorable.map(({ path, before }) => inodeOf(this.suspects.get(path)) || before?.hash),
    );
    for (const change of changes) {
      const { path, before, after } = change;
      if (before || this.known.has(path) || !this.bornAt(path) || this.isBornSince(path)) continue;
      if (!origins.has(after?.hash) && !origins.has(inodeOf(this.tree.info(path))))
        change.reason = 'moved in';
    }
  }

  addPlain(folder: string): void {
    const { files, skipped } = walkPlain(this.tree, folder, this.baseline.excluded);
    for (const path of files) if (this.isNew(path)) this.suspects.set(path, null);
    for (const path of skipped) this.addUnsearched(path);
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
      if (!entry.isFolder) this.addUntracked(path);
      else if (entry.state === 'ignored') this.addUnsearched(path);
      else this.addNewFolder(path);
    }
  }

  /** A folder that git does not list: a new repository, or an ignored one that was granted by name. */
  private addNewFolder(folder: string): void {
    const { files, skipped } = this.tree.walk(folder, MAX_FILES_OUTSIDE_GIT, isUsuallyIgnored);
    const isTooLarge = files.length > MAX_FILES_OUTSIDE_GIT;
    const unsearched = isTooLarge
      ? [folder]
      : skipped.filter((path) => !isSkipped(this.baseline, path));
    for (const path of unsearched) this.newUnsearched.add(path);
    if (!isTooLarge) for (const path of files) this.addUntracked(path);
  }

  /** Git knows only the executable bit. The rest is taken from the file as it is now. */
  private likelyMode(path: string, wasExecutable: boolean): number {
    const now = this.tree.info(path);
    const mode = now?.kind === 'file' ? now.mode : 0o644;
    if (process.platform === 'win32' || wasExecutable === !!(mode & 0o100)) return mode;
    return wasExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
  }
}

/** Compares the tree with its baseline. The bytes before and after each change go into `blobs`. */
export async function measureChanges(
  baseline: Baseline,
  blobs: Blobs,
  maxCopyBytes = MAX_COPY_BYTES,
): Promise<Measured> {
  if (!isFolder(baseline.root)) throw cannotCompare(`The folder ${baseline.root} is gone.`);
  const comparison = new Comparison(baseline);
  await comparison.addKnown();
  for (const repository of baseline.repositories) await comparison.addRepository(repository);
  for (const folder of baseline.plainFolders) comparison.addPlain(folder);
  const { tree, suspects, repositories, newUnsearched } = comparison;

  const objects = new Map<string, Buffer>();
  for (const [folder, repository] of repositories) {
    const ids = [...suspects.values()].flatMap((file) =>
      file?.object?.folder === folder ? [file.object.id] : [],
    );
    for (const [id, bytes] of await repository.objects(ids)) objects.set(id, bytes);
  }
  const bytesBefore = (file: KnownFile): Buffer | undefined => {
    const { offset, object, size } = file;
    const packed = offset === undefined ? undefined : readPacked(baseline, file);
    if (packed) return packed;
    const stored = object && objects.get(object.id);
    return stored && bytesOnDisk(stored, size);
  };

  const isDenied = (path: string): boolean =>
    !!ruleAgainst('read', tree.absolute(path), baseline.denyRules);
  const goneDenied = [...suspects].filter(([path]) => isDenied(path) && !tree.info(path));
  const goneHashes = new Set(goneDenied.flatMap(([, file]) => (file?.size && file.hash) || []));

  const changes: Change[] = [];
  const byPath = [...suspects].sort(([one], [other]) => (one < other ? -1 : 1));
  for await (const [path, file] of paced(byPath)) {
    const bytes = file ? bytesBefore(file) : undefined;
    const hash = bytes ? hashOf(bytes) : file?.hash;
    const before = file && { kind: file.kind, mode: file.mode, hash };
    const now = blobs.capture(tree, path, NO_COPIES);
    if (sameState(before, now)) continue;
    if (bytes && maxCopyBytes !== NO_COPIES) blobs.put(bytes);
    // A denied file stays denied under another name, and undo must not take it for the task's own.
    const wasMovedIn = !before && goneHashes.has(now?.hash ?? '');
    const after = wasMovedIn || isDenied(path) ? now : blobs.capture(tree, path, maxCopyBytes);
    // The pack has what is only staged.
    const wasCommitted = (!!bytes && file?.offset === undefined) || undefined;
    changes.push({
      path,
      before,
      after,
      reason: wasMovedIn ? 'moved in' : undefined,
      wasCommitted,
    });
  }

  comparison.markMovedIn(changes);

  const above = new Set(changes.flatMap(({ path, before }) => (before ? [] : foldersAbove(path))));
  const onlyNew = (folders: Set<string>): string[] =>
    [...folders].filter((folder) => comparison.isBornSince(folder));
  return {
    changes,
    newFolders: onlyNew(above),
    newUnsearched: onlyNew(newUnsearched),
    allUnsearched: [...newUnsearched],
    repositories,
  };
}
