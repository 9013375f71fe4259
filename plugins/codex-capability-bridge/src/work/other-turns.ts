// The other tasks that a settlement concerns.

import { join } from 'node:path';
import type { Warning } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { holderOf, type TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { readBase } from './base.ts';
import { Work } from './work.ts';

function landedAt(store: Store, record: TaskRecord): number {
  const ledger = record.worktreeId && linkStats(store.taskFile(record.worktreeId, 'applied'));
  return ledger ? ledger.mtimeMs : Date.parse(record.createdAt);
}

/** The tasks that changed any of these absolute paths after `record` did, newest first. */
export async function laterWriters(
  store: Store,
  record: TaskRecord,
  paths: string[],
): Promise<TaskRecord[]> {
  const wanted = new Set(paths);
  const found = new Map<string, TaskRecord>();
  for await (const taskId of paced(store.ids())) {
    const other = store.tryRead(taskId);
    if (!other?.result.changedFiles?.some(({ path }) => wanted.has(join(other.cwd, path))))
      continue;
    const work = new Work(store, other);
    const stillStands = work.standing.some(({ path }) => wanted.has(join(work.root, path)));
    if (stillStands && landedAt(store, other) > landedAt(store, record))
      found.set(holderOf(other), other);
  }
  return [...found.values()].sort((one, other) => landedAt(store, other) - landedAt(store, one));
}

function commandsOf({ result }: TaskRecord): string[] {
  return result.checks?.map(({ command }) => JSON.stringify(command)) ?? [];
}

/** Whether `later` completed, and so passed, with every check that `turns` ran. */
function vouchesFor(later: TaskRecord, turns: TaskRecord[]): boolean {
  const passed = later.result.status === 'completed' ? commandsOf(later) : [];
  return passed.length > 0 && turns.flatMap(commandsOf).every((one) => passed.includes(one));
}

/** The turns whose work failed, or was never checked, and that no later turn has proved. */
export function doubtfulAmong(turns: TaskRecord[]): TaskRecord[] {
  return turns.filter((turn, index) => {
    const { result } = turn;
    const soFar = turns.slice(0, index + 1);
    const isMadeGood = (later: TaskRecord): boolean =>
      result.failure?.kind === 'review_failed'
        ? later.result.review?.verdict === 'clean'
        : vouchesFor(later, soFar);
    if (turns.slice(index + 1).some(isMadeGood)) return false;
    const hasWork = result.changedFiles?.length !== 0;
    const hasFailed = hasWork || result.checks || index === turns.length - 1;
    if (result.failure && hasFailed) return true;
    const ofThread = soFar.filter((each) => holderOf(each) === holderOf(turn));
    const wasToBeChecked = ofThread.some((each) => each.hasChecks || each.result.checks);
    const hasPassed = result.status === 'completed' && !!result.checks;
    return hasWork && wasToBeChecked && !hasPassed;
  });
}

export function doubtsAbout(turns: TaskRecord[]): Warning[] {
  return doubtfulAmong(turns).map(({ taskId, result: { failure } }): Warning => {
    const lead = `This work includes task ${taskId}, which`;
    if (failure)
      return { code: 'task_had_failed', message: `${lead} had failed: ${failure.message}` };
    const message = `${lead} never passed its thread's checks: they did not run on what it left.`;
    return { code: 'unchecked_work', message };
  });
}

export function mayHaveInstalled({ turns }: Work): boolean {
  return turns.some(
    ({ thread, result }) =>
      thread.network || result.warnings?.some(({ code }) => code === 'packages_changed'),
  );
}

/** The turns of all that `work` stands on, lowest first, and then its own. */
export function turnsWithBase({ store, id, turns }: Work): TaskRecord[] {
  const takenAt = new Map(readBase(store, id)?.layers.map((layer) => [layer.id, layer.takenAt]));
  const below = [...takenAt].flatMap(([baseId, time]) => {
    const record = store.tryRead(baseId);
    const all = record ? new Work(store, record).turns : [];
    // What a later turn has mended or broken is not in the layer.
    return all.filter(({ createdAt }) => Date.parse(createdAt) <= time);
  });
  return [...below, ...turns];
}
