// Turns what is to be hidden into few paths, as each one slows the start of every sandboxed command.

import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { linkStats, namesIn } from '../base/files.ts';
import { isInside, isInsideAny } from '../base/paths.ts';
import { type Access, outermost, writablePathsOf } from './access.ts';

/** Each folder in which all entries are among `items` takes their place, unless it holds one of `kept`. */
export function byWholeFolders<T extends { path: string }>(items: T[], kept: string[]): T[] {
  const counts = new Map<string, number>();
  for (const { path } of items) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1);
  const isWhole = ([folder, count]: [string, number]): boolean =>
    unlessThrows(() => namesIn(folder).length) === count &&
    !kept.some((path) => isInside(folder, path));
  const whole = new Set([...counts].filter(isWhole).map(([folder]) => folder));
  if (whole.size === 0) return items;
  const lifted = items.map((item) =>
    whole.has(dirname(item.path)) ? { ...item, path: dirname(item.path) } : item,
  );
  return byWholeFolders(outermost(lifted), kept);
}

/** The outermost paths in `folder` that neither are nor hold one of `kept`. */
function allBut(folder: string, kept: string[]): string[] {
  if (kept.includes(folder)) return [];
  if (!kept.some((path) => isInside(folder, path))) return [folder];
  const entries = namesIn(folder).map((name) => join(folder, name));
  return entries
    .filter((path) => linkStats(path)?.isSymbolicLink() === false)
    .flatMap((path) => allBut(path, kept));
}

/**
 * What to hide so that a task sees, of the bridge's home, only what is its own. Linux opens a
 * writable folder inside a hidden one, but no read-only folder. On macOS, a program that cannot
 * `stat` a folder above its own fails. On Windows, hiding would change the folder's permissions.
 */
export function homeCoverOf(access: Access): string[] {
  const { bridgeHome, scratch, readOnly } = access;
  if (!bridgeHome || process.platform === 'win32') return [];
  const isInHome = (path: string): boolean =>
    path !== bridgeHome.path && isInside(bridgeHome.path, path);
  const scratchFolders = scratch ? [scratch.temp, scratch.caches, ...scratch.paths] : [];
  const writable = [...writablePathsOf(access), ...scratchFolders].filter(isInHome);
  const readable = readOnly.filter((path) => isInHome(path) && !isInsideAny(writable, path));
  const kept = process.platform === 'linux' ? readable : [...readable, ...writable];
  // What a task left empty waits for its removal, and has nothing to hide.
  const isVacated = (path: string): boolean =>
    dirname(dirname(path)) === bridgeHome.path &&
    unlessThrows(() => readdirSync(path).length) === 0;
  const cover = allBut(bridgeHome.path, kept).filter(
    (path) => !writable.includes(path) && !isVacated(path),
  );
  return bridgeHome.onlyFolders ? cover.filter((path) => !linkStats(path)?.isFile()) : cover;
}
