import { existsSync, rmSync } from 'node:fs';
import { rm, stat, writeFile } from 'node:fs/promises';
import { LIMITS } from '../base/limits.ts';
import { isAlive } from '../base/process-tree.ts';
import { dropClaims } from './claims.ts';
import type { Store } from './store.ts';
import { forgetThread, latestTaskOf } from './threads.ts';

const DAY_MS = 86_400_000;

async function ageMs(path: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined);
  return Date.now() - (stats?.mtimeMs ?? 0);
}

/** Removes old finished tasks, at most once a day. Unsettled isolated work and half-done settlements stay. */
export async function pruneOldTasks(store: Store): Promise<void> {
  const marker = store.pruneMarker;
  if (!existsSync(store.home) || (await ageMs(marker)) < DAY_MS) return;
  for (const taskId of store.ids()) {
    // Each write of a record is a rename in its folder, so the folder's age is that of the last write.
    if ((await ageMs(store.taskFolder(taskId))) < LIMITS.recordDays * DAY_MS) continue;
    const record = store.tryRead(taskId);
    const isUnreadable = !record && store.has(taskId, 'record');
    const hasOpenWork =
      existsSync(store.worktreeFolder(record?.worktreeId ?? taskId)) ||
      store.has(taskId, 'journal');
    if (isUnreadable || hasOpenWork || record?.result.status === 'running') continue;
    const threadId = record?.result.threadId;
    if (threadId && latestTaskOf(store, threadId) === taskId) forgetThread(store, threadId);
    // The record goes first, so that an exit half-way leaves no task that has lost its files.
    rmSync(store.taskFile(taskId, 'record'), { force: true });
    await rm(store.taskFolder(taskId), { recursive: true, force: true });
    await rm(store.noticeFolder(taskId), { recursive: true, force: true });
  }
  dropClaims(
    store,
    ({ taskId, owner }) => !isAlive(owner) && !existsSync(store.taskFolder(taskId)),
  );
  await writeFile(marker, '');
}
