import { BridgeError, type Warning } from '../../base/errors.ts';
import type { Next, SettleAction } from '../../base/next.ts';
import { removeFile } from '../../base/removal.ts';
import { choice, flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, innerPath, many, stored } from '../../base/stored.ts';
import { listSome } from '../../base/text.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { type Change, changeSchema } from '../../workspace/changes.ts';
import { findClashes, removeEmptyFolders, runSteps } from '../../workspace/transaction.ts';
import { type Isolation, isolationSchema } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';
import { type Ledger, readLedger, writeLedger } from './ledger.ts';
import type { Work } from './work.ts';

/** Written to disk before the first step, so that the next call knows of a crash. */
export interface Journal {
  action: SettleAction;
  root: string;
  steps: Change[];
  /** Folders that the steps make. */
  newFolders: string[];
  /** Every step is made, and only the clearing up is left. */
  isCarriedOut?: boolean;
  /** Only in a journal of release 0.1.0, which removed a worktree file by file. */
  isolation?: Isolation;
}

const journalSchema: Schema<Journal> = stored({
  action: choice('apply', 'discard', 'undo'),
  root: anyText,
  steps: many(changeSchema),
  newFolders: many(innerPath),
  isCarriedOut: optional(flag()),
  isolation: optional(isolationSchema),
});

/** How much of a task's work a call is about. */
export interface Extent {
  /** Files and folders, from the task's folder. Default: all. */
  paths?: string[];
  wholeThread?: boolean;
}

export interface SettleRequest extends Extent {
  store: Store;
  record: TaskRecord;
  /** The settlement that was cut short. */
  unfinished?: Journal;
}

/** What a call has to do. It is worked out from the disk each time, after a crash too. */
export interface Settlement extends Journal {
  /** Folders to remove if the steps leave them empty. */
  oldFolders: string[];
  /** The ledger of an apply. It is written first, so that undo knows of every step that may be made. */
  intent?: Ledger;
  /** The ledgers that hold once the steps are made, by the task that keeps each. */
  ledgers?: Map<string, Ledger>;
  /** The records that it settles. */
  settles: TaskRecord[];
  /** The worktree that it removes, and what of that is applied. */
  closes?: { isolation: Isolation; applied?: Work };
  /** Some of the work stays as it was. */
  isPartial?: boolean;
  /** Some of the work was not found in the folder, and could not be put there. */
  hasGaps?: boolean;
  warnings: Warning[];
  /** Takes the place of the usual advice on how to reverse it. */
  next?: Next;
}

/** The settlement that was cut short, if there is one. `holderId` is the task that keeps the work. */
export function readJournal(store: Store, holderId: string): Journal | undefined {
  return readState(store.taskFile(holderId, 'journal'), journalSchema);
}

/** `made` are the steps that an earlier run of it made before it crashed. */
export async function carryOut(
  { store, record, unfinished }: SettleRequest,
  settlement: Settlement,
  made: Change[],
): Promise<void> {
  const { action, root, steps, intent } = settlement;
  const holderId = holderOf(record);
  const file = store.taskFile(holderId, 'journal');
  const blobs = blobsOf(store, holderId);
  const clashes = await findClashes(root, steps, blobs);
  if (clashes.length > 0) {
    const message = `These files changed while the ${action} was waiting: ${listSome(clashes, 50)}.`;
    throw new BridgeError('conflict', message, 'Nothing was changed. Try again.');
  }
  const newFolders = [...settlement.newFolders, ...(unfinished?.newFolders ?? [])];
  const journal: Journal = { action, root, steps: [...made, ...steps], newFolders };
  const earlierLedger = readLedger(store, record);
  writeState(file, journal);
  try {
    if (intent) writeLedger(store, holderId, intent);
    await runSteps(root, steps, blobs, store.savedFolder(holderId, action));
  } catch (error) {
    // The steps of this run were taken back, but those of a run that crashed are still there.
    removeEmptyFolders(root, settlement.newFolders);
    if (intent) writeLedger(store, holderId, earlierLedger);
    if (unfinished) writeState(file, unfinished);
    else removeFile(file);
    throw error;
  }
  removeEmptyFolders(root, settlement.oldFolders);
  for (const [id, ledger] of settlement.ledgers ?? []) writeLedger(store, id, ledger);
  writeState(file, { ...journal, isCarriedOut: true });
}
