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
export function doubtsAbout(turns: TaskRecord[]): Warning[] {
  return turns.flatMap((turn, index): Warning[] => {
    const { taskId, result } = turn;
    const soFar = turns.slice(0, index + 1);
    const isMadeGood = (later: TaskRecord): boolean =>
      result.failure?.kind === 'review_failed'
        ? later.result.review?.verdict === 'clean'
        : vouchesFor(later, soFar);
    if (turns.slice(index + 1).some(isMadeGood)) return [];
    const hasWork = result.changedFiles?.length !== 0;
    const hasFailed = hasWork || result.checks || index === turns.length - 1;
    if (result.failure && hasFailed) {
      const message = `This work includes task ${taskId}, which had failed: ${result.failure.message}`;
      return [{ code: 'task_had_failed', message }];
    }
    const ofThread = soFar.filter((each) => holderOf(each) === holderOf(turn));
    const wasToBeChecked = ofThread.some((each) => each.hasChecks || each.result.checks);
    const hasPassed = result.status === 'completed' && !!result.checks;
    if (!hasWork || !wasToBeChecked || hasPassed) return [];
    const message = `This work includes task ${taskId}, which never passed its thread's checks: they did not run on what it left.`;
    return [{ code: 'unchecked_work', message }];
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
  const ids = new Set(readBase(store, id)?.layers.map((layer) => layer.id));
  const below = [...ids].flatMap((each) => store.tryRead(each) ?? []);
  return [...below.flatMap((record) => new Work(store, record).turns), ...turns];
}
