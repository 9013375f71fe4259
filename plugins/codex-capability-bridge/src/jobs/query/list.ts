import { type Warning, warningIf } from '../../base/errors.ts';
import { paced } from '../../base/pace.ts';
import { listSome } from '../../base/text.ts';
import type { Caller } from '../../kinds/request.ts';
import { isGroup } from '../../tasks/group.ts';
import { newestFirst, type TaskRecord } from '../../tasks/record.ts';
import { byPicture, type TaskResult } from '../../tasks/result.ts';
import { currentRecord } from '../current-record.ts';
import { isAbandoned } from '../run/recovery.ts';
import { findMove, followMove, isInPlace } from './moved.ts';

export type TaskSummary = Pick<TaskRecord, 'taskId' | 'title' | 'createdAt' | 'cwd'> &
  Pick<
    TaskResult,
    | 'status'
    | 'agent'
    | 'threadId'
    | 'branch'
    | 'settled'
    | 'lastActivity'
    | 'label'
    | 'diffStat'
    | 'questions'
    | 'raceId'
    | 'winner'
    | 'review'
    | 'from'
    | 'partlyApplied'
  > & {
    /** Absent where no check ran. */
    checksPassed?: boolean;
    /** Its work is isolated, and waits to be applied or discarded. */
    awaitsApply?: true;
    /** How many pictures it made, if any. */
    pictures?: number;
  };

export function summaryOf({
  taskId,
  title,
  createdAt,
  cwd,
  worktreeId,
  result,
}: TaskRecord): TaskSummary {
  const { status, agent, label, threadId, branch, settled, lastActivity, diffStat, checks } =
    result;
  const isRunning = status === 'running';
  const hasOpenWork = !isRunning && worktreeId && !settled && result.changedFiles?.length;
  return {
    taskId,
    status,
    agent,
    label,
    title,
    createdAt,
    cwd,
    threadId,
    branch,
    settled,
    lastActivity,
    diffStat,
    raceId: result.raceId,
    winner: result.winner,
    review: result.review,
    from: result.from,
    partlyApplied: result.partlyApplied,
    checksPassed: checks?.every(({ passed }) => passed && result.passedWithOriginals !== false),
    awaitsApply: hasOpenWork ? true : undefined,
    pictures: byPicture(result.artifacts ?? []).length || undefined,
    questions: isRunning && result.questions?.length ? result.questions : undefined,
  };
}

/** This project's tasks, newest first. */
export async function listTasks(
  caller: Caller,
): Promise<{ tasks: TaskSummary[]; warnings: Warning[] }> {
  const { store, roots } = caller;
  const tasks: TaskSummary[] = [];
  const damaged: string[] = [];
  const isOurs = new Map<string, boolean>();
  const inPlace = new Map<string, boolean>();
  for await (const taskId of paced(store.ids())) {
    const found = store.tryRead(taskId);
    if (!found && store.has(taskId, 'record')) damaged.push(taskId);
    if (!found || found.result.partOf) continue;
    const folder = `${found.folderId}:${found.cwd}`;
    if (!inPlace.has(folder)) inPlace.set(folder, isInPlace(found));
    const move = !inPlace.get(folder) && (await findMove(caller, found));
    const stored = move ? await followMove(store, found, move) : found;
    const { cwd } = stored;
    if (!isOurs.has(cwd)) isOurs.set(cwd, await roots.isInProject(cwd));
    if (!isOurs.get(cwd)) continue;
    const current =
      isAbandoned(store, stored) || isGroup(stored.result)
        ? await currentRecord(store, taskId).catch(() => stored)
        : stored;
    tasks.push(summaryOf(current));
  }
  tasks.sort(newestFirst);
  const message = `These records cannot be read: ${listSome(damaged)}.`;
  return { tasks, warnings: warningIf(damaged.length > 0, 'damaged_record', message) };
}
