import { invalid } from '../base/errors.ts';
import { advise, settling } from '../base/next.ts';
import { stepsMade } from '../checkout/transaction.ts';
import { invert, pathsOf } from '../patch/patch.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { type Settlement, type SettleRequest, withoutEffect } from './journal.ts';
import { withUndone } from './ledger.ts';

function nothingToDiscard({ taskId, result }: TaskRecord): Error {
  const undo = advise`Take it back with ${settling(taskId, 'undo')}.`;
  if (!result.settled)
    return invalid(`Task ${taskId} has no worktree: it worked in place, or never began.`, undo);
  const redo = advise`There is nothing left to drop. ${settling(taskId, 'apply')} brings it back.`;
  return invalid(
    `Task ${taskId} has been ${result.settled}.`,
    result.settled === 'applied' ? undo : redo,
  );
}

/** It first takes back what an apply had made before it was cut short. */
export async function prepareDiscard({
  work,
  record,
  unfinished,
}: SettleRequest): Promise<Settlement> {
  const { root, hasWorktree, landed } = work;
  if (!hasWorktree && !unfinished && record.result.settled !== 'discarded') {
    if (work.isIsolated || !record.thread.staysIsolated) throw nothingToDiscard(record);
    return withoutEffect(
      'discard',
      root,
      [],
      'There is nothing to discard: the task changed no file, and its worktree is gone.',
    );
  }
  const journalled = unfinished?.steps ?? [];
  const applied = unfinished?.action === 'apply' ? journalled : invert(journalled);
  return {
    action: 'discard',
    root,
    steps: invert(await stepsMade(root, applied, work.blobs)),
    newFolders: [],
    oldFolders: unfinished?.newFolders ?? [],
    ledgers: landed && new Map([[work, withUndone(landed, pathsOf(applied))]]),
    settles: work.isIsolated ? work.turns : [],
    closes: hasWorktree ? {} : undefined,
    warnings: [],
  };
}
