import { type Warning, warningIf } from '../../base/errors.ts';
import { paced } from '../../base/pace.ts';
import { isSameProcess, killTree } from '../../base/process-tree.ts';
import { listSome } from '../../base/text.ts';
import { sleep } from '../../base/time.ts';
import { waits } from '../../base/waits.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import { newestFirst, type TaskRecord } from '../../tasks/record.ts';
import { type TaskResult, withWarning } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import type { Caller } from '../request.ts';
import { nextStepOf } from '../run/ending.ts';
import { currentRecord, isAbandoned } from '../run/recovery.ts';

const POLL_MS = 40;

export function resultOf(store: Store, record: TaskRecord): TaskResult {
  const answer = store.readAnswer(record.taskId);
  const result = { ...record.result, answer, next: nextStepOf(store, record) };
  if (result.status !== 'running') return result;
  return { ...result, durationMs: Date.now() - Date.parse(record.createdAt) };
}

/** The record of a task whose folder lies inside the caller's roots. */
export async function openTask(
  { store, roots, host }: Caller,
  taskId: string,
): Promise<TaskRecord> {
  await roots.rootOf(store.read(taskId).cwd, "The task's folder");
  host.concerns?.(taskId);
  return currentRecord(store, taskId);
}

/** Waits until the task ends, `waitMs` passes or the call is aborted. */
export async function waitFor(
  store: Store,
  taskId: string,
  waitMs: number,
  host?: Host,
): Promise<TaskRecord> {
  const giveUpAt = performance.now() + waitMs;
  let toldAt = '';
  for (let polls = 1; ; polls++) {
    const record = await currentRecord(store, taskId);
    const left = giveUpAt - performance.now();
    if (record.result.status !== 'running' || left <= 0 || host?.signal.aborted) return record;
    const { at = '', what } = record.result.lastActivity ?? {};
    if (what && at !== toldAt) host?.progress(what);
    toldAt = at;
    await sleep(Math.min(left, POLL_MS + polls, 250), host?.signal);
  }
}

export async function cancelAndWait(store: Store, taskId: string): Promise<TaskRecord> {
  store.requestCancel(taskId);
  const record = await waitFor(store, taskId, waits().cancelMs);
  // A worker that does not react is killed, but only if its pid is proved to be the worker's still.
  if (record.result.status !== 'running' || !record.inWorker || !isSameProcess(record.owner))
    return record;
  killTree(record.owner.pid, 'SIGKILL');
  return waitFor(store, taskId, waits().cancelMs);
}

export async function cancelTask(caller: Caller, taskId: string): Promise<TaskResult> {
  const record = await openTask(caller, taskId);
  if (record.result.status === 'running')
    return resultOf(caller.store, await cancelAndWait(caller.store, taskId));
  const result = resultOf(caller.store, record);
  const message = 'The task had ended already, so nothing was cancelled.';
  return withWarning(result, { code: 'already_ended', message });
}

export async function getTask(
  caller: Caller,
  taskId: string,
  waitSeconds = 0,
): Promise<TaskRecord> {
  await openTask(caller, taskId);
  // A host that cuts long calls would cut this one too.
  return waitFor(
    caller.store,
    taskId,
    Math.min(waitSeconds, caller.settings.waitSeconds || waitSeconds) * 1000,
    caller.host,
  );
}

export type TaskSummary = Pick<TaskRecord, 'taskId' | 'title' | 'createdAt' | 'cwd'> &
  Pick<TaskResult, 'status' | 'agent' | 'threadId' | 'branch' | 'settled' | 'lastActivity'>;

/** This project's tasks, newest first. */
export async function listTasks({
  store,
  roots,
}: Caller): Promise<{ tasks: TaskSummary[]; warnings: Warning[] }> {
  const tasks: TaskSummary[] = [];
  const damaged: string[] = [];
  const isOurs = new Map<string, boolean>();
  for await (const taskId of paced(store.ids())) {
    const stored = store.tryRead(taskId);
    if (!stored && store.has(taskId, 'record')) damaged.push(taskId);
    if (!stored) continue;
    const { cwd, title, createdAt } = stored;
    if (!isOurs.has(cwd)) isOurs.set(cwd, await roots.isInProject(cwd));
    if (!isOurs.get(cwd)) continue;
    const { result } = isAbandoned(store, stored)
      ? await currentRecord(store, taskId).catch(() => stored)
      : stored;
    const { status, agent, threadId, branch, settled, lastActivity } = result;
    tasks.push({
      taskId,
      status,
      agent,
      title,
      createdAt,
      cwd,
      threadId,
      branch,
      settled,
      lastActivity,
    });
  }
  tasks.sort(newestFirst);
  const message = `These records cannot be read: ${listSome(damaged)}.`;
  return { tasks, warnings: warningIf(damaged.length > 0, 'damaged_record', message) };
}
