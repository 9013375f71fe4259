// What the bridge's home holds, sorted by what its removal would cost.

import { existsSync } from 'node:fs';
import { paced } from '../../base/pace.ts';
import { sizeOf } from '../../tasks/disk-use.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { currentRecord } from '../run/recovery.ts';
import { readLedger, standingSteps } from '../settle/ledger.ts';
import { isOpen } from '../settle/work.ts';

export type HoldingKind = 'caches' | 'settled' | 'running' | 'unsettled' | 'saved';

export interface Holding {
  kind: HoldingKind;
  bytes: number;
  /** Of the task that keeps it. Caches have none. */
  taskId?: string;
  /** With the follow-ups in its worktree. */
  taskIds?: string[];
  title?: string;
  cwd?: string;
}

/** Whether the task's folder may have the only copy of its work, or of what that replaced. */
export function isUnsettled(store: Store, taskId: string): boolean {
  const record = store.tryRead(taskId);
  if (!record) return store.has(taskId, 'record') || existsSync(store.worktreeFolder(taskId));
  if (isOpen(store, record) || store.has(taskId, 'journal') || store.has(taskId, 'unmeasured'))
    return true;
  if (record.worktreeId || record.result.settled) return false;
  const ledger = readLedger(store, record);
  return ledger ? standingSteps(ledger).length > 0 : store.has(taskId, 'changes');
}

async function sizeOfAll(paths: string[]): Promise<number> {
  const sizes = await Promise.all(paths.map((path) => sizeOf(path)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function listHoldings(store: Store): Promise<Holding[]> {
  const groups = new Map<string, string[]>();
  const records = new Map<string, TaskRecord>();
  for await (const taskId of paced(store.allIds())) {
    const record = await currentRecord(store, taskId).catch(() => store.tryRead(taskId));
    const holderId = record ? holderOf(record) : taskId;
    groups.set(holderId, [...(groups.get(holderId) ?? []), taskId]);
    if (record) records.set(taskId, record);
  }
  // A task that is only just starting has its live files before it has a record.
  const isRunning = (id: string): boolean =>
    records.has(id)
      ? records.get(id)?.result.status === 'running'
      : store.has(id, 'live') && !store.has(id, 'record');
  const isNeeded = (id: string): boolean => isRunning(id) || isUnsettled(store, id);
  const threadOf = (id: string): string => records.get(id)?.result.threadId ?? id;
  // A thread goes as a whole, since follow-ups and its undo need every turn.
  const neededThreads = new Set([...groups.values()].flat().filter(isNeeded).map(threadOf));
  const kindOf = (taskIds: string[]): HoldingKind => {
    if (taskIds.some(isRunning)) return 'running';
    return taskIds.some((id) => neededThreads.has(threadOf(id))) ? 'unsettled' : 'settled';
  };

  const holdings: Holding[] = [{ kind: 'caches', bytes: await sizeOf(store.cachesFolder) }];
  for (const [taskId, taskIds] of groups) {
    const { title, cwd } = records.get(taskId) ?? {};
    const facts = { taskId, taskIds, title, cwd };
    const own = [store.worktreeFolder(taskId), ...taskIds.map((id) => store.taskFolder(id))];
    const saved = taskIds.map((id) => store.savedFolder(id));
    if (own.some(existsSync))
      holdings.push({ kind: kindOf(taskIds), bytes: await sizeOfAll(own), ...facts });
    if (saved.some(existsSync))
      holdings.push({ kind: 'saved', bytes: await sizeOfAll(saved), ...facts });
  }
  return holdings;
}
