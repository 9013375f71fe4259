// Reading what is too long for a result.

import { BridgeError } from '../../base/errors.ts';
import { readText, writeAtomic } from '../../base/files.ts';
import { LIMITS } from '../../base/limits.ts';
import { advise } from '../../base/next.ts';
import { sliceWhole } from '../../base/text.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Change } from '../../workspace/changes.ts';
import { diffOf } from '../../workspace/diff.ts';
import { maskDiff, pageWarnings } from '../masks.ts';
import type { Caller } from '../request.ts';
import { readIsolatedWork } from '../run/isolated-work.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import { measureWork } from '../settle/work.ts';

async function wholeDiff(
  { store, settings }: Caller,
  { taskId, worktreeId, result }: TaskRecord,
): Promise<string> {
  const masked = async (changes: Change[], holderId: string): Promise<string> =>
    maskDiff(
      await diffOf(changes, blobsOf(store, holderId), store.taskFolder(taskId)),
      settings.redactEmails,
    );
  // What is read before an apply must be what is applied: the work of all the thread's turns.
  const work =
    worktreeId && result.status !== 'running' ? readIsolatedWork(store, worktreeId) : undefined;
  if (work && work.taskIds.length > 1)
    return masked((await measureWork(store, work)).changes, work.id);
  const cache = store.taskFile(taskId, 'diff');
  const cached = readText(cache);
  if (cached !== undefined) return cached;
  const measured = loadChanges(store, taskId);
  if (!measured) {
    const next =
      result.status === 'running'
        ? advise`Wait for it to end, with ${{ action: 'wait', taskId }}.`
        : 'Look at the folder with "git diff".';
    throw new BridgeError(
      'not_found',
      `Task ${taskId} is ${result.status}, and its changes have not been measured.`,
      next,
    );
  }
  const diff = await masked(measured.changes, taskId);
  writeAtomic(cache, diff);
  return diff;
}

/** One page of a task's whole answer or diff. Both were masked whole, so no page shows half a secret. */
export async function pageOf(
  caller: Caller,
  record: TaskRecord,
  detail: 'answer' | 'diff',
  offset: number,
): Promise<object> {
  const whole =
    detail === 'diff'
      ? await wholeDiff(caller, record)
      : (caller.store.readAnswer(record.taskId) ?? '');
  const start = sliceWhole(whole, 0, offset).length;
  let page = sliceWhole(whole, start, start + LIMITS.answerChars);
  // Control characters take six times their length in JSON.
  while (JSON.stringify(page).length > LIMITS.resultChars - 1000)
    page = sliceWhole(page, 0, page.length >> 1);
  const end = start + page.length;
  const { taskId, status } = record.result;
  return {
    status,
    taskId,
    [detail]: page,
    offset: start,
    nextOffset: end < whole.length ? end : undefined,
    totalCharacters: whole.length,
    warnings: pageWarnings(detail, whole, record.result),
  };
}
