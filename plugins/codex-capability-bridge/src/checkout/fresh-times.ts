import { utimesSync } from 'node:fs';
import { unlessThrows } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { Tree } from '../base/tree.ts';
import { ignoredIn } from '../git/status.ts';
import type { Baseline } from './baseline-shape.ts';

// Builds go by times of modification, and an agent can set those back, as by moving a backup into place.

/** A program that sets no time leaves the two equal. */
const SAME_TIME_MS = 5;

/**
 * Makes each of `touched` whose time is not that of its last change, and each of `sources`, newer than
 * any build so far. Its bytes may be as they were at the baseline, and still differ from what was built.
 */
export async function freshenTimes(
  { root, takenAt }: Baseline,
  touched: string[],
  sources: string[] = [],
): Promise<void> {
  const tree = new Tree(root);
  const backdated = await pacedFilter(touched, (path) => {
    const stats = tree.info(path)?.kind === 'file' && linkStats(tree.absolute(path));
    // One that has moved with its folder keeps both times.
    return (
      !!stats && (Math.abs(stats.ctimeMs - stats.mtimeMs) > SAME_TIME_MS || stats.ctimeMs < takenAt)
    );
  });
  const all = [...new Set([...backdated, ...sources])].filter(
    (path) => tree.info(path)?.kind === 'file',
  );
  const ignored = await ignoredIn(root, all);
  const now = new Date();
  for await (const path of paced(all)) {
    const file = tree.absolute(path);
    const stats = linkStats(file);
    // An ignored file may be a build's output, which must never look newer than it is.
    const isPostdated = !!stats && stats.mtimeMs > stats.ctimeMs + SAME_TIME_MS;
    if (!ignored.has(path)) unlessThrows(() => utimesSync(file, now, now));
    else if (isPostdated)
      unlessThrows(() => utimesSync(file, new Date(takenAt), new Date(takenAt)));
  }
}
