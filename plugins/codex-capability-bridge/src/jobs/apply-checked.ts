// Applies one task's work. Where it was edited by hand, its checks run again first.

import { BridgeError, toBridgeError } from '../base/errors.ts';
import { advise, inTurn, settlingOnly } from '../base/next.ts';
import { listSome } from '../base/text.ts';
import type { Caller } from '../kinds/request.ts';
import type { TaskResult } from '../tasks/result.ts';
import { EditedSinceChecks } from '../work/hand-edits.ts';
import type { Extent } from '../work/journal.ts';
import { settleAny } from './settle/group.ts';
import { dropSum, removeSum, runSum } from './sum.ts';

async function checkAndApply(
  caller: Caller,
  taskId: string,
  { work, version, paths }: EditedSinceChecks,
): Promise<TaskResult> {
  const { store } = caller;
  const asItIs = settlingOnly(taskId, 'apply', ['.']);
  const why = advise`Nothing was applied: ${listSome(paths)} changed in the worktree after the checks had passed, so they must pass again. To land the work unchecked, use ${asItIs}.`;
  const sum = await runSum(caller, [work]).catch((error) => {
    const { kind, message, next } = toBridgeError(error);
    throw new BridgeError(kind, message, inTurn(next, why));
  });
  if (sum.status !== 'completed') return dropSum(store, sum, why);
  await removeSum(store, sum.taskId as string);
  const applied = await settleAny(caller, taskId, 'apply', { checkedVersion: version });
  return {
    ...applied,
    checks: sum.checks,
    warnings: [...(sum.warnings ?? []), ...(applied.warnings ?? [])],
  };
}

export async function applyChecked(
  caller: Caller,
  taskId: string,
  extent: Extent,
): Promise<TaskResult> {
  try {
    return await settleAny(caller, taskId, 'apply', extent);
  } catch (error) {
    if (!(error instanceof EditedSinceChecks)) throw error;
    return checkAndApply(caller, taskId, error);
  }
}
