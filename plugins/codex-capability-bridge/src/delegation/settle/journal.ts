import { rmSync } from 'node:fs';
import { BridgeError, type Warning } from '../../base/errors.ts';
import type { SettleAction } from '../../base/next.ts';
import { choice, flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, innerPath, many, stored } from '../../base/stored.ts';
import { listSome } from '../../base/text.ts';
import { taskIdSchema } from '../../tasks/record.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { type Change, changeSchema } from '../../workspace/changes.ts';
import { findClashes, removeEmptyFolders, runSteps } from '../../workspace/transaction.ts';
import { type Isolation, isolationSchema } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';

/** Written to disk before the first step, so that a settlement can be finished after a crash. */
export interface Settlement {
  action: SettleAction;
  root: string;
  steps: Change[];
  /** Folders that the steps make, and folders to remove if the steps leave them empty. */
  newFolders: string[];
  oldFolders: string[];
  /** The records that it settles. */
  taskIds: string[];
  isolation?: Isolation;
  /** Ignored folders that were made in the worktree. They are moved to the saved copies. */
  strayFolders: string[];
  warnings: Warning[];
  /** Every step is made, and only the clearing up is left. */
  isCarriedOut?: boolean;
}

const settlementSchema: Schema<Settlement> = stored({
  action: choice('apply', 'discard', 'undo'),
  root: anyText,
  steps: many(changeSchema),
  newFolders: many(innerPath),
  oldFolders: many(innerPath),
  taskIds: many(taskIdSchema),
  isolation: optional(isolationSchema),
  strayFolders: many(innerPath),
  warnings: many(stored({ code: anyText, message: anyText })) as Schema<Warning[]>,
  isCarriedOut: optional(flag()),
});

/** The settlement that was cut short, if there is one. `holderId` is the task that keeps the work. */
export function readJournal(store: Store, holderId: string): Settlement | undefined {
  return readState(store.taskFile(holderId, 'journal'), settlementSchema);
}

export function readApplied(store: Store, holderId: string): Settlement | undefined {
  return readState(store.taskFile(holderId, 'applied'), settlementSchema);
}

export function conflict(action: SettleAction, paths: string[]): BridgeError {
  const next =
    action === 'apply'
      ? 'Nothing was changed. Set those edits aside and apply again, or merge the branch by hand and then discard the task.'
      : 'Nothing was changed. Set those edits aside, or undo the later task first, and then undo again.';
  return new BridgeError(
    'conflict',
    `These files have been edited since, and clash with the ${action}: ${listSome(paths, 50)}.`,
    next,
  );
}

export async function carryOut(
  store: Store,
  holderId: string,
  settlement: Settlement,
  isResumed: boolean,
): Promise<void> {
  const { action, root, steps } = settlement;
  const journal = store.taskFile(holderId, 'journal');
  const blobs = blobsOf(store, holderId);
  const clashes = await findClashes(root, steps, blobs);
  if (clashes.length > 0 && isResumed) {
    throw new BridgeError(
      'conflict',
      `The ${action} was cut short and is half made. These files have been edited since: ${listSome(clashes, 50)}.`,
      `Set those edits aside and ${action} again.${action === 'apply' ? ' Or "discard" takes the made half back.' : ''}`,
    );
  }
  if (clashes.length > 0) throw conflict(action, clashes);
  writeState(journal, settlement);
  try {
    await runSteps(root, steps, blobs, store.savedFolder(holderId, action));
  } catch (error) {
    // The steps of this run were taken back, but those of a run that crashed are still there.
    removeEmptyFolders(root, settlement.newFolders);
    if (!isResumed) rmSync(journal);
    throw error;
  }
  removeEmptyFolders(root, settlement.oldFolders);
  writeState(journal, { ...settlement, isCarriedOut: true });
}
