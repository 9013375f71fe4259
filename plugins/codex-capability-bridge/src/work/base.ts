// The work of other tasks on which a work stands. It is kept as it was taken, with its bytes, so that
// nothing which happens to those tasks later can change what this one lands.

import { join } from 'node:path';
import { type Access, mayWrite } from '../access/access.ts';
import { BridgeError } from '../base/errors.ts';
import { flag, type Infer, number, optional } from '../base/schema.ts';
import { anyText, innerPath, many, pair, stored } from '../base/stored.ts';
import { patchSchema } from '../patch/patch.ts';
import { taskIdSchema } from '../tasks/record.ts';
import { readState, type Store, writeState } from '../tasks/store.ts';

const layerSchema = stored({
  /** Of the work that it was taken from. */
  id: taskIdSchema,
  takenAt: number(),
  changes: patchSchema,
  /** Whether it completed, so that its tests are those that later work is held to. */
  isAccepted: flag(),
  /** Whether checks, or the caller, have accepted its changes to tests. */
  isProven: flag(),
});

const baseSchema = stored({
  /** Lowest first, with those on which they stand themselves. */
  layers: many(layerSchema),
  /** What they have changed in the new worktree. */
  laid: patchSchema,
  /** The files that were laid with conflict markers, each with its own number of lines that look like a divider. */
  marked: many(pair(innerPath, number())),
  /** The commit on which they were laid, where the user's uncommitted files stayed out. */
  head: optional(anyText),
});

const carriersSchema = stored({ carriers: many(stored({ by: taskIdSchema, layer: layerSchema })) });

export type Layer = Infer<typeof layerSchema>;
export type Base = Infer<typeof baseSchema>;
/** A work that has taken a layer of this one into the user's folder, or has set out to. */
export type Carrier = Infer<typeof carriersSchema>['carriers'][number];

/** A damaged file throws, since the work would else land without what it needs. */
export function readBase(store: Store, id: string): Base | undefined {
  const file = store.taskFile(id, 'base');
  const base = readState(file, baseSchema);
  if (base || !store.has(id, 'base')) return base;
  throw new BridgeError(
    'not_found',
    `What task ${id} stands on is damaged: ${file}`,
    'Apply the tasks in its "from", remove that file, and try again.',
  );
}

export function writeBase(store: Store, id: string, base: Base): void {
  writeState(store.taskFile(id, 'base'), base);
}

export function carriersOf(store: Store, id: string): Carrier[] {
  return readState(store.taskFile(id, 'carriers'), carriersSchema)?.carriers ?? [];
}

export function addCarrier(store: Store, carrier: Carrier): void {
  const { id, takenAt } = carrier.layer;
  if (!store.has(id, 'record')) return;
  const others = carriersOf(store, id).filter(
    ({ by, layer }) => by !== carrier.by || layer.takenAt !== takenAt,
  );
  writeState(store.taskFile(id, 'carriers'), { carriers: [...others, carrier] });
}

/** The files with markers join the grant. */
export function withConflictsGranted(access: Access, root: string, { marked }: Base): Access {
  const files = marked.map(([path]) => join(root, path)).filter((path) => !mayWrite(access, path));
  return {
    ...access,
    writable: [...access.writable, ...files.map((path) => ({ path, isFile: true }))],
  };
}
