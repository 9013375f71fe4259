import { chmodSync, mkdirSync, rmdirSync } from 'node:fs';
import { posix } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import { flushPending, linkStats } from '../base/files.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { removeFile } from '../base/removal.ts';
import { foldersAbove, Tree } from '../base/tree.ts';
import { type Blobs, NO_COPIES } from '../patch/blobs.ts';
import {
  type Change,
  type FolderChange,
  invert,
  type Patch,
  pathsOf,
  sameState,
} from '../patch/patch.ts';
import { removeEmptyTree, saveCopy, temporaryBeside, writeOut } from './copies.ts';
import { modeOfFolder } from './walking.ts';

/** The paths at which `steps` cannot be made without losing something else. A step that is done already is no clash. */
export async function findClashes(root: string, steps: Patch, blobs: Blobs): Promise<string[]> {
  const tree = new Tree(root);
  const removed = new Set(steps.filter(({ after }) => !after).map(({ path }) => path));
  const written = new Set(steps.filter(({ after }) => after).map(({ path }) => path));
  const isOccupied = (path: string): boolean =>
    written.has(path) || (!!tree.info(path) && !removed.has(path));
  const holdsFiles = (folder: string): boolean =>
    tree.walk(folder, steps.length, () => false).files.some((inside) => !removed.has(inside));
  const clashes = ({ path, before, after }: Change): boolean => {
    const now = blobs.capture(tree, path, NO_COPIES);
    if (sameState(now, after)) return false;
    if (!sameState(now, before)) return true;
    if (!after) return false;
    const namesake = now ? undefined : tree.namesakeOf(path);
    if (namesake && (isOccupied(namesake) || holdsFiles(namesake))) return true;
    return foldersAbove(path).some(isOccupied) || holdsFiles(path);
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

/** Differs once the file at `path` is written, made or removed. */
function markOf(path: string): string {
  const stats = linkStats(path);
  return stats && !stats.isDirectory() ? `${stats.size}:${stats.mtimeMs}` : '';
}

function make(root: string, { path, before, after }: Change, blobs: Blobs): void {
  const tree = new Tree(root);
  if (!after) {
    removeFile(tree.absolute(path));
    return;
  }
  // An emptied folder would lend its own spelling to the one that takes its place.
  const namesake = before ? undefined : tree.namesakeOf(path);
  if (namesake && tree.walk(namesake, 0, () => false).files.length === 0)
    removeEmptyTree(tree.absolute(namesake));
  writeOut(tree.absolute(path), after, blobs, true);
}

/**
 * Makes all of `steps`, or none when one fails. What a step displaces is saved under `saveIn` first.
 * Each step is one rename or unlink, and steps that are done are skipped, so it can be run again after a crash.
 */
export async function runSteps(
  root: string,
  steps: Patch,
  blobs: Blobs,
  saveIn: string,
): Promise<void> {
  const tree = new Tree(root);
  const open: (Change & { mark: string })[] = [];
  for await (const { path, after } of paced(steps)) {
    const mark = tree.info(path) ? markOf(tree.absolute(path)) : '';
    const before = blobs.capture(tree, path);
    if (sameState(before, after)) continue;
    if (before) saveCopy(saveIn, path, before, blobs);
    open.push({ path, before, after, mark });
  }
  // Removals come first, since a file may give way to a folder of its name, or the reverse.
  open.sort((one, other) => Number(!!one.after) - Number(!!other.after));

  flushPending();
  const done: Change[] = [];
  try {
    for await (const step of paced(open)) {
      if (markOf(tree.absolute(step.path)) !== step.mark) {
        throw new BridgeError(
          'conflict',
          `${step.path} was written just now, or this disk takes it for a file whose name differs only in case.`,
          'Nothing was changed. Try again, or leave that file out.',
        );
      }
      make(root, step, blobs);
      done.push(step);
    }
  } catch (error) {
    for (const step of invert(done.reverse())) make(root, step, blobs);
    throw error;
  }
}

/** Of `steps` that a crash cut short, the ones that were made. It clears the file that the next one had begun. */
export function stepsMade(root: string, steps: Patch, blobs: Blobs): Promise<Patch> {
  const tree = new Tree(root);
  for (const { path } of steps) {
    if (tree.isFolder(posix.dirname(path))) removeFile(temporaryBeside(tree.absolute(path)));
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

/** Makes each change of which the folder is still as `before` says, or has just been made for a file. One that holds anything stays. */
export function changeFolders(root: string, folders: FolderChange[]): void {
  removeEmptyFolders(root, pathsOf(folders.filter(({ after }) => after === null)));
  const outermostFirst = folders.toSorted((one, other) => one.path.length - other.path.length);
  const modes: [folder: string, mode: number][] = [];
  for (const { path, before, after } of outermostFirst) {
    const tree = new Tree(root);
    const folder = tree.absolute(path);
    if (after === null || !tree.isFolder(posix.dirname(path))) continue;
    if (before === null && !linkStats(folder)) mkdirSync(folder);
    const now = modeOfFolder(tree, path);
    if (now !== null && now !== after && (before === null || now === before))
      modes.push([folder, after]);
  }
  for (const [folder, mode] of modes.reverse()) chmodSync(folder, mode);
}
