import { utimesSync } from 'node:fs';
import { unlessThrows } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { isBuildFolder } from '../base/tool-folders.ts';
import { foldersAbove, ifReadable, Tree } from '../base/tree.ts';
import { ignoredIn } from '../git/status.ts';
import { chunksOf } from '../patch/blobs.ts';
import type { Baseline } from './baseline-shape.ts';

// Builds go by times of modification. An agent can set those back, as by moving a backup into place,
// and can leave objects that it built with other flags.

/** A program that sets no time leaves the two equal. */
const SAME_TIME_MS = 5;
const BEFORE_ANY_SOURCE = new Date('2000-01-01T00:00:00Z');

function isBinary(file: string): boolean {
  const [start] = chunksOf(file, 0, 8000);
  return !!start?.includes(0);
}

/** Those of `paths` that git ignores, and that are binary or lie in a build folder. Any other ignored file may be source. */
export async function buildProductsAmong(root: string, paths: string[]): Promise<Set<string>> {
  const tree = new Tree(root);
  const isProduct = (path: string): boolean =>
    foldersAbove(path).some((folder) => isBuildFolder(tree.absolute(folder))) ||
    (tree.info(path)?.kind === 'file' && !!ifReadable(() => isBinary(tree.absolute(path))));
  return new Set(await pacedFilter(await ignoredIn(root, paths), isProduct));
}

/**
 * Makes each of `touched` whose time is not that of its last change newer than any build so far. Its bytes may be
 * as they were, and still differ from what was built. Of `work`, the sources are made new, and the products old.
 */
export async function freshenTimes(
  { root, takenAt }: Baseline,
  touched: string[],
  work: string[] = [],
): Promise<void> {
  const tree = new Tree(root);
  const backdated = await pacedFilter(touched, (path) => {
    const stats = tree.info(path)?.kind === 'file' && linkStats(tree.absolute(path));
    // One that has moved with its folder keeps both times.
    return (
      !!stats && (Math.abs(stats.ctimeMs - stats.mtimeMs) > SAME_TIME_MS || stats.ctimeMs < takenAt)
    );
  });
  const all = [...new Set([...backdated, ...work])].filter(
    (path) => tree.info(path)?.kind === 'file',
  );
  const products = await buildProductsAmong(root, all);
  const isWork = new Set(work);
  const now = new Date();
  // An ignored file that was put back may be made from the work, and must not look up to date.
  const earlier = new Date(now.getTime() - 1);
  for await (const path of paced(all)) {
    const file = tree.absolute(path);
    const isPostdated = (linkStats(file)?.mtimeMs ?? 0) > now.getTime();
    const isAged = isWork.has(path) || isPostdated;
    const time = isWork.has(path) ? now : earlier;
    if (!products.has(path)) unlessThrows(() => utimesSync(file, time, time));
    else if (isAged) unlessThrows(() => utimesSync(file, BEFORE_ANY_SOURCE, BEFORE_ANY_SOURCE));
  }
}
