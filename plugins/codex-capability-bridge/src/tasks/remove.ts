import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn, writerOf } from '../base/files.ts';
import { isAlive } from '../base/process-tree.ts';
import { removeFile, removeTree } from '../base/removal.ts';
import type { Store } from './store.ts';
import { forgetThread, latestTaskOf } from './threads.ts';

export const DAY_MS = 86_400_000;

export async function ageMs(path: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined);
  return Date.now() - (stats?.mtimeMs ?? 0);
}

/** Its saved copies stay. */
export async function removeTask(store: Store, taskId: string): Promise<void> {
  const threadId = store.tryRead(taskId)?.result.threadId;
  if (threadId && latestTaskOf(store, threadId) === taskId) forgetThread(store, threadId);
  // The record goes first, so that an exit half-way leaves no task that has lost its files.
  removeFile(store.taskFile(taskId, 'record'));
  await removeTree(store.scratchFolder(taskId));
  await removeTree(store.taskFolder(taskId));
  await removeTree(store.noticeFolder(taskId));
}

/**
 * What a process was writing into a task's folder when it was killed. `deadPid` is known
 * to have ended, though its pid answers until its parent has noticed.
 */
export function removeHalfWritten(store: Store, taskId: string, deadPid?: number): void {
  const folder = store.taskFolder(taskId);
  for (const name of namesIn(folder)) {
    const pid = writerOf(name);
    if (pid && (pid === deadPid || !isAlive({ pid }))) removeFile(join(folder, name));
  }
}

/** What the review gate kept for sessions that have had no prompt for a day. */
export async function pruneGateTurns({ gateFolder }: Store): Promise<void> {
  for (const path of namesIn(gateFolder).map((name) => join(gateFolder, name))) {
    if ((await ageMs(path)) > DAY_MS) await removeTree(path);
  }
}
