// Works out what an apply, a discard or an undo has to do. Nothing here changes the user's files.
import { mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BridgeError, invalid, messageOf, type Warning, warningIf } from '../../base/errors.ts';
import { isFolder, PRIVATE_FOLDER } from '../../base/files.ts';
import { relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { readState, type Store, type TaskRecord } from '../../tasks/store.ts';
import { isGranted, protectedPathsOf } from '../../workspace/access.ts';
import type { Blobs, FileState } from '../../workspace/blobs.ts';
import { type Change, type ChangeSet, measureChanges } from '../../workspace/changes.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import { withTargets } from '../../workspace/protected.ts';
import { invert, saveCopy, stepsMade } from '../../workspace/transaction.ts';
import { foldersAbove, Tree } from '../../workspace/tree.ts';
import { rebaseLink } from '../../workspace/worktree.ts';
import { blobsOf, loadChanges } from '../run/attribution.ts';
import { type IsolatedWork, type Isolation, readIsolatedWork } from '../run/worktree.ts';

export type Action = 'apply' | 'discard' | 'undo';

/** Written to disk before the first step, so that a settlement can be finished after a crash. */
export interface Settlement {
  action: Action;
  root: string;
  steps: Change[];
  /** Folders that the steps make, and folders to remove if the steps leave them empty. */
  newFolders: string[];
  oldFolders: string[];
  /** The records that it settles. */
  taskIds: string[];
  isolation?: Isolation;
  /** Ignored folders that were made in the worktree. They are moved to the saved copies. */
  strayFolders: string[];
  warnings: Warning[];
  /** Every step is made, and only the clearing up is left. */
  isCarriedOut?: boolean;
}

export function conflict(action: Action, paths: string[]): BridgeError {
  const next =
    action === 'apply'
      ? 'Nothing was changed. Set those edits aside and apply again, or merge the branch by hand and then discard the task.'
      : 'Nothing was changed. Set those edits aside, or undo the later task first, and then undo again.';
  return new BridgeError(
    'conflict',
    `These files have been edited since, and clash with the ${action}: ${listSome(paths, 50)}.`,
    next,
  );
}

function openWork(store: Store, record: TaskRecord): IsolatedWork {
  const work = record.worktreeId ? readIsolatedWork(store, record.worktreeId) : undefined;
  if (work) return work;
  const { settled } = record.result;
  if (settled) {
    throw invalid(
      `Task ${record.taskId} has been ${settled}.`,
      settled === 'applied' ? 'Use "undo" to take it back.' : 'There is nothing left to settle.',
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
    'Its changes are in the folder already. Use "undo" to take them back.',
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
  const measured = await measureChanges(
    { ...baseline, watched },
    blobsOf(store, id),
    Number.POSITIVE_INFINITY,
  );
  const known = new Set(measured.changes.map(({ path }) => path));
  const holdsMore = (folder: string): boolean =>
    new Tree(root).walk(folder, known.size, () => false).files.some((path) => !known.has(path));
  return { ...measured, newUnsearched: measured.newUnsearched.filter(holdsMore) };
}

/** A change as it reads in the user's tree, where no link may lead into the worktree. */
function outOfWorktree(
  { root, source }: Isolation,
  blobs: Blobs,
  { path, before, after }: Change,
): Change {
  const convert = (state: FileState | null): FileState | null =>
    state?.kind === 'link' && state.hash
      ? {
          ...state,
          hash: blobs.put(Buffer.from(rebaseLink(blobs.read(state.hash).toString(), root, source))),
        }
      : state;
  return { path, before: convert(before), after: convert(after) };
}

function saveDropped(store: Store, id: string, changes: Change[], folders: string[]): Warning[] {
  const folder = store.saved(id, 'dropped');
  for (const { path, after } of changes)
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
    const copy = store.saved(isolation.id, 'dropped', folder);
    mkdirSync(dirname(copy), PRIVATE_FOLDER);
    renameSync(join(isolation.root, folder), copy);
  }
}

function ofWorktree(
  action: Action,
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

async function prepareApply(store: Store, record: TaskRecord): Promise<Settlement> {
  const work = openWork(store, record);
  const { changes, newUnsearched } = await measureWork(store, work);
  const grant = {
    cwd: work.root,
    writable: work.granted,
    readOnly: withTargets(protectedPathsOf(work.root)),
  };
  const isWanted = ({ path }: Change): boolean => isGranted(grant, join(work.root, path));
  const blobs = blobsOf(store, work.id);
  const wanted = changes.filter(isWanted).map((change) => outOfWorktree(work, blobs, change));
  const { steps, clashes } = await mergeChanges(work.source, wanted, blobs);
  if (clashes.length > 0) throw conflict('apply', clashes);
  const lastFailure = store.tryRead(work.taskIds.at(-1) ?? work.id)?.result.failure;
  const [source, worktree] = [new Tree(work.source), new Tree(work.root)];
  const above = [...new Set(steps.flatMap(({ path }) => foldersAbove(path)))];
  return {
    ...ofWorktree('apply', work),
    steps,
    newFolders: above.filter((folder) => !source.isFolder(folder)),
    oldFolders: above.filter((folder) => !worktree.isFolder(folder)),
    strayFolders: newUnsearched,
    warnings: [
      ...warningIf(
        !!lastFailure,
        'task_had_failed',
        `The last turn of this work had failed: ${lastFailure?.message}`,
      ),
      ...saveDropped(
        store,
        work.id,
        changes.filter((change) => !isWanted(change)),
        newUnsearched,
      ),
    ],
  };
}

async function prepareDiscard(store: Store, record: TaskRecord): Promise<Settlement> {
  const work = openWork(store, record);
  let measured: ChangeSet;
  try {
    measured = await measureWork(store, work);
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    // With its worktree damaged, what each turn measured is the best copy there is.
    for (const taskId of work.taskIds) {
      for (const { path, after } of loadChanges(store, taskId)?.changes ?? []) {
        if (after && blobsOf(store, taskId).canRestore(after)) {
          saveCopy(store.saved(work.id, 'dropped'), path, after, blobsOf(store, taskId));
        }
      }
    }
    const message = `The worktree could not be read: ${messageOf(error)} What its turns wrote is in ${store.saved(work.id, 'dropped')}.`;
    return { ...ofWorktree('discard', work), warnings: [{ code: 'not_applied', message }] };
  }
  const { changes, newUnsearched } = measured;
  return {
    ...ofWorktree('discard', work),
    strayFolders: newUnsearched,
    warnings: saveDropped(store, work.id, changes, newUnsearched),
  };
}

function prepareUndo(store: Store, record: TaskRecord): Settlement {
  const { taskId, worktreeId, result, cwd } = record;
  if (worktreeId && result.settled !== 'applied') {
    throw invalid(
      `Task ${taskId} is isolated and has not been applied, so there is nothing to undo.`,
      result.settled ? 'Nothing is left to do.' : 'Use "discard" to drop its work.',
    );
  }
  const applied = worktreeId
    ? readState<Settlement>(store.folder(worktreeId, 'applied.json'))
    : undefined;
  const made = worktreeId
    ? applied && {
        changes: applied.steps,
        newFolders: applied.newFolders,
        newUnsearched: [],
        blindSpots: [],
      }
    : loadChanges(store, taskId);
  if (!made) {
    throw invalid(
      `The changes of task ${taskId} were not measured, so they cannot be undone.`,
      'Restore the files with git or from a backup.',
    );
  }
  const blobs = blobsOf(store, worktreeId ?? taskId);
  const isCovered = ({ before, after, wasMovedIn }: Change): boolean =>
    !wasMovedIn && blobs.canRestore(before) && (!after || after.hash !== undefined);
  const uncovered = [
    ...made.changes.filter((change) => !isCovered(change)).map(({ path }) => path),
    ...made.newUnsearched.map((folder) => `${folder}/`),
  ];
  const warnings: Warning[] = [];
  if (uncovered.length > 0) {
    const message = `Not undone, as they were too large to copy, or lie in an ignored folder or came from one: ${listSome(uncovered)}.`;
    warnings.push({ code: 'not_undone', message });
  }
  if (made.blindSpots.length > 0) {
    const message = `Anything that the task changed in these ignored folders stays: ${listSome(made.blindSpots)}.`;
    warnings.push({ code: 'not_searched', message });
  }
  return {
    action: 'undo',
    root: applied?.root ?? cwd,
    steps: made.changes.filter(isCovered).map(invert),
    newFolders: [],
    oldFolders: made.newFolders,
    taskIds: applied?.taskIds ?? [taskId],
    strayFolders: [],
    warnings,
  };
}

/** A discard that first takes back what an `apply` had made before it was cut short. */
export async function giveUpApply(
  store: Store,
  record: TaskRecord,
  apply: Settlement,
): Promise<Settlement> {
  const discard = await prepareDiscard(store, record);
  const made = stepsMade(
    apply.root,
    apply.steps,
    blobsOf(store, record.worktreeId ?? record.taskId),
  );
  return { ...discard, steps: made.map(invert), oldFolders: apply.newFolders };
}

export async function prepareSettlement(
  store: Store,
  record: TaskRecord,
  action: Action,
): Promise<Settlement> {
  return { apply: prepareApply, discard: prepareDiscard, undo: prepareUndo }[action](store, record);
}
