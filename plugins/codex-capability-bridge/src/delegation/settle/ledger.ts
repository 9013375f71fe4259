// What a task's work has done to the user's folder. It is a guide: each use checks it against the disk.

import { removeFile } from '../../base/removal.ts';
import { optional } from '../../base/schema.ts';
import { anyText, innerPath, many, stored } from '../../base/stored.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { sameState } from '../../workspace/blobs.ts';
import { type Change, changeSchema } from '../../workspace/changes.ts';
import { loadChanges } from '../run/task-changes.ts';

export interface Ledger {
  root: string;
  /** One for each path: what the user had there, and what took its place. */
  steps: Change[];
  newFolders: string[];
  /** The paths of the steps that were taken back. */
  undone: string[];
}

const ledgerSchema = stored({
  root: anyText,
  steps: many(changeSchema),
  newFolders: many(innerPath),
  undone: optional(many(innerPath)),
});

/** For work that was settled with no note of single paths, as release 0.1.0 did. */
export function wholeLedger(
  { result }: TaskRecord,
  { root, steps, newFolders }: Omit<Ledger, 'undone'>,
): Ledger {
  const undone = result.settled === 'undone' ? steps.map(({ path }) => path) : [];
  return { root, steps, newFolders, undone };
}

/** Undefined for isolated work that was never applied, and for work that was not measured. */
export function readLedger(store: Store, record: TaskRecord): Ledger | undefined {
  const kept = readState(store.taskFile(holderOf(record), 'applied'), ledgerSchema);
  if (kept) return kept.undone ? { ...kept, undone: kept.undone } : wholeLedger(record, kept);
  const made = record.worktreeId ? undefined : loadChanges(store, record.taskId);
  if (!made) return undefined;
  const { root = record.cwd, changes: steps, newFolders } = made;
  return wholeLedger(record, { root, steps, newFolders });
}

export function writeLedger(store: Store, holderId: string, ledger: Ledger | undefined): void {
  const file = store.taskFile(holderId, 'applied');
  if (ledger) writeState(file, ledger);
  else removeFile(file);
}

/** The steps that have not been taken back. */
export function standingSteps(ledger: Ledger | undefined): Change[] {
  const undone = new Set(ledger?.undone);
  return ledger?.steps.filter(({ path }) => !undone.has(path)) ?? [];
}

export function withUndone(ledger: Ledger, paths: string[]): Ledger {
  return { ...ledger, undone: [...new Set([...ledger.undone, ...paths])] };
}

/** `earlier`, with an apply added. Undo still goes back to what the user had before the first one. */
export function withApplied(
  earlier: Ledger | undefined,
  { root, steps, newFolders }: Omit<Ledger, 'undone'>,
): Ledger {
  const byPath = new Map(earlier?.steps.map((step) => [step.path, step]));
  const undone = new Set(earlier?.undone);
  for (const step of steps) {
    const first = byPath.get(step.path);
    const buildsOnIt = first && !undone.has(step.path) && sameState(first.after, step.before);
    byPath.set(step.path, buildsOnIt ? { ...step, before: first.before } : step);
    undone.delete(step.path);
  }
  return {
    root,
    steps: [...byPath.values()],
    newFolders: [...new Set([...(earlier?.newFolders ?? []), ...newFolders])],
    undone: [...undone],
  };
}
