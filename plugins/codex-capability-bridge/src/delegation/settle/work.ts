// The work in a worktree, as apply and discard both see it.

import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BridgeError, invalid, type Warning, warningIf } from '../../base/errors.ts';
import { isFolder, PRIVATE_FOLDER } from '../../base/files.ts';
import { advise, type SettleAction, settling } from '../../base/next.ts';
import { paced } from '../../base/pace.ts';
import { isInside, isInsideAny, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { type Change, type ChangeSet, measureChanges } from '../../workspace/changes.ts';
import { saveCopy } from '../../workspace/transaction.ts';
import { Tree } from '../../workspace/tree.ts';
import { type IsolatedWork, readIsolatedWork } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';
import type { Settlement } from './journal.ts';

export function openWork(store: Store, record: TaskRecord): IsolatedWork {
  const work = record.worktreeId ? readIsolatedWork(store, record.worktreeId) : undefined;
  if (work) return work;
  const { settled } = record.result;
  if (settled) {
    throw invalid(
      `Task ${record.taskId} has been ${settled}.`,
      settled === 'applied'
        ? advise`Take it back with ${settling(record.taskId, 'undo')}.`
        : 'There is nothing left to settle.',
    );
  }
  if (record.worktreeId) {
    throw new BridgeError(
      'not_found',
      `The worktree of task ${record.taskId} has been deleted.`,
      `Its turns are still on the branch ${record.result.branch}. Cherry-pick them if you want them, then run "git worktree prune" and delete that branch.`,
    );
  }
  throw invalid(
    `Task ${record.taskId} has no worktree: it worked in place, or never began.`,
    advise`Its changes are in the folder already. Take them back with ${settling(record.taskId, 'undo')}.`,
  );
}

/** All that differs in a worktree from when it was made. The bytes go to the task that made it. */
export async function measureWork(store: Store, work: IsolatedWork): Promise<ChangeSet> {
  const { id, root, source, branch, baseline, granted, taskIds } = work;
  if (!baseline) throw invalid('The worktree was never finished.', 'Discard the task.');
  if (!isFolder(root)) {
    const next = `Its turns are still on the branch ${branch}. Cherry-pick them if you want them, then discard the task.`;
    throw new BridgeError('not_found', `The worktree ${root} has been deleted.`, next);
  }
  // What a turn reported counts even inside an ignored folder, as an image at outputPath does.
  const reported = taskIds.flatMap((taskId) => {
    const record = store.tryRead(taskId);
    return (
      record?.result.changedFiles?.map(({ path }) =>
        relativePath(source, join(record.cwd, path)),
      ) ?? []
    );
  });
  const watched = [...granted.map(({ path }) => relativePath(root, path)), ...reported].filter(
    (path) => path !== '.',
  );
  const scratch = (work.scratch ?? []).filter(
    (folder) => !watched.some((path) => isInside(folder, path)),
  );
  const measured = await measureChanges(
    { ...baseline, watched, excluded: [...baseline.excluded, ...scratch] },
    blobsOf(store, id),
    Number.POSITIVE_INFINITY,
  );
  const known = new Set(measured.changes.map(({ path }) => path));
  const tree = new Tree(root);
  const holdsMore = (folder: string): boolean =>
    tree.walk(folder, known.size, () => false).files.some((path) => !known.has(path));
  const unsearched = [...measured.newUnsearched];
  for (const folder of work.carried ?? []) {
    const isCompared = isInsideAny([...scratch, ...baseline.plainFolders], folder);
    if (!isCompared && (await tree.hasChangedSince(folder, baseline.takenAt, () => false)))
      unsearched.push(folder);
  }
  return { ...measured, newUnsearched: unsearched.filter(holdsMore) };
}

export async function saveDropped(
  store: Store,
  id: string,
  changes: Change[],
  folders: string[],
): Promise<Warning[]> {
  const folder = store.savedFolder(id, 'dropped');
  for await (const { path, after } of paced(changes))
    if (after?.hash) saveCopy(folder, path, after, blobsOf(store, id));
  const names = [...changes.map(({ path }) => path), ...folders];
  return warningIf(
    names.length > 0,
    'not_applied',
    `Not applied: ${listSome(names)}. Copies are in ${folder}.`,
  );
}

export function saveStrayFolders(store: Store, { isolation, strayFolders }: Settlement): void {
  if (!isolation) return;
  for (const folder of strayFolders.filter((path) => new Tree(isolation.root).isFolder(path))) {
    const copy = join(store.savedFolder(isolation.id, 'dropped'), folder);
    mkdirSync(dirname(copy), PRIVATE_FOLDER);
    renameSync(join(isolation.root, folder), copy);
  }
}

export function ofWorktree(
  action: SettleAction,
  { id, source, root, branch, taskIds }: IsolatedWork,
): Settlement {
  return {
    action,
    root: source,
    steps: [],
    newFolders: [],
    oldFolders: [],
    taskIds,
    isolation: { id, source, root, branch },
    strayFolders: [],
    warnings: [],
  };
}
