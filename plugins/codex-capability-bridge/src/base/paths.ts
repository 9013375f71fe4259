import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import path, { type PlatformPath } from 'node:path';
import { errorCode, unlessThrows } from './errors.ts';

/**
 * A Mac finds "é" by either of its Unicode forms, lists the one that was typed, and its git prints the
 * composed one. This gives that form of each name, wherever the disk takes it for the same.
 */
export function composed(target: string): string {
  if (target === target.normalize() || !path.isAbsolute(target)) return target;
  const folder = composed(path.dirname(target));
  const name = path.basename(target);
  const inodeOf = (each: string): number | undefined =>
    unlessThrows(() => lstatSync(path.join(folder, each)).ino);
  const inode = inodeOf(name);
  return path.join(
    folder,
    inode !== undefined && inode === inodeOf(name.normalize()) ? name.normalize() : name,
  );
}

/** Whether `child` is `parent` or lies below it. Windows paths compare without case. */
export function isInside(parent: string, child: string, platform: PlatformPath = path): boolean {
  const way = platform.relative(composed(parent), composed(child));
  return way !== '..' && !way.startsWith(`..${platform.sep}`) && !platform.isAbsolute(way);
}

export function isInsideAny(parents: readonly string[], child: string): boolean {
  return parents.some((parent) => isInside(parent, child));
}

export function overlaps(one: string, other: string): boolean {
  return isInside(one, other) || isInside(other, one);
}

/** The real path, also of something that does not exist yet. A dangling link counts as its target. */
export function realPath(target: string): string {
  try {
    return realpathSync.native(target);
  } catch (error) {
    const parent = path.dirname(target);
    if (errorCode(error) !== 'ENOENT' || parent === target || path.basename(target) === '..')
      throw error;
    const entry = path.join(realPath(parent), path.basename(target));
    if (!lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink()) return entry;
    // Not `resolve`, which would drop a `..` before the links in front of it are followed.
    const link = readlinkSync(entry);
    return realPath(path.isAbsolute(link) ? link : path.dirname(entry) + path.sep + link);
  }
}

/** A path as results show it: relative, with forward slashes, and `.` for the folder itself. */
export function relativePath(from: string, to: string): string {
  return path.relative(composed(from), composed(to)).split(path.sep).join('/') || '.';
}

/** Where `target` lies once the folder `from` is at `to`. A path elsewhere stays as it is. */
export function relocated(target: string, from: string, to: string): string {
  return isInside(from, target) ? path.join(to, relativePath(from, target)) : target;
}

/** `folder` and each folder above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export function pathsBelow(root: string, paths: readonly string[]): string[] {
  return paths
    .filter((each) => each !== root && isInside(root, each))
    .map((each) => relativePath(root, each));
}

/** A copy of the JSON `value` in which each text says `to` for `from`. */
export function withPathMoved<T>(value: T, from: string, to: string): T {
  const move = (_key: string, each: unknown): unknown =>
    typeof each === 'string' ? each.split(from).join(to) : each;
  return JSON.parse(JSON.stringify(value), move);
}
