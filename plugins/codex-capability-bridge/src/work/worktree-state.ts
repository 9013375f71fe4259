import { existsSync } from 'node:fs';
import { outermost, type WritablePath, writablePathSchema } from '../access/access.ts';
import { type DenyRule, denyRuleSchema } from '../access/denials/rules.ts';
import { BridgeError, unlessThrows, type Warning } from '../base/errors.ts';
import { linkStats, stampOf } from '../base/files.ts';
import { advise, settling } from '../base/next.ts';
import { removeFile } from '../base/removal.ts';
import { choice, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored, texts } from '../base/stored.ts';
import { trace } from '../base/trace.ts';
import { type Baseline, baselineSchema } from '../checkout/baseline-shape.ts';
import { BRANCH_FOLDER, removeWorktree } from '../checkout/branch.ts';
import { PACKAGE_FORMS, type PackageForm } from '../checkout/dependencies.ts';
import { taskIdSchema } from '../tasks/record.ts';
import { readState, type Store, writeState } from '../tasks/store.ts';
import { vacate } from '../tasks/vacancies.ts';
import { frameOfWorktree, type Isolation, offerSpare, turnIntoSpare } from './spares.ts';

export type { Isolation };

/** What is stored beside a worktree until it is settled. */
export interface IsolatedWork extends Isolation {
  taskIds: string[];
  /** All that its tasks were granted. Nothing else is applied. */
  granted: WritablePath[];
  /** The folders of installed packages. They are never measured or applied. */
  linked: string[];
  packageForm?: PackageForm;
  /** What its tasks had as scratch, by paths from the top. */
  scratch?: string[];
  /** The user's files that differed from the last commit, by paths from the top. */
  uncommitted?: string[];
  /** The user's denied paths that stayed behind, from the top. A file of such a name is never applied. */
  withheld?: string[];
  /** The user's ignored paths that were too large to come along, from the top. */
  missing?: string[];
  /** The files that `setup` made, from the top. The user has none of them, so an edit to one adds it. */
  madeBySetup?: string[];
  /** What these deny editing is not applied either. */
  rules?: DenyRule[];
  /** Absent while the worktree is only half made. */
  baseline?: Baseline;
}

const isolationShape = { id: taskIdSchema, source: anyText, root: anyText, branch: anyText };

export const isolationSchema: Schema<Isolation> = stored(isolationShape);

const workSchema: Schema<IsolatedWork> = stored({
  ...isolationShape,
  taskIds: many(taskIdSchema),
  granted: many(writablePathSchema),
  linked: texts,
  packageForm: optional(choice(...PACKAGE_FORMS)),
  scratch: optional(many(innerPath)),
  uncommitted: optional(many(innerPath)),
  withheld: optional(many(innerPath)),
  missing: optional(many(innerPath)),
  madeBySetup: optional(many(innerPath)),
  rules: optional(many(denyRuleSchema)),
  baseline: optional(baselineSchema),
});

export function isolationAt(store: Store, id: string, source: string): Isolation {
  return { id, source, root: store.worktreeRoot(id), branch: `${BRANCH_FOLDER}/${id}` };
}

/** It has an entry for each file of the project, and one call reads it many times. */
let lastRead: { stamp: string; work: WeakRef<IsolatedWork> } | undefined;

function stampOfState(file: string): string {
  const stats = linkStats(file);
  return stats ? `${file} ${stampOf(stats)}` : '';
}

/** A damaged file throws, since a worktree that passed for settled would be removed or bypassed. */
export function readIsolatedWork(store: Store, id: string): IsolatedWork | undefined {
  const file = store.worktreeFile(id, 'state');
  const stamp = stampOfState(file);
  const work = (lastRead?.stamp === stamp && lastRead.work.deref()) || readState(file, workSchema);
  if (work) lastRead = { stamp, work: new WeakRef(work) };
  if (work || !existsSync(file)) return work;
  throw new BridgeError(
    'not_found',
    `What the bridge noted of the worktree is damaged: ${file}`,
    advise`${settling(id, 'discard')} saves all that it holds. Then ${settling(id, 'apply')} brings in what its turns wrote.`,
  );
}

export function addToIsolatedWork(store: Store, work: IsolatedWork, granted: WritablePath[]): void {
  const file = store.worktreeFile(work.id, 'state');
  const added = { ...work, granted: outermost([...work.granted, ...granted]) };
  writeState(file, added);
  lastRead = { stamp: stampOfState(file), work: new WeakRef(added) };
}

/** It can be repeated. What a later worktree can use is kept as a spare. */
export async function removeIsolation(store: Store, { id, source }: Isolation): Promise<Warning[]> {
  const isolation = isolationAt(store, id, source);
  const frame = frameOfWorktree(store, id);
  const work = unlessThrows(() => readIsolatedWork(store, id));
  const isSpare =
    !!frame && !!work && (await turnIntoSpare(store, work).catch((error) => trace('spare', error)));
  const warnings = await removeWorktree(isolation);
  if (frame) await vacate(store, frame, id);
  if (isSpare) {
    removeFile(store.worktreeFile(id, 'state'));
    removeFile(store.worktreeFile(id, 'tree'));
    await offerSpare(store, isolation, frame).catch((error) => trace('spare', error));
  }
  await vacate(store, store.worktreeFolder(id), id);
  return warnings;
}
