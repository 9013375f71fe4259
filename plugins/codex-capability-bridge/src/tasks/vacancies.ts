// To hide the bridge's home from a task in a copy, a sandbox names the folders of other tasks. On Linux,
// a command fails if one of them goes while it starts. So such a folder is emptied at once, and
// removed only when no other task runs.

import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { linkStats, namesIn } from '../base/files.ts';
import { isAlive } from '../base/process-tree.ts';
import { makeWritable, removeTree } from '../base/removal.ts';
import { readClaims } from './claims.ts';
import type { Store } from './store.ts';

function othersRun(store: Store, ownId?: string): boolean {
  return readClaims(store).some(
    ({ purpose, taskId, owner }) => purpose === 'run' && taskId !== ownId && isAlive(owner),
  );
}

/** `folder` is a worktree's, a frame or a scratch folder, and belongs to the task `ownId`. */
export async function vacate(store: Store, folder: string, ownId: string): Promise<void> {
  if (linkStats(folder)?.isDirectory()) {
    makeWritable(folder);
    for (const name of namesIn(folder)) await removeTree(join(folder, name));
  }
  if (!othersRun(store, ownId)) await removeTree(folder);
}

export function removeVacated(store: Store): void {
  const parents = [store.worktreesFolder, store.scratchHome];
  const folders = parents.flatMap((parent) =>
    (unlessThrows(() => namesIn(parent)) ?? []).map((name) => join(parent, name)),
  );
  if (othersRun(store)) return;
  // This fails for a folder that holds anything.
  for (const folder of folders) unlessThrows(() => rmdirSync(folder));
}

/** Its scratch, and all else that only a running task needs. */
export async function clearLiveFiles(store: Store, taskId: string): Promise<void> {
  await vacate(store, store.scratchFolder(taskId), taskId);
  await removeTree(store.taskFile(taskId, 'live'));
}
