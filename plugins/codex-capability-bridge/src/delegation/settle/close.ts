// The end of a worktree. Whatever it holds at that moment is kept first.

import { BridgeError, type Warning, warningIf } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { paced } from '../../base/pace.ts';
import { listSome } from '../../base/text.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { sameState } from '../../workspace/blobs.ts';
import { type Change, pathsOf } from '../../workspace/changes.ts';
import { saveCopy, saveFolder } from '../../workspace/copies.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import { Tree } from '../../workspace/tree.ts';
import { type Isolation, removeIsolation } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';
import type { Journal } from './journal.ts';
import { keepWork, workFrom, workOfTurns } from './kept-work.ts';
import { readLedger, standingSteps, wholeLedger, writeLedger } from './ledger.ts';
import { isVacated, readWorktree, type Work, type WorktreeContent } from './work.ts';

/** The warning leaves out `unnamed`, of which copies are saved all the same. */
export async function saveDropped(
  store: Store,
  id: string,
  changes: Change[],
  folders: string[] = [],
  unnamed = new Set<string>(),
): Promise<Warning[]> {
  const folder = store.savedFolder(id, 'dropped');
  const blobs = blobsOf(store, id);
  for await (const { path, after } of paced(changes))
    if (after && blobs.canRestore(after)) saveCopy(folder, path, after, blobs);
  const names = [...pathsOf(changes).filter((path) => !unnamed.has(path)), ...folders];
  return warningIf(
    names.length > 0,
    'not_applied',
    `Not applied: ${listSome(names)}. Copies are in ${folder}.`,
  );
}

function saveWhole(store: Store, { id, root }: Isolation, reason: string): Warning[] {
  if (!isFolder(root)) return [];
  const copy = saveFolder(store.savedFolder(id), 'worktree', root);
  return [{ code: 'not_applied', message: `${reason} All of it is saved in ${copy}.` }];
}

/** With its worktree gone or damaged, what each turn measured is the work. */
async function contentOf(
  store: Store,
  record: TaskRecord,
  id: string,
): Promise<WorktreeContent & { fault?: string }> {
  try {
    const content = await readWorktree(store, id);
    const changes = [...content.work.changes, ...content.dropped];
    const isRead = changes.every(({ after }) => !after || after.hash);
    return { ...content, fault: isRead ? undefined : 'Some files of the worktree cannot be read.' };
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    const work = await workOfTurns(store, record);
    return { work, dropped: [], strayFolders: [], fault: error.message };
  }
}

/** The files that an earlier apply brought in, and to which another would add nothing. */
async function appliedBefore(store: Store, record: TaskRecord, work: Work): Promise<Set<string>> {
  const standing = standingSteps(readLedger(store, record));
  const landed = new Map(standing.map(({ path, after }) => [path, after]));
  const changes = work.changes.filter(({ path }) => landed.has(path));
  const blobs = blobsOf(store, holderOf(record));
  const { steps, clashes } = await mergeChanges(work.root, changes, blobs, standing);
  const missing = new Set(pathsOf(steps));
  const edited = new Set(pathsOf(clashes));
  const isApplied = ({ path, after }: Change): boolean =>
    edited.has(path) ? sameState(landed.get(path) ?? null, after) : !missing.has(path);
  return new Set(pathsOf(changes.filter(isApplied)));
}

async function vacate(
  store: Store,
  record: TaskRecord,
  isolation: Isolation,
  applied?: Work,
): Promise<Warning[]> {
  const { id, root } = isolation;
  const { work, dropped, strayFolders, fault } = await contentOf(store, record, id);
  const landed = new Map(applied?.changes.map(({ path, after }) => [path, after]));
  const isLeft = ({ path, after }: Change): boolean =>
    !landed.has(path) || !sameState(landed.get(path) ?? null, after);
  const left = [...work.changes.filter(isLeft), ...dropped];
  const inFolder = applied ? undefined : await appliedBefore(store, record, work);
  const warnings = await saveDropped(store, id, left, strayFolders, inFolder);
  for (const folder of strayFolders) {
    const tree = new Tree(root);
    if (tree.isFolder(folder))
      saveFolder(store.savedFolder(id, 'dropped'), folder, tree.absolute(folder));
  }
  keepWork(store, id, work);
  return fault ? [...warnings, ...saveWhole(store, isolation, fault)] : warnings;
}

/** It looks at the worktree once more, as it may have been edited since `applied` was read. */
export async function closeWorktree(
  store: Store,
  record: TaskRecord,
  { isolation, applied }: { isolation: Isolation; applied?: Work },
): Promise<Warning[]> {
  const saved = isVacated(store, isolation.id)
    ? []
    : await vacate(store, record, isolation, applied);
  return [...saved, ...(await removeIsolation(store, isolation))];
}

/** Brings a settlement that release 0.1.0 left unfinished to where today's would be. */
export async function adoptReleased(
  store: Store,
  record: TaskRecord,
  journal: Journal,
): Promise<Warning[]> {
  const { action, root, steps, isolation, isCarriedOut } = journal;
  if (!isolation) return [];
  const isApply = action === 'apply';
  if (isApply && !readLedger(store, record))
    writeLedger(store, isolation.id, wholeLedger(record, journal));
  if (!isCarriedOut) return [];
  keepWork(store, isolation.id, isApply ? workFrom(root, steps) : await workOfTurns(store, record));
  return saveWhole(store, isolation, 'The worktree may have been half removed.');
}
