// Nothing here uses `rmSync`. On Windows, in Node 23 to 24.13, it leaves a path that is not ASCII
// in place and reports success.

import { chmodSync, rmdirSync, unlinkSync } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BridgeError, errorCode, unlessThrows } from './errors.ts';
import { linkStats, namesIn, onceReleased, stampOf, unlessMissing } from './files.ts';

const WHOLE = { recursive: true, force: true, maxRetries: 3 } as const;

/** Removes a file or a link, if there is one, and throws unless it is then gone. */
export function removeFile(path: string): void {
  const before = linkStats(path);
  if (!before) return;
  onceReleased(() => unlessMissing(() => unlinkSync(path)));
  // Windows denies a look at a removed file that is still open. A new file there is someone else's.
  const after = unlessThrows(() => linkStats(path));
  if (!after || stampOf(after) !== stampOf(before)) return;
  throw new BridgeError(
    'crashed',
    `${path} is still there after its removal.`,
    'Close the program that has it open, and try again.',
  );
}

/** Removes a file. Of several processes that do so at once, only one gets true. */
export function removeIfFirst(path: string): boolean {
  const wasThere = unlessMissing(() => {
    unlinkSync(path);
    return true;
  });
  return wasThere ?? false;
}

/** For a small tree. It follows no link. */
export function removeTreeSync(path: string): void {
  if (!linkStats(path)?.isDirectory()) {
    removeFile(path);
    return;
  }
  for (let attempt = 1; ; attempt++) {
    for (const name of namesIn(path)) removeTreeSync(join(path, name));
    try {
      onceReleased(() => unlessMissing(() => rmdirSync(path)));
      return;
    } catch (error) {
      // Another process has just put something in.
      if (errorCode(error) !== 'ENOTEMPTY' || attempt > WHOLE.maxRetries) throw error;
    }
  }
}

/** Lets the owner move `folder`, or what it holds. */
export function makeWritable(folder: string): void {
  const stats = linkStats(folder);
  if (stats?.isDirectory()) chmodSync(folder, stats.mode | 0o700);
}

async function openFolders(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await openFolders(join(folder, entry.name));
  }
}

/** Removes a tree of the bridge's own, also where it has read-only folders. It follows no link. */
export async function removeTree(path: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rm(path, WHOLE);
    } catch (error) {
      const isClosed = ['EACCES', 'EPERM'].includes(errorCode(error) ?? '');
      if (!isClosed || attempt === 4 || !linkStats(path)?.isDirectory()) throw error;
      // Parts of the failed removal may still be running, and take folders away from under this.
      await openFolders(path).catch(() => {});
    }
  }
}
