// Merges the work of several tasks in a copy, and runs all of their checks on the sum. It is a task with no turn.

import { stillRunning } from '../base/errors.ts';
import type { Next } from '../base/next.ts';
import { relativePath } from '../base/paths.ts';
import { thisProcess } from '../base/process-tree.ts';
import type { AgentName } from '../base/product.ts';
import type { Caller } from '../kinds/request.ts';
import { obtainApproval } from '../plan/approval.ts';
import { resolveChecks } from '../plan/checks.ts';
import type { Plan } from '../plan/shape.ts';
import { shownMember } from '../tasks/group.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { removeTask } from '../tasks/remove.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { readBase } from '../work/base.ts';
import { refuseIfChanged } from '../work/version.ts';
import { Work } from '../work/work.ts';
import { removeIsolation } from '../work/worktree-state.ts';
import { planRequest } from './planning.ts';
import { openTask } from './query/tasks.ts';
import { execute } from './run/execute.ts';
import { createRecord } from './run/first-record.ts';
import { workNamed } from './run/stacking.ts';

/** The work's own latest turn, and that of each work on which it stands. */
function contractsOf(store: Store, works: Work[]): TaskRecord[] {
  const ids = works.flatMap(({ id }) => [
    ...(readBase(store, id)?.layers ?? []).map((layer) => layer.id),
    id,
  ]);
  const records = [...new Set(ids)].flatMap((id) => store.tryRead(id) ?? []);
  return records.map((record) => new Work(store, record).turns.at(-1) ?? record);
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

export async function openWorks(caller: Caller, taskIds: string[]): Promise<Work[]> {
  const works: Work[] = [];
  for (const taskId of taskIds) {
    const { result } = await openTask(caller, taskId);
    if (result.status === 'running') throw stillRunning(taskId);
    // A follow-up may have given a race another winner than its stored record has.
    works.push(workNamed(caller.store, shownMember(result) ?? taskId));
  }
  const running = works
    .flatMap(({ turns }) => turns)
    .find(({ result }) => result.status === 'running');
  if (running) throw stillRunning(running.taskId);
  for (const work of works) await refuseIfChanged(work, caller.host.shown);
  return works;
}

/** Runs in this process, whatever `waitSeconds` says, since the caller goes on with its result. */
export async function runSum(
  caller: Caller,
  works: Work[],
  { isOnHead = false } = {},
): Promise<TaskResult> {
  const { store, settings, host } = caller;
  const contracts = contractsOf(store, works);
  const { cwd, result } = (works[0] as Work).record;
  const from = works.map(({ id }) => id);
  const request = {
    agent: result.agent as AgentName,
    task: `The work of ${from.join(', ')} together`,
    cwd,
    from,
    setup: distinct(contracts.flatMap(({ thread }) => thread.setup ?? [])),
  };
  const usesNetwork = ({ thread }: TaskRecord): boolean =>
    thread.network &&
    [thread.checks, thread.checkIds, thread.setup].some((commands) => commands?.length);
  const approved = async (network: boolean): Promise<Plan> => {
    const { plan, approvals } = await planRequest({ ...request, network }, caller);
    for (const approval of approvals) await obtainApproval(approval, host);
    return plan;
  };
  // Most checks pass without the network that their task needed for an install.
  const withNetwork = contracts.some(usesNetwork) && (await approved(true).catch(() => undefined));
  const bare = withNetwork || (await approved(false));
  const checks = contracts.flatMap((record) =>
    resolveChecks(record.thread, settings).map((check) => ({
      ...check,
      folder: record.cwd === cwd ? undefined : relativePath(cwd, record.cwd),
    })),
  );
  const plan = {
    ...bare,
    isSum: true,
    checks: distinct(checks),
    stack: bare.stack && { ...bare.stack, isOnHead },
  };
  return execute(plan, store, createRecord(plan, store, thisProcess(), false), {
    ...host,
    watch: undefined,
  });
}

export async function removeSum(store: Store, taskId: string): Promise<void> {
  if (store.hasWorktree(taskId))
    await removeIsolation(store, new Work(store, store.read(taskId)).isolation);
  await removeTask(store, taskId);
}

/** A sum that lands nothing is not kept. */
export async function dropSum(
  store: Store,
  { taskId, status, failure, checks, passedWithOriginals, warnings }: TaskResult,
  next: Next,
): Promise<TaskResult> {
  await removeSum(store, taskId as string);
  return { status, failure, checks, passedWithOriginals, warnings, next };
}
