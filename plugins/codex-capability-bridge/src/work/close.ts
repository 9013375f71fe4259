// The end of a worktree. Whatever it holds at that moment is kept first.

import { BridgeError, type Warning } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { Tree } from '../base/tree.ts';
import { saveCopy, saveFolder } from '../checkout/copies.ts';
import { type Change, emptiedFolders, type Patch, pathsOf, sameState } from '../patch/patch.ts';
import type { Journal } from './journal.ts';
import type { Work } from './work.ts';
import type { WorktreeContent } from './worktree-content.ts';
import { removeIsolation } from './worktree-state.ts';

export interface Closing {
  /** What the worktree held beside the work. It is saved, and never applied. */
  leftOut: string[];
  warnings: Warning[];
}

export async function saveDropped({ store, id, blobs }: Work, changes: Patch): Promise<void> {
  const folder = store.savedFolder(id, 'dropped');
  for await (const { path, after } of paced(changes))
    if (after && blobs.canRestore(after)) saveCopy(folder, path, after, blobs);
}

function saveWhole({ store, id, isolation }: Work, reason: string): Warning[] {
  if (!isFolder(isolation.root)) return [];
  const copy = saveFolder(store.savedFolder(id), 'worktree', isolation.root);
  return [{ code: 'not_applied', message: `${reason} All of it is saved in ${copy}.` }];
}

/** With its worktree gone or damaged, what each turn measured is the work. */
async function lastContent(work: Work): Promise<WorktreeContent & { fault?: string }> {
  try {
    const content = await work.readWorktree();
    const isRead = [...content.changes, ...content.dropped].every(
      ({ after }) => !after || after.hash,
    );
    return { ...content, fault: isRead ? undefined : 'Some files of the worktree cannot be read.' };
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    return {
      ...work.sumOfTurns(),
      folders: [],
      dropped: [],
      strayFolders: [],
      fault: error.message,
    };
  }
}

async function vacate(work: Work, applied?: Patch): Promise<Closing> {
  const content = await lastContent(work);
  const { changes, dropped, strayFolders, fault } = content;
  const landed = new Map(applied?.map(({ path, after }) => [path, after]));
  const isLeft = ({ path, after }: Change): boolean =>
    !landed.has(path) || !sameState(landed.get(path) ?? null, after);
  const left = [...changes.filter(isLeft), ...dropped];
  await saveDropped(work, left);
  for (const folder of strayFolders) {
    const tree = new Tree(work.isolation.root);
    if (tree.isFolder(folder))
      saveFolder(work.store.savedFolder(work.id, 'dropped'), folder, tree.absolute(folder));
  }
  work.keep(content);
  return {
    leftOut: applied ? [...pathsOf(left), ...strayFolders] : [],
    warnings: fault ? saveWhole(work, fault) : [],
  };
}

/** It looks at the worktree once more, as it may have been edited since `applied` was read. */
export async function closeWorktree(work: Work, applied?: Patch): Promise<Closing> {
  const { leftOut = [], warnings = [] } =
    work.state === 'vacated' ? {} : await vacate(work, applied);
  return {
    leftOut,
    warnings: [...warnings, ...(await removeIsolation(work.store, work.isolation))],
  };
}

/** A journal says what a missing ledger or a torn worktree no longer can. */
export function mendFromJournal(work: Work, journal: Journal): Warning[] {
  const { action, steps, newFolders, isWorktreeTorn } = journal;
  const isApply = action === 'apply';
  if (isApply && !work.landed) work.noteLanded(work.ledgerOfAll(steps, newFolders));
  if (!isWorktreeTorn) return [];
  work.keep(isApply ? { changes: steps, oldFolders: emptiedFolders(steps) } : work.sumOfTurns());
  return saveWhole(work, 'The worktree may have been half removed.');
}
