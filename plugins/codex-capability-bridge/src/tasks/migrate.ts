// All that the bridge knows of format 1, which releases 0.1.0 and 0.2.0 wrote. A file is brought up
// to date as it is read, and stored anew only when something else changes it. So there is no moment
// at which a kill or a full disk could leave a home half migrated.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, isObject, type JsonObject, listOf } from '../base/schema.ts';

export const FORMAT = 2;

/** What is particular to one sort of file. */
export type Migration = (old: JsonObject) => JsonObject;

function withReasons(changes: unknown): JsonObject[] {
  return listOf(changes).map((change) => {
    const { isMixed, wasMovedIn, ...rest } = fieldsOf(change);
    if (isMixed) return { ...rest, reason: 'mixed' };
    return wasMovedIn ? { ...rest, reason: 'moved in' } : rest;
  });
}

/** `stored` in today's format. Undefined where it is in none that this release knows. */
export function upToDate(stored: unknown, migration?: Migration): JsonObject | undefined {
  if (!isObject(stored)) return undefined;
  if (stored.format === FORMAT) return stored;
  if (stored.format !== 1) return undefined;
  const state: JsonObject = { ...stored, format: FORMAT };
  for (const key of ['changes', 'steps'])
    if (Array.isArray(state[key])) state[key] = withReasons(state[key]);
  return migration ? migration(state) : state;
}

/** Turns had no numbers. Release 0.1.0 stored `next` in words, and ended it with a sentence that is now added on reading. */
export const migrateRecord: Migration = (old) => {
  const { next, ...result } = fieldsOf(old.result);
  const inWords = typeof next === 'string' && next.replace(/ ?The work is isolated in .*/s, '');
  // Only its result says which checks a thread had.
  const ran = listOf(result.checks).map(fieldsOf);
  const checks = ran.flatMap(({ id, command }) => (id ? [] : [command]));
  const thread = { ...fieldsOf(old.thread), checks, checkIds: ran.flatMap(({ id }) => id ?? []) };
  return { ...old, turn: 0, next: inWords || old.next, result, thread };
};

interface OldTask {
  cwd: string;
  worktreeId?: string;
  result: { settled?: string; violations?: { path: string }[] };
}

/** Paths started at the task's folder. With a wider grant they started at `root`, which might lie in the worktree. Ignored folders were not compared. */
export function migrateChanges(
  { cwd, worktreeId, result }: OldTask,
  usersRoot: () => string,
): Migration {
  return (old) => {
    const reach = typeof old.root === 'string' ? old.root : undefined;
    const root = reach && worktreeId ? usersRoot() : (reach ?? cwd);
    const violations = new Set(result.violations?.map(({ path }) => join(cwd, path)));
    const withViolation = (change: JsonObject): JsonObject =>
      violations.has(join(root, String(change.path))) ? { reason: 'violation', ...change } : change;
    const changes = Array.isArray(old.changes) ? old.changes.map(withViolation) : undefined;
    const folders = listOf(old.newFolders).map((path) => ({ path, before: null, after: 0o755 }));
    const touched = listOf(old.blindSpots).filter(
      (folder) => !listOf(old.untouched).includes(folder),
    );
    const unmeasured = [...listOf(old.newUnsearched), ...touched];
    return { ...old, root, changes, folders, unmeasured, isBeyondCwd: !!reach };
  };
}

/** Release 0.1.0 undid all of a task or nothing, and noted no paths. */
export function migrateLedger({ result }: OldTask): Migration {
  return (old) => {
    const all = listOf(old.steps).map((step) => fieldsOf(step).path);
    return { undone: result.settled === 'undone' ? all : [], ...old };
  };
}

/** Release 0.1.0 named the worktree, and removed it file by file once the steps were made. */
export const migrateJournal: Migration = ({ isolation, ...old }) => ({
  ...old,
  isWorktreeTorn: !!isolation && !!old.isCarriedOut,
});

/** Each follow-up in a worktree kept its own bytes. */
export function formerBlobFolders(taskFolders: string[]): string[] {
  return taskFolders.map((folder) => join(folder, 'blobs')).filter(existsSync);
}

/** Release 0.1.0 kept no record of a thread, but only this file with the id of its latest task. */
export function formerThreadFile(threadFile: string): string {
  return threadFile.replace(/\.json$/, '');
}
