// The end of a worktree. Whatever it holds at that moment is kept first.

import { BridgeError, type Warning, warningIf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { listSome } from '../base/text.ts';
import { Tree } from '../base/tree.ts';
import { saveCopy, saveFolder } from '../checkout/copies.ts';
import { mergeChanges } from '../checkout/merge.ts';
import {
  type Change,
  emptiedFolders,
  only,
  type Patch,
  pathsOf,
  sameState,
  without,
} from '../patch/patch.ts';
import type { Journal } from './journal.ts';
import type { Work } from './work.ts';
import type { WorktreeContent } from './worktree-content.ts';
import { removeIsolation } from './worktree-state.ts';

/** The warning leaves out `unnamed`, of which copies are saved all the same. */
export async function saveDropped(
  { store, id, blobs }: Work,
  changes: Patch,
  folders: string[] = [],
  unnamed: string[] = [],
): Promise<Warning[]> {
  const folder = store.savedFolder(id, 'dropped');
  for await (const { path, after } of paced(changes))
    if (after && blobs.canRestore(after)) saveCopy(folder, path, after, blobs);
  const names = [...pathsOf(without(changes, unnamed)), ...folders];
  return warningIf(
    names.length > 0,
    'not_applied',
    `Not applied: ${listSome(names)}. Copies are in ${folder}.`,
  );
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
    return { ...work.sumOfTurns(), dropped: [], strayFolders: [], fault: error.message };
  }
}

/** The files that an earlier apply brought in, and to which another would add nothing. */
async function appliedBefore({ root, blobs, standing }: Work, patch: Patch): Promise<string[]> {
  const landed = new Map(standing.map(({ path, after }) => [path, after]));
  const changes = only(patch, landed.keys());
  const { steps, clashes } = await mergeChanges(root, changes, blobs, standing);
  const missing = new Set(pathsOf(steps));
  const edited = new Set(pathsOf(clashes));
  const isApplied = ({ path, after }: Change): boolean =>
    edited.has(path) ? sameState(landed.get(path) ?? null, after) : !missing.has(path);
  return pathsOf(changes.filter(isApplied));
}

async function vacate(work: Work, applied?: Patch): Promise<Warning[]> {
  const content = await lastContent(work);
  const { changes, dropped, strayFolders, fault } = content;
  const landed = new Map(applied?.map(({ path, after }) => [path, after]));
  const isLeft = ({ path, after }: Change): boolean =>
    !landed.has(path) || !sameState(landed.get(path) ?? null, after);
  const inFolder = applied ? [] : await appliedBefore(work, changes);
  const warnings = await saveDropped(
    work,
    [...changes.filter(isLeft), ...dropped],
    strayFolders,
    inFolder,
  );
  for (const folder of strayFolders) {
    const tree = new Tree(work.isolation.root);
    if (tree.isFolder(folder))
      saveFolder(work.store.savedFolder(work.id, 'dropped'), folder, tree.absolute(folder));
  }
  work.keep(content);
  return fault ? [...warnings, ...saveWhole(work, fault)] : warnings;
}

/** It looks at the worktree once more, as it may have been edited since `applied` was read. */
export async function closeWorktree(work: Work, applied?: Patch): Promise<Warning[]> {
  const saved = work.state === 'vacated' ? [] : await vacate(work, applied);
  return [...saved, ...(await removeIsolation(work.store, work.isolation))];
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
