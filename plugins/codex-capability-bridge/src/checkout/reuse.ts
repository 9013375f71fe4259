// Empties a used copy of the project of all but what the next one can use: untouched files, and a compiler's cache.

import { chmodSync, readdirSync, utimesSync } from 'node:fs';
import { join, posix } from 'node:path';
import { linkStats } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { removeTree } from '../base/removal.ts';
import { foldersAbove, Tree } from '../base/tree.ts';
import { keepForeignOutput } from './cargo-cache.ts';
import { modeOfFolder } from './walking.ts';

/** A program that only writes leaves a folder's two times equal. */
const SAME_TIME_MS = 5;

/** The stamp of the user's file, and that of its copy, at the moment when they were equal. */
export type Stamps = Map<string, [original: string, copy: string]>;

/** What a used copy holds. */
export interface Leftovers {
  stamps: Stamps;
  /** By paths from its top. */
  caches: string[];
}

/** Its files may have been elsewhere during a build, and their stamps would not tell. */
function wasMoved(folder: string): boolean {
  const stats = linkStats(folder);
  return !stats || Math.abs(stats.ctimeMs - stats.mtimeMs) > SAME_TIME_MS;
}

/** Removes all else below `root`, but for its `.git`. Gives the sizes of the files that stay. */
export async function keepOnly(
  root: string,
  { stamps, caches }: Leftovers,
): Promise<Map<string, number>> {
  const tree = new Tree(root);
  const kept = new Map<string, number>();
  const wanted = new Set([...stamps.keys()].map((path) => posix.dirname(path)));
  for (const folder of [...wanted, ...caches])
    for (const above of foldersAbove(folder)) wanted.add(above);
  const plainMode = 0o777 & ~process.umask();

  /** Gives whether anything stays. */
  const tidy = async (folder: string): Promise<boolean> => {
    const here = tree.absolute(folder);
    if (modeOfFolder(tree, folder) !== plainMode) chmodSync(here, plainMode);
    let holdsAny = false;
    for await (const entry of paced(readdirSync(here, { withFileTypes: true }))) {
      const path = tree.entryOf(folder, entry.name);
      if (path === '.git') continue;
      const stays = entry.isDirectory() ? await keepsFolder(path) : keepsFile(path);
      if (stays) holdsAny = true;
      else await removeTree(tree.absolute(path));
    }
    return holdsAny;
  };
  const keepsFolder = async (path: string): Promise<boolean> =>
    caches.includes(path) || (wanted.has(path) && !wasMoved(tree.absolute(path)) && tidy(path));
  const keepsFile = (path: string): boolean => {
    const info = stamps.has(path) && tree.info(path);
    if (!info || info.stamp !== stamps.get(path)?.[1]) return false;
    kept.set(path, info.size);
    return true;
  };
  await tidy('.');
  return kept;
}

/**
 * Cuts a build folder down to what cannot give a stale pass, and gives its size. That is none for
 * most tools, as they go on using the output of a source that is gone. `root` is where the tree was built.
 */
export async function trimCache(
  tree: Tree,
  folder: string,
  root: string,
): Promise<number | undefined> {
  if (!tree.isFolder(folder) || !tree.info(posix.join(folder, '.rustc_info.json')))
    return undefined;
  await keepForeignOutput(tree.absolute(folder), { root, output: join(root, folder) });
  let bytes = 0;
  const now = Date.now();
  const { files } = tree.walk(folder, Number.POSITIVE_INFINITY, () => false);
  for await (const path of paced(files)) {
    const stats = linkStats(tree.absolute(path));
    // Output that is dated ahead would pass for newer than any edit.
    if (!stats?.isFile() || stats.mtimeMs > now) return undefined;
    bytes += stats.size;
  }
  return bytes;
}

/** Makes `paths` newer than a kept build, which may have seen other bytes there. */
export async function markAsNew(root: string, paths: string[]): Promise<void> {
  const tree = new Tree(root);
  const now = new Date();
  for await (const path of paced(paths))
    if (tree.info(path)?.kind === 'file') utimesSync(tree.absolute(path), now, now);
}
