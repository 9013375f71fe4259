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
 * `path` has changed since `since`. A file that is gone, or has moved with its folder, has no time
 * of its own. It changed no later than the nearest folder above it that did.
 */
export function changeTimeOf(tree: Tree, path: string, since: number): Period {
  const now = Date.now();
  for (const each of [path, ...foldersAbove(path), '.']) {
    const stats = unlessThrows(() => linkStats(tree.absolute(each)));
    if (!stats || stats.ctimeMs < since - FILE_CLOCK_LAG_MS) continue;
    // The disk has another machine's clock.
    if (stats.ctimeMs > now + 1) break;
    const isOwn = each === path && !stats.isDirectory();
    return { from: isOwn ? stats.ctimeMs : since, to: latestMomentOf(stats.ctimeMs) };
  }
  return { from: since, to: now };
}
