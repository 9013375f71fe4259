import { BridgeError, messageOf } from '../../base/errors.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { ChangeSet } from '../../workspace/changes.ts';
import { invert, saveCopy, stepsMade } from '../../workspace/transaction.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import type { Settlement } from './journal.ts';
import { measureWork, ofWorktree, openWork, saveDropped } from './work.ts';

export async function prepareDiscard(store: Store, record: TaskRecord): Promise<Settlement> {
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
          saveCopy(store.savedFolder(work.id, 'dropped'), path, after, blobsOf(store, taskId));
        }
      }
    }
    const message = `The worktree could not be read: ${messageOf(error)} What its turns wrote is in ${store.savedFolder(work.id, 'dropped')}.`;
    return { ...ofWorktree('discard', work), warnings: [{ code: 'not_applied', message }] };
  }
  const { changes, newUnsearched } = measured;
  return {
    ...ofWorktree('discard', work),
    strayFolders: newUnsearched,
    warnings: await saveDropped(store, work.id, changes, newUnsearched),
  };
}

/** A discard that first takes back what an `apply` had made before it was cut short. */
export async function giveUpApply(
  store: Store,
  record: TaskRecord,
  apply: Settlement,
): Promise<Settlement> {
  const discard = await prepareDiscard(store, record);
  const made = await stepsMade(
    apply.root,
    apply.steps,
    blobsOf(store, record.worktreeId ?? record.taskId),
  );
  return { ...discard, steps: made.map(invert), oldFolders: apply.newFolders };
}
