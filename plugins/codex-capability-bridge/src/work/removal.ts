// The one rule for what `clean` and pruning may remove without being told its name.

import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { LIMITS } from '../base/limits.ts';
import { isAlive } from '../base/process-tree.ts';
import type { Change } from '../patch/patch.ts';
import { dropClaims } from '../tasks/claims.ts';
import { groupIdOf } from '../tasks/group.ts';
import { byTurn, type TaskRecord } from '../tasks/record.ts';
import { ageMs, DAY_MS, pruneGateTurns, prunePacks, removeTask } from '../tasks/remove.ts';
import type { Store } from '../tasks/store.ts';
import { pruneSpares } from './spares.ts';
import { Work } from './work.ts';

/** Tasks that need each other: the turns of a thread, a group with its members, and work with what it stands on. They go as a whole. */
export function relatedTasks(taskIds: string[], records: Map<string, TaskRecord>): string[][] {
  const families = new Map<string, Set<string>>();
  for (const taskId of taskIds) {
    const record = records.get(taskId);
    const ties = record
      ? [
          record.worktreeId,
          record.result.threadId,
          groupIdOf(record.result),
          ...(record.result.from ?? []),
        ]
      : [];
    const names = [taskId, ...ties.filter((name) => name !== undefined)];
    const family = new Set(names.flatMap((name) => [name, ...(families.get(name) ?? [])]));
    for (const name of family) families.set(name, family);
  }
  const known = new Set(taskIds);
  return [...new Set(families.values())].map((family) =>
    [...family].filter((name) => known.has(name)),
  );
}

/** `earlier` are the hashes of what earlier turns wrote. An apply saves what it replaces as plain files. */
function replacedOnlyCopy(work: Work, earlier: Set<string | undefined>): boolean {
  if (work.isIsolated) return false;
  const isOnlyCopy = ({ before, wasCommitted }: Change): boolean =>
    !!before?.hash && !wasCommitted && !earlier.has(before.hash);
  return work.standing.some(isOnlyCopy);
}

/** Whether the bridge's home may have bytes of these tasks that exist nowhere else. */
export function holdsOnlyCopy(store: Store, related: string[]): boolean {
  const written = new Set<string | undefined>();
  const records = related.flatMap((taskId) => store.tryRead(taskId) ?? []).sort(byTurn);
  const isUnfinished = (taskId: string): boolean =>
    store.hasWorktree(taskId) ||
    store.has(taskId, 'journal') ||
    store.has(taskId, 'unmeasured') ||
    (store.has(taskId, 'record') && !store.tryRead(taskId));
  if (related.some(isUnfinished)) return true;
  return records.some((record) => {
    const work = new Work(store, record);
    const turn = work.measuredTurn();
    const isDamaged = !turn && !record.result.settled && store.has(record.taskId, 'changes');
    if (work.hasWorktree || isDamaged || replacedOnlyCopy(work, written)) return true;
    for (const { after } of turn?.changes ?? []) written.add(after?.hash);
    return false;
  });
}

/** Removes old finished tasks, at most once a day. */
export async function pruneOldTasks(store: Store): Promise<void> {
  const marker = store.pruneMarker;
  if (!existsSync(store.home) || (await ageMs(marker)) < DAY_MS) return;
  const taskIds = store.ids();
  const records = new Map<string, TaskRecord>();
  const recent = new Set<string>();
  for (const taskId of taskIds) {
    const record = store.tryRead(taskId);
    if (record) records.set(taskId, record);
    // Each write of a record is a rename in its folder, so the folder's age is that of the last write.
    const isOld = (await ageMs(store.taskFolder(taskId))) >= LIMITS.recordDays * DAY_MS;
    if (!isOld || record?.result.status === 'running') recent.add(taskId);
  }
  for (const related of relatedTasks(taskIds, records)) {
    if (related.some((taskId) => recent.has(taskId)) || holdsOnlyCopy(store, related)) continue;
    for (const taskId of related) await removeTask(store, taskId);
  }
  dropClaims(
    store,
    ({ taskId, owner }) => !isAlive(owner) && !existsSync(store.taskFolder(taskId)),
  );
  await pruneGateTurns(store);
  await prunePacks(store);
  await pruneSpares(store);
  await writeFile(marker, '');
}
