import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { linkStats, namesIn, PRIVATE_FOLDER, renameOver } from '../base/files.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { type Blobs, type FileState, hashOf, NO_COPIES, sameState } from './blobs.ts';
import type { Change } from './changes.ts';
import { foldersAbove, Tree } from './tree.ts';

export function invert({ path, before, after }: Change): Change {
  return { path, before: after, after: before };
}

/** The same name on every attempt, so that a run after a crash clears what the last one left. */
function temporaryBeside(path: string): string {
  return join(
    dirname(path),
    `.codex-bridge-${hashOf(Buffer.from(basename(path))).slice(0, 12)}.tmp`,
  );
}

/** The paths at which `steps` cannot be made without losing something else. A step that is done already is no clash. */
export async function findClashes(root: string, steps: Change[], blobs: Blobs): Promise<string[]> {
  const tree = new Tree(root);
  const removed = new Set(steps.filter(({ after }) => !after).map(({ path }) => path));
  const clashes = ({ path, before, after }: Change): boolean => {
    const now = blobs.capture(tree, path, NO_COPIES);
    if (sameState(now, after)) return false;
    if (!sameState(now, before)) return true;
    if (!after) return false;
    if (foldersAbove(path).some((folder) => tree.info(folder) && !removed.has(folder))) return true;
    return tree.walk(path, steps.length, () => false).files.some((inside) => !removed.has(inside));
  };
  return (await pacedFilter(steps, clashes)).map(({ path }) => path);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or it is gone.
  }
}

function removeEmptyTree(folder: string): void {
  if (!linkStats(folder)?.isDirectory()) return;
  for (const name of namesIn(folder)) removeEmptyTree(join(folder, name));
  rmdirSync(folder);
}

function place(path: string, state: FileState, blobs: Blobs): void {
  const temporary = temporaryBeside(path);
  const hash = state.hash as string;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(temporary, { force: true });
  try {
    if (state.kind === 'link') symlinkSync(blobs.read(hash), temporary);
    else {
      copyFileSync(
        blobs.path(hash),
        temporary,
        constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE,
      );
      chmodSync(temporary, state.mode);
    }
    removeEmptyTree(path);
    renameOver(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Writes `state` as a plain file under `folder`, where a person can find it. A link becomes a file with its target. */
export function saveCopy(folder: string, path: string, state: FileState, blobs: Blobs): string {
  const copy = join(folder, path);
  mkdirSync(dirname(copy), PRIVATE_FOLDER);
  place(
    copy,
    { ...state, kind: 'file', mode: state.kind === 'link' ? 0o600 : state.mode | 0o400 },
    blobs,
  );
  return copy;
}

/**
 * Makes all of `steps`, or none when one fails. What a step displaces is saved under `saveIn` first.
 * Each step is one rename or unlink, and steps that are done are skipped, so it can be run again after a crash.
 */
export async function runSteps(
  root: string,
  steps: Change[],
  blobs: Blobs,
  saveIn: string,
): Promise<void> {
  const tree = new Tree(root);
  const open: Change[] = [];
  for await (const { path, after } of paced(steps)) {
    const before = blobs.capture(tree, path);
    if (sameState(before, after)) continue;
    if (before) saveCopy(saveIn, path, before, blobs);
    open.push({ path, before, after });
  }
  // Removals come first, since a file may give way to a folder of its name, or the reverse.
  open.sort((one, other) => Number(!!one.after) - Number(!!other.after));

  const make = ({ path, after }: Change): void =>
    after ? place(join(root, path), after, blobs) : rmSync(join(root, path));
  const done: Change[] = [];
  try {
    for await (const step of paced(open)) {
      make(step);
      done.push(step);
    }
  } catch (error) {
    for (const step of done.reverse()) make(invert(step));
    throw error;
  }
}

/** Of `steps` that a crash cut short, the ones that were made. It clears the file that the next one had begun. */
export function stepsMade(root: string, steps: Change[], blobs: Blobs): Promise<Change[]> {
  const tree = new Tree(root);
  for (const { path } of steps) {
    if (tree.isFolder(posix.dirname(path)))
      rmSync(temporaryBeside(tree.absolute(path)), { force: true });
  }
  return pacedFilter(steps, ({ path, after }) =>
    sameState(blobs.capture(tree, path, NO_COPIES), after),
  );
}

export function removeEmptyFolders(root: string, folders: string[]): void {
  const tree = new Tree(root);
  const deepestFirst = folders
    .filter((folder) => tree.isFolder(folder))
    .sort((one, other) => other.length - one.length);
  for (const folder of deepestFirst) removeIfEmpty(tree.absolute(folder));
}
