// Finds the tasks of a project that was renamed or moved, and brings their records along.

import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { folderIdOf, isFolder, readText, writeAtomic } from '../../base/files.ts';
import { ancestors, isInside, relocated } from '../../base/paths.ts';
import { parseOrUndefined } from '../../base/schema.ts';
import { Tree } from '../../base/tree.ts';
import { registrationOf } from '../../checkout/branch.ts';
import { Repository } from '../../git/repository.ts';
import type { Caller } from '../../kinds/request.ts';
import { NO_COPIES } from '../../patch/blobs.ts';
import { sameBytes } from '../../patch/patch.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import { Work } from '../../work/work.ts';

interface Move {
  from: string;
  to: string;
}

/** The folders in `project` whose path ends as `old` does, deepest first. */
function candidatesFor(old: string, project: string): string[] {
  const tails = ancestors(old).map((folder) => relative(folder, old));
  return tails
    .map((tail) => join(project, tail))
    .filter(isFolder)
    .reverse();
}

/** The outermost folder that went with the task's. */
function widen({ from, to }: Move): Move {
  const movedToo = basename(from) === basename(to) && !isFolder(dirname(from));
  return movedToo ? widen({ from: dirname(from), to: dirname(to) }) : { from, to };
}

function along({ from, to }: Move, path: string): string {
  return isAbsolute(path) ? relocated(path, from, to) : path;
}

/** A copy to another disk has new inodes, and a record may have none, so the work is the proof. */
async function holdsWork(store: Store, record: TaskRecord, cwd: string): Promise<boolean> {
  const { worktreeId } = record;
  const repository = worktreeId && !record.result.settled && (await Repository.open(cwd));
  if (repository) return !!(await registrationOf(repository, store.worktreeRoot(worktreeId)));
  const { root, landed, blobs } = new Work(store, record);
  const written = landed?.steps.filter(({ after }) => after) ?? [];
  if (written.length === 0) return false;
  const tree = new Tree(along(widen({ from: record.cwd, to: cwd }), root));
  return written.every(({ path, after }) => sameBytes(blobs.capture(tree, path, NO_COPIES), after));
}

export function isInPlace({ cwd, folderId }: TaskRecord): boolean {
  return !!unlessThrows(() => isFolder(cwd)) && (!folderId || folderIdOf(cwd) === folderId);
}

/** For a task whose folder is gone or replaced: the move that took it into the caller's project. */
export async function findMove(
  { store, roots }: Caller,
  record: TaskRecord,
): Promise<Move | undefined> {
  if (isInPlace(record)) return undefined;
  const isGone = !unlessThrows(() => isFolder(record.cwd));
  const project = await roots.workingFolder().catch(() => undefined);
  if (!project || isInside(project.projectRoot, record.cwd)) return undefined;
  const candidates = [project.cwd, project.projectRoot].flatMap((folder) =>
    candidatesFor(record.cwd, folder),
  );
  for (const cwd of new Set(candidates)) {
    const isSame = !!record.folderId && folderIdOf(cwd) === record.folderId;
    if (isSame || (isGone && (await holdsWork(store, record, cwd))))
      return widen({ from: record.cwd, to: cwd });
  }
  return undefined;
}

function moveJson(json: string, move: Move): string {
  return JSON.stringify(JSON.parse(json), (_key, value) =>
    typeof value === 'string' ? along(move, value) : value,
  );
}

function moveFile(file: string, move: Move): void {
  const json = readText(file);
  if (json && parseOrUndefined(json)) writeAtomic(file, moveJson(json, move));
}

/** Rewrites what is stored of the task's thread. A running task's files are its owner's to write. */
export async function followMove(
  store: Store,
  record: TaskRecord,
  move: Move,
): Promise<TaskRecord> {
  const moved: TaskRecord = JSON.parse(moveJson(JSON.stringify(record), move));
  const turns = tasksOfThread(store, record);
  if (turns.some(({ result }) => result.status === 'running')) return moved;
  for (const file of turns.flatMap(({ taskId }) => store.stateFiles(taskId))) moveFile(file, move);
  const { threadId } = record.result;
  if (threadId) moveFile(store.threadFile(threadId), move);
  const worktrees = turns.map(({ taskId }) => store.worktreeRoot(taskId)).filter(isFolder);
  const repository = worktrees.length > 0 && (await Repository.open(moved.cwd));
  if (repository) await repository.attempt(['worktree', 'repair', ...worktrees]);
  // The records go last, so that after a crash the move is found again.
  for (const { taskId } of turns) moveFile(store.taskFile(taskId, 'record'), move);
  return moved;
}
