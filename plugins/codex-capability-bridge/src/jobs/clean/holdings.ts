// What the bridge's home holds, sorted by what its removal would cost.

import { existsSync } from 'node:fs';
import { paced } from '../../base/pace.ts';
import { sizeOf } from '../../tasks/disk-use.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { holdsOnlyCopy, relatedTasks } from '../../work/removal.ts';
import { frameOfWorktree } from '../../work/spares.ts';
import { Work } from '../../work/work.ts';
import { currentRecord } from '../current-record.ts';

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

/** Work that is in the folder stays undoable for as long as its record is kept, though git could restore it. */
export function isUnsettled(store: Store, taskIds: string[]): boolean {
  const records = taskIds.flatMap((taskId) => store.tryRead(taskId) ?? []);
  const isUndoable = (record: TaskRecord): boolean =>
    !record.result.settled && new Work(store, record).standing.length > 0;
  return holdsOnlyCopy(store, taskIds) || records.some(isUndoable);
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
  const related = relatedTasks([...groups.values()].flat(), records);
  const needed = new Set(
    related.filter((taskIds) => taskIds.some(isRunning) || isUnsettled(store, taskIds)).flat(),
  );
  const kindOf = (taskIds: string[]): HoldingKind => {
    if (taskIds.some(isRunning)) return 'running';
    return taskIds.some((id) => needed.has(id)) ? 'unsettled' : 'settled';
  };

  const holdings: Holding[] = [
    {
      kind: 'caches',
      bytes: await sizeOfAll([store.cachesFolder, store.packsHome, store.sparesHome]),
    },
  ];
  for (const [taskId, taskIds] of groups) {
    const { title, cwd } = records.get(taskId) ?? {};
    const facts = { taskId, taskIds, title, cwd };
    const own = [
      frameOfWorktree(store, taskId) ?? [],
      store.hasWorktree(taskId) ? store.worktreeFolder(taskId) : [],
      ...taskIds.map((id) => store.taskFolder(id)),
    ].flat();
    const saved = taskIds.map((id) => store.savedFolder(id));
    if (own.some(existsSync))
      holdings.push({ kind: kindOf(taskIds), bytes: await sizeOfAll(own), ...facts });
    if (saved.some(existsSync))
      holdings.push({ kind: 'saved', bytes: await sizeOfAll(saved), ...facts });
  }
  return holdings;
}
