// Plain copies of stored bytes, where a person or git can read them.

import { chmodSync, constants, copyFileSync, mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { flush, linkStats, namesIn, PRIVATE_FOLDER, renameOver } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { cannotLink, makeLink } from '../base/links.ts';
import { makeWritable, removeFile, removeTree } from '../base/removal.ts';
import { foldersAbove, Tree } from '../base/tree.ts';
import { type Blobs, NO_COPIES } from '../patch/blobs.ts';
import type { FileState } from '../patch/patch.ts';

/** The same name on every attempt, so that a run after a crash clears what the last one left. */
export function temporaryBeside(path: string): string {
  return join(
    dirname(path),
    `.codex-bridge-${hashOf(Buffer.from(basename(path))).slice(0, 12)}.tmp`,
  );
}

/** Throws where a file is left in it. */
export function removeEmptyTree(folder: string): void {
  if (!linkStats(folder)?.isDirectory()) return;
  for (const name of namesIn(folder)) removeEmptyTree(join(folder, name));
  rmdirSync(folder);
}

/** Makes `path` hold `state`, in one step. `isLasting`: it must also survive a loss of power. */
export function writeOut(path: string, state: FileState, blobs: Blobs, isLasting = false): void {
  const temporary = temporaryBeside(path);
  const hash = state.hash as string;
  mkdirSync(dirname(path), { recursive: true });
  removeFile(temporary);
  try {
    if (state.kind === 'link') {
      const target = blobs.read(hash);
      const original = resolve(dirname(path), target.toString());
      if (!makeLink(target, temporary, original)) throw cannotLink(path);
    } else {
      const flags = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;
      copyFileSync(blobs.intactPath(hash), temporary, flags);
      if (isLasting) flush(temporary);
      chmodSync(temporary, state.mode);
    }
    removeEmptyTree(path);
    renameOver(temporary, path);
  } finally {
    removeFile(temporary);
  }
}

/** `path` below `folder`, or below "folder-2" and so on where something else is in its way. */
function freePlace(folder: string, path: string, holdsIt?: (tree: Tree) => boolean): string {
  for (let count = 1; ; count++) {
    const tree = new Tree(count === 1 ? folder : `${folder}-${count}`);
    const isBlocked = foldersAbove(path).some(
      (above) => linkStats(tree.absolute(above))?.isDirectory() === false,
    );
    if (!isBlocked && (!linkStats(tree.absolute(path)) || holdsIt?.(tree)))
      return tree.absolute(path);
  }
}

/** Saves `state` as a plain file, and never over another copy. A link becomes a file with its target. */
export function saveCopy(folder: string, path: string, state: FileState, blobs: Blobs): string {
  const isSaved = (tree: Tree): boolean =>
    blobs.capture(tree, path, NO_COPIES)?.hash === state.hash;
  const copy = freePlace(folder, path, isSaved);
  mkdirSync(dirname(copy), PRIVATE_FOLDER);
  const mode = state.kind === 'link' ? 0o600 : state.mode | 0o400;
  writeOut(copy, { ...state, kind: 'file', mode }, blobs);
  return copy;
}

/** Moves the folder `from` to `path` among the copies. */
export function saveFolder(folder: string, path: string, from: string): string {
  const copy = freePlace(folder, path);
  mkdirSync(dirname(copy), PRIVATE_FOLDER);
  makeWritable(dirname(from));
  makeWritable(from);
  renameSync(from, copy);
  return copy;
}

/** As `saveFolder`, for a folder of the user's, which may be on another disk. */
export async function moveToSaved(folder: string, path: string, from: string): Promise<void> {
  const copy = freePlace(folder, path);
  mkdirSync(dirname(copy), PRIVATE_FOLDER);
  await cp(from, copy, { recursive: true, verbatimSymlinks: true });
  await removeTree(from);
}
