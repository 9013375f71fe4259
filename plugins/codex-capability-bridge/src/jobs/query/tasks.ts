import { join } from 'node:path';
import { hasKind } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { relativePath } from '../../base/paths.ts';
import { isSameProcess, killTree } from '../../base/process-tree.ts';
import { sleep, whenAborted } from '../../base/time.ts';
import { waits } from '../../base/waits.ts';
import type { Caller } from '../../kinds/request.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import { groupIdOf, shownMember } from '../../tasks/group.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import { type TaskResult, withWarning } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { describeEdits, editsAfterChecks } from '../../work/hand-edits.ts';
import { Work } from '../../work/work.ts';
import { currentRecord } from '../current-record.ts';
import { latestTurnOf } from '../race/present.ts';
import { nextStepOf } from '../run/ending.ts';
import { resumeOf } from '../run/resume.ts';
import { findMove, followMove } from './moved.ts';

const POLL_MS = 40;

/** A race has that of the attempt which it shows. */
export function answerOf(store: Store, { taskId, result }: TaskRecord): string | undefined {
  const shown = shownMember(result);
  return store.readAnswer((shown && latestTurnOf(store, shown)?.taskId) || taskId);
}

export function resultOf(store: Store, record: TaskRecord): TaskResult {
  const answer = answerOf(store, record);
  const result = { ...record.result, answer, next: nextStepOf(store, record) };
  if (result.status !== 'running') return { ...result, resume: resumeOf(store, record) };
  return { ...result, durationMs: Date.now() - Date.parse(record.createdAt) };
}

/** As `resultOf`, for a later look, by which the user may have edited the worktree. */
export async function resultAsItStands(store: Store, record: TaskRecord): Promise<TaskResult> {
  const result = resultOf(store, record);
  const work = new Work(store, store.tryRead(shownMember(result) ?? record.taskId) ?? record);
  const edited = await editsAfterChecks(work);
  if (edited.length === 0) return result;
  const paths = edited.map((path) => relativePath(record.cwd, join(work.root, path)));
  const message = `${describeEdits(paths)} The verdict is of the work as it was before.`;
  return withWarning(result, { code: 'unchecked_work', message });
}

/** The record of a task whose folder lies inside the caller's roots, or has been moved there. */
export async function openTask(caller: Caller, taskId: string): Promise<TaskRecord> {
  const { store, roots } = caller;
  const stored = store.read(taskId);
  const move = await findMove(caller, stored);
  if (move) return followMove(store, await currentRecord(store, taskId), move);
  await roots.rootOf(stored.cwd, "The task's folder");
  // A group gives one notice for all of its members.
  caller.host.concerns?.(groupIdOf(stored.result) ?? taskId);
  return currentRecord(store, taskId);
}

export function isAsking({ result, inWorker }: TaskRecord): boolean {
  return inWorker && result.status === 'running' && !!result.questions?.length;
}

/** Waits until the task ends or `isEnough` holds, `waitMs` passes or the call is aborted. */
export async function waitFor(
  store: Store,
  taskId: string,
  waitMs: number,
  host?: Host,
  isEnough?: (record: TaskRecord) => boolean,
): Promise<TaskRecord> {
  const giveUpAt = performance.now() + waitMs;
  let toldAt = '';
  for (let polls = 1; ; polls++) {
    const record = await currentRecord(store, taskId);
    const left = giveUpAt - performance.now();
    if (record.result.status !== 'running' || left <= 0 || host?.signal.aborted) return record;
    if (isEnough?.(record)) return record;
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

async function cancelReachable(caller: Caller, taskId: string): Promise<TaskResult> {
  const record = await openTask(caller, taskId);
  if (record.result.status === 'running')
    return resultOf(caller.store, await cancelAndWait(caller.store, taskId));
  const result = resultOf(caller.store, record);
  const message = 'The task had ended already, so nothing was cancelled.';
  return withWarning(result, { code: 'already_ended', message });
}

/** Where nobody can tell whose task it is, it is stopped all the same, but nothing of it is shown. */
export async function cancelTask(caller: Caller, taskId: string): Promise<TaskResult> {
  const { store, settings } = caller;
  const unread = settings.warnings.filter(({ code }) => code === 'settings_unread');
  const result = await cancelReachable(caller, taskId).catch(async (error): Promise<TaskResult> => {
    if (!hasKind(error, 'policy_denied')) throw error;
    const { cwd, result } = store.read(taskId);
    if (result.status !== 'running' || (unread.length === 0 && isFolder(cwd))) throw error;
    return { status: (await cancelAndWait(store, taskId)).result.status, taskId };
  });
  return unread.reduce(withWarning, result);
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
    isAsking,
  );
}

/** Waits for the first of several tasks to end or to ask, and gives them all. */
export async function getFirst(
  caller: Caller,
  taskIds: string[],
  waitSeconds = 0,
): Promise<TaskRecord[]> {
  for (const taskId of taskIds) await openTask(caller, taskId);
  const found = new AbortController();
  const stopListening = whenAborted(caller.host.signal, () => found.abort());
  const waiting = { ...caller, host: { ...caller.host, signal: found.signal } };
  const all = [...new Set(taskIds)].map((taskId) =>
    getTask(waiting, taskId, waitSeconds).finally(() => found.abort()),
  );
  return Promise.all(all).finally(stopListening);
}
