// Goes through a granted path, and closes what cannot be saved. So a task can touch only what undo can give back.

import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import { linkStats, namesIn } from '../base/files.ts';
import { formatCount, MIB } from '../base/limits.ts';
import { advise, option } from '../base/next.ts';
import { paced } from '../base/pace.ts';
import { canRead, type FileInfo, ifReadable } from '../base/tree.ts';
import type { Walker } from './walking.ts';

/** The most that is copied of one granted path. What git holds costs nothing. */
export interface Budget {
  files: number;
  bytes: number;
  /** False where there is no sandbox to close a path. */
  canClose: boolean;
}

/** Each closed path slows the start of every sandboxed command. */
const MAX_CLOSED = 64;
/** A folder with more is closed as a whole. */
const MAX_CLOSED_IN_FOLDER = 16;

/** What there is to copy at or below a path. */
interface Load {
  path: string;
  files: number;
  bytes: number;
  parts: Load[];
}

export class Unsavable extends BridgeError {
  constructor(reason: string, cure = '') {
    super(
      'invalid_request',
      `The task could not be undone, as ${reason}.`,
      advise`${cure}Grant only what it needs in ${option('writablePaths')}, name what tools can make again in ${option('scratchPaths')}, or use ${option('isolate')}.`,
    );
  }
}

export class GrantWalk {
  readonly files = new Map<string, FileInfo>();
  readonly folders: string[] = [];
  readonly skipped: string[] = [];
  readonly closed: string[] = [];

  constructor(
    private readonly walker: Walker,
    /** Whether a file needs no copy. */
    private readonly isSafe: (path: string) => boolean,
    private readonly budget?: Budget,
  ) {}

  async add(granted: string): Promise<void> {
    const { tree } = this.walker;
    if (tree.isFolder(granted)) await this.visitFolder(granted, true);
    else this.visitFile(granted, true);
  }

  private async visitFolder(folder: string, isGranted = false): Promise<Load | undefined> {
    const { tree } = this.walker;
    const entries = ifReadable(() => readdirSync(tree.absolute(folder), { withFileTypes: true }));
    if (!entries) return this.close(folder, isGranted, 'cannot be read');
    this.folders.push(folder);
    const load: Load = { path: folder, files: 0, bytes: 0, parts: [] };
    const closedBefore = this.closed.length;
    for await (const entry of paced(entries)) {
      const path = tree.entryOf(folder, entry.name);
      if (this.budget && entry.name.includes('\uFFFD') && !linkStats(tree.absolute(path))) {
        const flaw = `holds a name that is not UTF-8, "${entry.name}"`;
        return this.close(folder, isGranted, flaw, 'Rename that. Or else: ');
      }
      const part = entry.isDirectory() ? await this.visitSubfolder(path) : this.visitFile(path);
      if (part) load.parts.push(part);
      load.files += part?.files ?? 0;
      load.bytes += part?.bytes ?? 0;
      while (this.shareOf(load) > 1) this.shed(load);
      const isScattered = isGranted
        ? this.closed.length > MAX_CLOSED
        : this.closed.length - closedBefore > MAX_CLOSED_IN_FOLDER;
      if (!isScattered) continue;
      this.closed.length = closedBefore;
      return this.close(folder, isGranted, this.tooLarge);
    }
    return load;
  }

  private async visitSubfolder(folder: string): Promise<Load | undefined> {
    if (this.walker.stopsAt(folder)) return undefined;
    if (!this.walker.skips(folder)) return this.visitFolder(folder);
    this.skipped.push(folder);
    // It holds the bytes of that repository's clean files.
    const isStorage =
      posix.basename(folder) === '.git' && namesIn(this.walker.tree.absolute(folder)).length > 0;
    if (isStorage && this.budget?.canClose) this.closed.push(folder);
    return undefined;
  }

  private visitFile(path: string, isGranted = false): Load | undefined {
    const { tree } = this.walker;
    if (this.isSafe(path)) return undefined;
    const info = tree.info(path);
    if (!info) return undefined;
    const isOpenToAll = (info.mode & 0o444) === 0o444;
    if (!isOpenToAll && !canRead(tree.absolute(path)))
      return this.close(path, isGranted, 'cannot be read');
    this.files.set(path, info);
    return { path, files: 1, bytes: info.size, parts: [] };
  }

  private get tooLarge(): string {
    const { files = 0, bytes = 0 } = this.budget ?? {};
    return `holds over ${formatCount(files)} files or ${formatCount(bytes / MIB)} MiB that git has no copy of`;
  }

  private shareOf({ files, bytes }: Load): number {
    return this.budget ? Math.max(files / this.budget.files, bytes / this.budget.bytes) : 0;
  }

  /** Closes the heaviest part, as far down as most of its weight lies in one place. */
  private shed(load: Load): void {
    const heaviestOf = ({ parts }: Load): Load =>
      parts.reduce((one, other) => (this.shareOf(other) > this.shareOf(one) ? other : one));
    const above = [load];
    let part = heaviestOf(load);
    while (part.parts.length > 0 && 2 * this.shareOf(heaviestOf(part)) > this.shareOf(part)) {
      above.push(part);
      part = heaviestOf(part);
    }
    if (!this.budget?.canClose) this.close(load.path, true, this.tooLarge);
    this.closed.push(part.path);
    for (const each of above) {
      each.files -= part.files;
      each.bytes -= part.bytes;
    }
    Object.assign(part, { files: 0, bytes: 0, parts: [] });
  }

  private close(path: string, isGranted: boolean, flaw: string, cure?: string): undefined {
    if (!this.budget) return;
    if (isGranted || !this.budget.canClose)
      throw new Unsavable(`${this.walker.tree.absolute(path)} ${flaw}`, cure);
    this.closed.push(path);
  }
}
