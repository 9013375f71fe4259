import { invalid } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { invert, stepsMade } from '../../workspace/transaction.ts';
import { blobsOf } from '../run/task-changes.ts';
import type { Settlement, SettleRequest } from './journal.ts';
import { readLedger, withUndone } from './ledger.ts';
import { turnsOf } from './turns.ts';
import { isOpen, isolationOf } from './work.ts';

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
  store,
  record,
  unfinished,
}: SettleRequest): Promise<Settlement> {
  const holderId = holderOf(record);
  const hasWorktree = isOpen(store, record);
  if (!hasWorktree && !unfinished && record.result.settled !== 'discarded')
    throw nothingToDiscard(record);
  const isolation = await isolationOf(store, holderId, record.cwd);
  const root = unfinished?.root ?? isolation.source;
  const journalled = unfinished?.steps ?? [];
  const applied = unfinished?.action === 'apply' ? journalled : journalled.map(invert);
  const made = await stepsMade(root, applied, blobsOf(store, holderId));
  const ledger = readLedger(store, record);
  const givenUp = applied.map(({ path }) => path);
  return {
    action: 'discard',
    root,
    steps: made.map(invert),
    newFolders: [],
    oldFolders: unfinished?.newFolders ?? [],
    ledgers: ledger && new Map([[holderId, withUndone(ledger, givenUp)]]),
    settles: record.worktreeId ? turnsOf(store, record) : [],
    closes: hasWorktree ? { isolation } : undefined,
    warnings: [],
  };
}
