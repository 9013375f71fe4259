// When a path changed. No program can set a file's `ctime`, as it can the time of modification.

import { unlessThrows } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { FILE_CLOCK_LAG_MS, type Period } from '../base/periods.ts';
import { foldersAbove, type Tree } from '../base/tree.ts';

/** FAT keeps its times to this. */
const COARSEST_MS = 2000;

/** The latest moment that a time of the disk can stand for. */
export function latestMomentOf(time: number): number {
  return time % 1000 === 0 ? time + COARSEST_MS : time;
}

/**
 * The nearest of `path` and the folders above it that has changed since `since`. A file that is gone,
 * or has moved with its folder, has no time of its own. It changed no later than that folder.
 */
export function lastChangeNear(
  tree: Tree,
  path: string,
  since: number,
): { time: number; isOwn: boolean } | undefined {
  for (const each of [path, ...foldersAbove(path), '.']) {
    const stats = unlessThrows(() => linkStats(tree.absolute(each)));
    if (stats && stats.ctimeMs >= since)
      return { time: stats.ctimeMs, isOwn: each === path && !stats.isDirectory() };
  }
  return undefined;
}

/** `path` has changed since `since`. */
export function changeTimeOf(tree: Tree, path: string, since: number): Period {
  const now = Date.now();
  const change = lastChangeNear(tree, path, since - FILE_CLOCK_LAG_MS);
  // A time in the future is of another machine's clock.
  if (!change || change.time > now + 1) return { from: since, to: now };
  return { from: change.isOwn ? change.time : since, to: latestMomentOf(change.time) };
}
