import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn, writerOf } from '../base/files.ts';
import { LIMITS } from '../base/limits.ts';
import { isAlive } from '../base/process-tree.ts';
import { removeFile, removeTree } from '../base/removal.ts';
import { flag, optional } from '../base/schema.ts';
import { anyText, stored } from '../base/stored.ts';
import { readState, type Store } from './store.ts';
import { forgetThread, latestTaskOf } from './threads.ts';
import { vacate } from './vacancies.ts';

export const DAY_MS = 86_400_000;

const gateTurnSchema = stored({
  hasEnded: optional(flag()),
  baseline: stored({ folder: anyText }),
});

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
  await vacate(store, store.scratchFolder(taskId), taskId);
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

async function removeOlder(folder: string, days: number, kept: string[] = []): Promise<void> {
  for (const path of namesIn(folder).map((name) => join(folder, name)))
    if (!kept.includes(path) && (await ageMs(path)) > days * DAY_MS) await removeTree(path);
}

/** A turn that has not ended may still be running, and is kept for as long as a record is. */
export async function pruneGateTurns({ gateFolder }: Store): Promise<void> {
  const files = namesIn(gateFolder).filter((name) => name.endsWith('.json'));
  const open = files.flatMap((name) => {
    const turn = readState(join(gateFolder, name), gateTurnSchema);
    return turn && !turn.hasEnded ? [join(gateFolder, name), turn.baseline.folder] : [];
  });
  await removeOlder(gateFolder, 1, open);
  await removeOlder(gateFolder, LIMITS.recordDays);
}

/** Those of projects in which no task has written for a week. */
export function prunePacks({ packsHome }: Store): Promise<void> {
  return removeOlder(packsHome, 7);
}
