// What a task's work has done to the user's folder. It is a guide: each use checks it against the disk.

import { optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored } from '../base/stored.ts';
import { type Patch, patchSchema, sameState, without } from '../patch/patch.ts';

export interface Ledger {
  root: string;
  /** One for each path: what the user had there, and what took its place. */
  steps: Patch;
  newFolders: string[];
  /** The paths of the steps that were taken back. */
  undone: string[];
  /** Those of them whose result a later apply found in place. It is the user's own by then. */
  ceded?: string[];
}

export const ledgerSchema: Schema<Ledger> = stored({
  root: anyText,
  steps: patchSchema,
  newFolders: many(innerPath),
  undone: many(innerPath),
  ceded: optional(many(innerPath)),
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
  isChosen: (path: string) => boolean,
): Ledger {
  const byPath = new Map(earlier?.steps.map((step) => [step.path, step]));
  const undone = new Set(earlier?.undone);
  const wasCeded = new Set(earlier?.ceded);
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
    ceded: [...undone].filter((path) => isChosen(path) || wasCeded.has(path)),
  };
}
