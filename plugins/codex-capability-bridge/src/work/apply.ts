import { invalid } from '../base/errors.ts';
import { advise, inTurn, settling } from '../base/next.ts';
import { pacedFilter } from '../base/pace.ts';
import { listSome } from '../base/text.ts';
import { foldersAbove, Tree } from '../base/tree.ts';
import { type Clash, mergeChanges } from '../checkout/merge.ts';
import { stepsMade } from '../checkout/transaction.ts';
import { emptiedFolders, madeFolders, only, type Patch, pathsOf, without } from '../patch/patch.ts';
import { saveDropped } from './close.ts';
import { applyConflict } from './conflicts.ts';
import { uncheckedEdits } from './hand-edits.ts';
import { type Settlement, type SettleRequest, withoutEffect } from './journal.ts';
import { landingOf } from './layers.ts';
import { standingSteps, withApplied } from './ledger.ts';
import { doubtsAbout, turnsWithBase } from './other-turns.ts';
import { ledgerOf, refuseDamaged } from './restorable.ts';
import { selectorFor, shownPaths, warnerFor } from './selection.ts';
import type { Work } from './work.ts';

/** Takes back what an earlier apply made of files that the worktree has since left as they were. */
async function withdrawn(work: Work, changes: Patch, standing: Patch): Promise<Patch> {
  if (!work.hasWorktree) return [];
  const made = await stepsMade(work.root, without(standing, pathsOf(changes)), work.blobs);
  return made.map(({ path, before }) => ({ path, before, after: before }));
}

function workedInPlace(taskId: string, finding: string): Error {
  return invalid(
    `Task ${taskId} has no worktree: it worked in place, or never began.`,
    advise`${finding} ${settling(taskId, 'undo')} takes back what it was seen to change.`,
  );
}

interface Merge {
  steps: Patch;
  /** Work that was applied before, and has been edited since. */
  edited: string[];
  uncopied: string[];
}

/** Throws where `changes` clash with the user's edits. */
async function merge(
  request: SettleRequest,
  changes: Patch,
  standing: Patch,
  ofLayers: Clash[],
): Promise<Merge> {
  const { work, unfinished } = request;
  const { root, blobs } = work;
  const merged = await mergeChanges(root, changes, blobs, standing);
  const damaged = await pacedFilter(merged.steps, ({ after }) => blobs.isDamaged(after));
  refuseDamaged(request, 'apply', root, merged.steps, damaged);
  const steps = await pacedFilter(merged.steps, ({ after }) => blobs.canRestore(after));
  const uncopied = merged.steps.filter(({ after }) => !blobs.canRestore(after));
  const clashes = [...merged.clashes, ...ofLayers];

  // To repeat a finished apply is no conflict, whatever the user has made of the work since.
  const wasFinished = unfinished ? unfinished.isCarriedOut : work.state !== 'open';
  const stood = new Set(wasFinished && steps.length === 0 ? pathsOf(standing) : []);
  if (clashes.some(({ path }) => !stood.has(path)))
    throw applyConflict(request, clashes, { root, free: pathsOf(steps) });
  return { steps, edited: pathsOf(clashes), uncopied: pathsOf(uncopied) };
}

function foldersOf(changes: Patch): Set<string> {
  return new Set(pathsOf(changes).flatMap(foldersAbove));
}

function nothingToApply({ work, record }: SettleRequest): Settlement {
  const drop =
    work.hasWorktree && advise`${settling(record.taskId, 'discard')} removes its worktree.`;
  return withoutEffect(
    'apply',
    work.root,
    [],
    inTurn('There is nothing to apply: the task changed no file.', drop),
  );
}

interface Choice {
  /** The work's own changes that an apply may bring in. */
  ordinary: Patch;
  /** Those, with what it stands on. */
  patch: Patch;
  clashes: Clash[];
  isChosen(path: string): boolean;
  chosen: Patch;
  others: Patch;
}

async function choose(request: SettleRequest, changes: Patch, standing: Patch): Promise<Choice> {
  const { work } = request;
  const ordinary = changes.filter(({ reason }) => !reason);
  const { patch, clashes } = await landingOf(work, ordinary, standing);
  const all = [...patch, ...(await withdrawn(work, patch, without(standing, pathsOf(clashes))))];
  const isChosen = selectorFor(request, work.root, pathsOf([...all, ...clashes, ...ordinary]));
  const chosen = all.filter(({ path }) => isChosen(path));
  return { ordinary, patch, clashes, isChosen, chosen, others: without(all, pathsOf(chosen)) };
}

/** What an apply of the work's `changes` would do to the user's folder now. A file that would clash counts too. */
export async function stepsOfApply(request: SettleRequest, changes: Patch): Promise<Patch> {
  const { work } = request;
  const standing = standingSteps(ledgerOf(work));
  const { chosen, clashes, isChosen } = await choose(request, changes, standing);
  const merged = await mergeChanges(work.root, chosen, work.blobs, standing);
  const ofLayers = clashes
    .filter(({ path }) => isChosen(path))
    .map(({ path, theirs }) => ({ path, before: null, after: theirs }));
  return [...merged.steps, ...only(chosen, pathsOf(merged.clashes)), ...ofLayers];
}

export async function prepareApply(request: SettleRequest): Promise<Settlement> {
  const { work, record, unfinished } = request;
  const { taskId, result } = record;
  const { root, isIsolated, hasWorktree, turns } = work;
  const ledger = ledgerOf(work);
  if (!isIsolated && !ledger) throw workedInPlace(taskId, 'Its changes were not measured.');
  const content = await work.content();
  const standing = standingSteps(ledger);
  const isStacked = work.store.has(work.id, 'base');
  if (content.changes.length + standing.length === 0 && !unfinished && !isStacked)
    return nothingToApply(request);
  const choice = await choose(request, content.changes, standing);
  const { ordinary, patch, clashes, isChosen, chosen, others } = choice;
  const chosenClashes = clashes.filter(({ path }) => isChosen(path));
  const { steps, edited, uncopied } = await merge(request, chosen, standing, chosenClashes);
  const unchecked = await uncheckedEdits(request, ordinary);

  const warnOf = warnerFor(request, root);
  const gaps = warnOf(uncopied, 'not_applied', 'The bridge has no copy of these files');
  if (steps.length === 0 && !isIsolated && !result.settled && !unfinished) {
    const since = `These files have been edited since, and may no longer hold the work: ${listSome(shownPaths(request, root, edited))}.`;
    const finding = edited.length > 0 ? since : gaps[0]?.message;
    throw workedInPlace(
      taskId,
      finding ?? 'Nothing that it could bring back is missing from the folder.',
    );
  }
  await saveDropped(work, only(chosen, edited));

  const rest = await mergeChanges(root, others, work.blobs, standing);
  const remaining = pathsOf([
    ...rest.steps,
    ...rest.clashes,
    ...clashes.filter(({ path }) => !isChosen(path)),
  ]);
  const isPartial = remaining.length > 0;
  const user = new Tree(root);
  // A repeated apply leaves the folders as the user has them by now.
  const folders =
    isPartial || (steps.length === 0 && !hasWorktree)
      ? []
      : (content.folders ?? []).filter(
          ({ path, before }) => before !== null || !user.isFolder(path),
        );
  const newFolders = [...new Set([...foldersOf(steps), ...madeFolders(folders)])].filter(
    (folder) => !user.isFolder(folder),
  );
  const chosenFolders = foldersOf(chosen);
  return {
    action: 'apply',
    root,
    steps,
    newFolders,
    oldFolders: [...content.oldFolders, ...(isStacked ? emptiedFolders(patch) : [])].filter(
      (folder) => chosenFolders.has(folder),
    ),
    folders,
    leftOut: edited,
    intent: withApplied(ledger, { root, steps, newFolders }, isChosen),
    settles: hasWorktree && isPartial ? [] : turns,
    closes: hasWorktree && !isPartial ? { applied: content.changes } : undefined,
    isPartial,
    hasGaps: gaps.length + edited.length > 0,
    warnings: [
      ...doubtsAbout(turnsWithBase(work)),
      ...warnOf(
        unchecked.filter(isChosen),
        'unchecked_work',
        'These files were edited in the worktree after the checks ran',
      ),
      ...gaps,
      ...warnOf(remaining, 'partly_settled', 'These files are not applied yet'),
    ],
  };
}
