import { chmodSync } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from './errors.ts';
import { linkStats } from './files.ts';

const WHOLE = { recursive: true, force: true, maxRetries: 3 } as const;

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
