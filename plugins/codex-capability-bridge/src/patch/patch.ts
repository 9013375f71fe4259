// A set of changes to files, as a value. Nothing here reads the disk.

import { join } from 'node:path';
import { relativePath } from '../base/paths.ts';
import { choice, flag, number, optional, type Schema } from '../base/schema.ts';
import { innerPath, many, matching, orNull, stored } from '../base/stored.ts';
import { foldersAbove } from '../base/tree.ts';

/** A file or link at one moment. With no `hash`, it was there but its bytes are not known. */
export interface FileState {
  kind: 'file' | 'link';
  mode: number;
  hash?: string;
}

const REASONS = [
  /** It lies outside the grant. */
  'violation',
  /** A denied file of the user's, under a new name. */
  'moved in',
  /** Someone else rewrote the file too: in the same lines during the task, or before it was measured. */
  'mixed',
] as const;

/** Null is an absent file. */
export interface Change {
  /** From the project's root, with forward slashes. */
  path: string;
  before: FileState | null;
  after: FileState | null;
  /** Why it is not ordinary work. */
  reason?: (typeof REASONS)[number];
  /** Git's history holds the bytes of `before`. */
  wasCommitted?: boolean;
}

/** At most one change for each path. */
export type Patch = readonly Change[];

/** A folder that was made, removed or given another mode. Null is an absent one. */
export interface FolderChange {
  path: string;
  before: number | null;
  after: number | null;
}

export const folderChangesSchema: Schema<FolderChange[]> = many(
  stored({ path: innerPath, before: orNull(number()), after: orNull(number()) }),
);

export const fileStateSchema: Schema<FileState> = stored({
  kind: choice('file', 'link'),
  mode: number(),
  hash: optional(matching((hash) => /^[0-9a-f]{64}$/.test(hash))),
});

export const patchSchema: Schema<Patch> = many(
  stored({
    path: innerPath,
    before: orNull(fileStateSchema),
    after: orNull(fileStateSchema),
    reason: optional(choice(...REASONS)),
    wasCommitted: optional(flag()),
  }),
);

export function sameBytes(one: FileState | null, other: FileState | null): boolean {
  if (!one || !other) return one === other;
  return one.kind === other.kind && one.hash !== undefined && one.hash === other.hash;
}

export function sameState(one: FileState | null, other: FileState | null): boolean {
  return sameBytes(one, other) && one?.mode === other?.mode;
}

export function pathsOf(files: readonly { path: string }[]): string[] {
  return files.map(({ path }) => path);
}

export function invert(patch: Patch): Patch {
  return patch.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** What the patches do when they are made in turn. A file that ends as it began is left out. */
export function compose(patches: Patch[]): Patch {
  const sum = new Map<string, Change>();
  for (const { path, before, after } of patches.flat()) {
    const first = sum.get(path);
    sum.set(path, { path, before: first ? first.before : before, after });
  }
  return [...sum.values()].filter(({ before, after }) => !sameState(before, after));
}

export function isSamePatch(one: Patch, other: Patch): boolean {
  return compose([invert(one), other]).length === 0;
}

export function only(patch: Patch, paths: Iterable<string>): Patch {
  const wanted = new Set(paths);
  return patch.filter(({ path }) => wanted.has(path));
}

export function without(patch: Patch, paths: Iterable<string>): Patch {
  const unwanted = new Set(paths);
  return patch.filter(({ path }) => !unwanted.has(path));
}

/** The same changes, by paths from the folder `to` instead of `from`. */
export function rebase(patch: Patch, from: string, to: string): Patch {
  if (from === to) return patch;
  return patch.map((change) => ({ ...change, path: relativePath(to, join(from, change.path)) }));
}

function kindOfChange({ before, after }: Change): 'added' | 'modified' | 'deleted' {
  if (!before) return 'added';
  return after ? 'modified' : 'deleted';
}

/** As a result lists them. */
export function changedFilesOf(
  patch: Patch,
): { path: string; change: ReturnType<typeof kindOfChange> }[] {
  return patch.map((change) => ({ path: change.path, change: kindOfChange(change) }));
}

export function invertFolders(folders: FolderChange[]): FolderChange[] {
  return folders.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

export function madeFolders(folders: FolderChange[] = []): string[] {
  return pathsOf(folders.filter(({ before }) => before === null));
}

/** The folders above the files that it removes. */
export function emptiedFolders(patch: Patch): string[] {
  const removed = patch.filter(({ after }) => !after);
  return [...new Set(pathsOf(removed).flatMap(foldersAbove))];
}
