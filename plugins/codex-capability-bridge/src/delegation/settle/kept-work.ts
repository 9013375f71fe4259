// A task's work for as long as its record is kept, with a worktree or without.

import { join } from 'node:path';
import { isInside, relativePath } from '../../base/paths.ts';
import type { Schema } from '../../base/schema.ts';
import { anyText, innerPath, many, stored } from '../../base/stored.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { sameState } from '../../workspace/blobs.ts';
import { type Change, changeSchema } from '../../workspace/changes.ts';
import { foldersAbove } from '../../workspace/tree.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import { readLedger } from './ledger.ts';
import { turnsOf } from './turns.ts';
import { isOpen, isolationOf, isVacated, outOfWorktree, readWorktree, type Work } from './work.ts';

const workSchema: Schema<Work> = stored({
  root: anyText,
  changes: many(changeSchema),
  oldFolders: many(innerPath),
});

export function keepWork(store: Store, holderId: string, work: Work): void {
  writeState(store.taskFile(holderId, 'work'), work);
}

export function workFrom(root: string, changes: Change[]): Work {
  const removed = changes.filter(({ after }) => !after);
  const oldFolders = new Set(removed.flatMap(({ path }) => foldersAbove(path)));
  return { root, changes, oldFolders: [...oldFolders] };
}

/** What a turn was measured to have changed at `root`, but for its violations. */
function grantedChanges(store: Store, turn: TaskRecord, root: string): Change[] {
  const violations = new Set(turn.result.violations?.map(({ path }) => join(turn.cwd, path)));
  const changes = loadChanges(store, turn.taskId)?.changes ?? [];
  return changes.filter(({ path }) => !violations.has(join(root, path)));
}

/** The sum of what the turns in a worktree changed. It lacks only edits by hand. */
export async function workOfTurns(store: Store, record: TaskRecord): Promise<Work> {
  const isolation = await isolationOf(store, holderOf(record), record.cwd);
  const { id, source, root } = isolation;
  const blobs = blobsOf(store, id);
  const sum = new Map<string, Change>();
  for (const turn of turnsOf(store, record)) {
    const reach = loadChanges(store, turn.taskId)?.root;
    const from =
      reach && isInside(root, reach) ? join(source, relativePath(root, reach)) : turn.cwd;
    const own = blobsOf(store, turn.taskId);
    for (const change of grantedChanges(store, turn, from)) {
      const path = relativePath(source, join(from, change.path));
      const { before } = sum.get(path) ?? change;
      for (const state of [before, change.after]) blobs.adopt(state, own);
      sum.set(path, { path, before, after: change.after });
    }
  }
  const changes = [...sum.values()].filter(({ before, after }) => !sameState(before, after));
  return workFrom(
    source,
    changes.map((change) => outOfWorktree(isolation, blobs, change)),
  );
}

/** Release 0.1.0 kept only the steps of an apply, and nothing of a discard. */
export async function keptWork(store: Store, record: TaskRecord): Promise<Work> {
  const kept = readState(store.taskFile(holderOf(record), 'work'), workSchema);
  if (kept) return kept;
  const isReleased = !isOpen(store, record) && !store.has(holderOf(record), 'work');
  const ledger = isReleased ? readLedger(store, record) : undefined;
  return ledger ? workFrom(ledger.root, ledger.steps) : workOfTurns(store, record);
}

/** What `apply` would bring in now. */
export async function workOf(store: Store, record: TaskRecord): Promise<Work> {
  const { worktreeId, taskId, cwd } = record;
  if (!worktreeId) {
    const root = loadChanges(store, taskId)?.root ?? cwd;
    const changes = grantedChanges(store, record, root);
    return workFrom(
      root,
      changes.filter(({ wasMovedIn, isMixed }) => !wasMovedIn && !isMixed),
    );
  }
  if (!isOpen(store, record) || isVacated(store, worktreeId)) return keptWork(store, record);
  return (await readWorktree(store, worktreeId)).work;
}
