import { invalid, type Warning } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { Change } from '../../workspace/changes.ts';
import { invert } from '../../workspace/transaction.ts';
import { sparingIgnoreFile } from '../kinds/image-folder.ts';
import { blobsOf, loadChanges, type TaskChanges } from '../run/task-changes.ts';
import { readApplied, type Settlement } from './journal.ts';

export function prepareUndo(store: Store, record: TaskRecord): Settlement {
  const { taskId, worktreeId, result, cwd } = record;
  if (worktreeId && result.settled !== 'applied') {
    throw invalid(
      `Task ${taskId} is isolated and has not been applied, so there is nothing to undo.`,
      result.settled
        ? 'Nothing is left to do.'
        : advise`Drop its work with ${settling(taskId, 'discard')}.`,
    );
  }
  const applied = worktreeId ? readApplied(store, worktreeId) : undefined;
  const made: TaskChanges | undefined = worktreeId
    ? applied && {
        root: applied.root,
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
  const blindSpots = made.blindSpots.filter((folder) => !made.untouched?.includes(folder));
  if (blindSpots.length > 0) {
    const message = `Anything that the task changed in these ignored folders stays: ${listSome(blindSpots)}.`;
    warnings.push({ code: 'not_searched', message });
  }
  return {
    action: 'undo',
    root: made.root ?? cwd,
    steps: sparingIgnoreFile(made.root ?? cwd, made.changes.filter(isCovered).map(invert)),
    newFolders: [],
    oldFolders: made.newFolders,
    taskIds: applied?.taskIds ?? [taskId],
    strayFolders: [],
    warnings,
  };
}
