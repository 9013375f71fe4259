import { join } from 'node:path';
import { BridgeError, type Warning } from '../base/errors.ts';
import type { Next, SettleAction } from '../base/next.ts';
import { removeFile } from '../base/removal.ts';
import { choice, flag, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored } from '../base/stored.ts';
import { listSome } from '../base/text.ts';
import { moveToSaved } from '../checkout/copies.ts';
import {
  changeFolders,
  findClashes,
  removeEmptyFolders,
  runSteps,
} from '../checkout/transaction.ts';
import { type FolderChange, type Patch, patchSchema } from '../patch/patch.ts';
import { migrateJournal } from '../tasks/migrate.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { readState, type Store, writeState } from '../tasks/store.ts';
import type { Ledger } from './ledger.ts';
import type { Work } from './work.ts';

/** Written to disk before the first step, so that the next call knows of a crash. */
export interface Journal {
  action: SettleAction;
  root: string;
  steps: Patch;
  /** Folders that the steps make. */
  newFolders: string[];
  /** Every step is made, and only the clearing up is left. */
  isCarriedOut?: boolean;
  /** The worktree may have been half removed, so what it lacks is no work. */
  isWorktreeTorn?: boolean;
}

const journalSchema: Schema<Journal> = stored({
  action: choice('apply', 'discard', 'undo'),
  root: anyText,
  steps: patchSchema,
  newFolders: many(innerPath),
  isCarriedOut: optional(flag()),
  isWorktreeTorn: optional(flag()),
});

/** How much of a task's work a call is about. */
export interface Extent {
  /** Files and folders, from the task's folder. Default: all. */
  paths?: string[];
  wholeThread?: boolean;
  /** The version of the work on which its checks have just passed again. */
  checkedVersion?: string;
}

export interface SettleRequest extends Extent {
  store: Store;
  record: TaskRecord;
  work: Work;
  /** The settlement that was cut short. */
  unfinished?: Journal;
}

/** What a call has to do. It is worked out from the disk each time, after a crash too. */
export interface Settlement extends Journal {
  /** Folders to remove if the steps leave them empty. */
  oldFolders: string[];
  /** Empty folders and the modes of folders, which no step holds. */
  folders?: FolderChange[];
  /** Folders that are moved to the saved copies. */
  removedFolders?: string[];
  /** Files with someone else's edits, which it leaves out. */
  leftOut?: string[];
  /** The ledger of an apply. It is written first, so that undo knows of every step that may be made. */
  intent?: Ledger;
  /** The ledgers that hold once the steps are made. */
  ledgers?: Map<Work, Ledger>;
  /** The records that it settles. */
  settles: TaskRecord[];
  /** It removes the worktree, of which this much is applied. */
  closes?: { applied?: Patch };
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
  return readState(store.taskFile(holderId, 'journal'), journalSchema, migrateJournal);
}

/** The steps in a folder need it to be writable. */
function openingOf({ path, before, after }: FolderChange): FolderChange[] {
  if (before === null || (before & 0o700) === 0o700) return [];
  return [{ path, before, after: (after ?? before) | 0o700 }];
}

/** `made` are the steps that an earlier run of it made before it crashed. */
export async function carryOut(
  { store, work, unfinished }: SettleRequest,
  settlement: Settlement,
  made: Patch,
): Promise<void> {
  const { action, root, steps, intent, folders = [] } = settlement;
  const { id, blobs } = work;
  const file = store.taskFile(id, 'journal');
  const clashes = await findClashes(root, steps, blobs);
  if (clashes.length > 0) {
    const message = `These files changed while the ${action} was waiting: ${listSome(clashes, 50)}.`;
    throw new BridgeError('conflict', message, 'Nothing was changed. Try again.');
  }
  const newFolders = [...settlement.newFolders, ...(unfinished?.newFolders ?? [])];
  const journal: Journal = { action, root, steps: [...made, ...steps], newFolders };
  const earlierLedger = work.landed;
  writeState(file, journal);
  try {
    if (intent) work.noteLanded(intent);
    changeFolders(root, folders.flatMap(openingOf));
    await runSteps(root, steps, blobs, store.savedFolder(id, action));
  } catch (error) {
    // The steps of this run were taken back, but those of a run that crashed are still there.
    removeEmptyFolders(root, settlement.newFolders);
    if (intent) work.noteLanded(earlierLedger);
    if (unfinished) writeState(file, unfinished);
    else removeFile(file);
    throw error;
  }
  for (const path of settlement.removedFolders ?? [])
    await moveToSaved(store.savedFolder(id, action), path, join(root, path));
  removeEmptyFolders(root, settlement.oldFolders);
  changeFolders(root, folders);
  for (const [each, ledger] of settlement.ledgers ?? []) each.noteLanded(ledger);
  writeState(file, { ...journal, isCarriedOut: true });
}

/** A settlement that writes and records nothing. `next` says why. */
export function withoutEffect(
  action: SettleAction,
  root: string,
  warnings: Warning[],
  next: Next,
): Settlement {
  const nothing = { steps: [], newFolders: [], oldFolders: [], settles: [] };
  return { ...nothing, action, root, isPartial: true, warnings, next };
}
