import { join } from 'node:path';
import { warningIf } from '../../base/errors.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { isGranted, protectedPathsOf } from '../../workspace/access.ts';
import type { Blobs, FileState } from '../../workspace/blobs.ts';
import type { Change } from '../../workspace/changes.ts';
import { rebaseLink } from '../../workspace/dependencies.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import { withTargets } from '../../workspace/protected.ts';
import { foldersAbove, Tree } from '../../workspace/tree.ts';
import type { Isolation } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';
import { conflict, type Settlement } from './journal.ts';
import { measureWork, ofWorktree, openWork, saveDropped } from './work.ts';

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

export async function prepareApply(store: Store, record: TaskRecord): Promise<Settlement> {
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
  const source = new Tree(work.source);
  const worktree = new Tree(work.root);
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
      ...(await saveDropped(
        store,
        work.id,
        changes.filter((change) => !isWanted(change)),
        newUnsearched,
      )),
    ],
  };
}
