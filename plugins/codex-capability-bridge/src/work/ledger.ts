// What a task's work has done to the user's folder. It is a guide: each use checks it against the disk.

import type { Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored } from '../base/stored.ts';
import { type Patch, patchSchema, sameState, without } from '../patch/patch.ts';

export interface Ledger {
  root: string;
  /** One for each path: what the user had there, and what took its place. */
  steps: Patch;
  newFolders: string[];
  /** The paths of the steps that were taken back. */
  undone: string[];
}

export const ledgerSchema: Schema<Ledger> = stored({
  root: anyText,
  steps: patchSchema,
  newFolders: many(innerPath),
  undone: many(innerPath),
});

/** The steps that have not been taken back. */
export function standingSteps(ledger: Ledger | undefined): Patch {
  return ledger ? without(ledger.steps, ledger.undone) : [];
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
