import {
  accessSync,
  constants,
  copyFileSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  utimesSync,
} from 'node:fs';
import { basename, join, posix, sep } from 'node:path';
import { errorCode } from './errors.ts';
import { linkStats, stampOf } from './files.ts';
import { paced } from './pace.ts';
import { composed } from './paths.ts';
import { Spellings } from './spelling.ts';

export interface FileInfo {
  kind: 'file' | 'link';
  mode: number;
  size: number;
  /** Differs after any write. */
  stamp: string;
}

/** Outside git nothing says what is ignored, so these stand in. */
const USUALLY_IGNORED = new Set(['node_modules', '.venv', '__pycache__']);

const NEEDS_TIDYING = /(^|\/)\.{0,2}(\/|$)/;

/** Runs `read`, and answers undefined where the path is gone or closed to us. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'EBUSY'].includes(errorCode(error) ?? ''))
      return undefined;
    throw error;
  }
}

/**
 * One look at a folder, by relative paths with forward slashes. It never sees through a link, and
 * finds a name only as it is spelled, even on a disk that ignores case.
 */
export class Tree {
  private readonly folders = new Map([['.', true]]);
  private readonly spellings = new Spellings();

  constructor(readonly root: string) {}

  absolute(path: string): string {
    // `join` is slow, and this runs several times for each file of a project.
    return sep === '/' && !NEEDS_TIDYING.test(path) && this.root !== '/'
      ? `${this.root}/${path}`
      : join(this.root, path);
  }

  isFolder(path: string): boolean {
    let answer = this.folders.get(path);
    if (answer === undefined) {
      answer =
        this.isFolder(posix.dirname(path)) &&
        !!ifReadable(() => linkStats(this.absolute(path)))?.isDirectory() &&
        this.spellings.isExact(this.absolute(path));
      this.folders.set(path, answer);
    }
    return answer;
  }

  /** The path of an entry that a listing of `folder` has, in the form that git gives it. */
  entryOf(folder: string, name: string): string {
    const isComposed = name === name.normalize();
    return posix.join(
      folder,
      isComposed ? name : basename(composed(join(this.absolute(folder), name))),
    );
  }

  /** Null where no file or link is there. */
  info(path: string): FileInfo | null {
    const file = this.absolute(path);
    const stats =
      this.isFolder(posix.dirname(path)) &&
      ifReadable(() => lstatSync(file, { throwIfNoEntry: false }));
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return null;
    if (!this.spellings.isExact(file)) return null;
    const stamp = stampOf(stats);
    return stats.isFile()
      ? { kind: 'file', mode: stats.mode & 0o7777, size: stats.size, stamp }
      : { kind: 'link', mode: 0o777, size: stats.size, stamp };
  }

  /** What the disk would take for `path`, or for a folder above it, though its case differs. */
  namesakeOf(path: string): string | undefined {
    const entry = [path, ...foldersAbove(path)].findLast((each) => !this.isFolder(each));
    if (!entry || !ifReadable(() => linkStats(this.absolute(entry)))) return undefined;
    const found = posix.join(posix.dirname(entry), this.spellings.nameOf(this.absolute(entry)));
    return found === entry ? undefined : found;
  }

  /** A link's bytes are its target. */
  bytes(path: string, { kind }: Pick<FileInfo, 'kind'>): Buffer | undefined {
    const file = this.absolute(path);
    return ifReadable(() => (kind === 'link' ? readlinkSync(file, 'buffer') : readFileSync(file)));
  }

  /** Whether an entry below `folder`, that is not skipped, was written after `time`. */
  async hasChangedSince(
    folder: string,
    time: number,
    skips: (path: string) => boolean,
  ): Promise<boolean> {
    const { files } = this.walk(folder, Number.POSITIVE_INFINITY, skips);
    for await (const path of paced(files))
      if (!skips(path) && (linkStats(this.absolute(path))?.mtimeMs ?? 0) > time) return true;
    return false;
  }

  /** The files below `folder`, the folders that were not searched, and the empty ones. It stops soon after `limit` files. */
  walk(
    folder: string,
    limit: number,
    skips: (path: string) => boolean,
  ): { files: string[]; skipped: string[]; empty: string[] } {
    const found = { files: [] as string[], skipped: [] as string[], empty: [] as string[] };
    const queue = this.isFolder(folder) ? [folder] : [];
    for (
      let next = queue.pop();
      next !== undefined && found.files.length <= limit;
      next = queue.pop()
    ) {
      const entries = ifReadable(() => readdirSync(this.absolute(next), { withFileTypes: true }));
      if (entries?.length === 0) found.empty.push(next);
      for (const entry of entries ?? []) {
        const path = this.entryOf(next, entry.name);
        if (!entry.isDirectory()) found.files.push(path);
        else if (skips(path)) found.skipped.push(path);
        else queue.push(path);
      }
    }
    return found;
  }
}

export function canRead(path: string): boolean {
  return !!ifReadable(() => accessSync(path, constants.R_OK) === undefined);
}

/** Tells whether a relative path is, or lies below, one of `paths`. It stays quick with many of either. */
export function coveredBy(paths: Iterable<string>): (path: string) => boolean {
  const all = new Set(paths);
  if (all.size === 0 || all.has('.')) return () => all.size > 0;
  return (path) => all.has(path) || foldersAbove(path).some((folder) => all.has(folder));
}

/** When anything about the file last changed, its name included. */
export function changedAt({ stamp }: FileInfo): number {
  return Number(stamp.split(':')[3]);
}

/** Gives a file the time of last change that `info` has. */
export function restoreTime(path: string, { stamp }: FileInfo): void {
  const seconds = Number(stamp.split(':')[2]) / 1000;
  if (seconds) utimesSync(path, seconds, seconds);
}

export function isUsuallyIgnored(path: string): boolean {
  return USUALLY_IGNORED.has(posix.basename(path)) || posix.basename(path) === '.git';
}

/** The folders above a relative path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...foldersAbove(parent)];
}

/** Copies a file to where there is seldom one yet. A copy that may replace takes twice as long on ext4. */
export function copyAsNew(original: string, copy: string): void {
  try {
    copyFileSync(original, copy, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  } catch (error) {
    // As where two names differ only in case.
    if (errorCode(error) !== 'EEXIST') throw error;
    copyFileSync(original, copy, constants.COPYFILE_FICLONE);
  }
}
