import { invalid } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { pacedFilter } from '../../base/pace.ts';
import { holderOf } from '../../tasks/record.ts';
import { type Change, pathsOf } from '../../workspace/changes.ts';
import { mergeChanges } from '../../workspace/merge.ts';
import { stepsMade } from '../../workspace/transaction.ts';
import { foldersAbove, Tree } from '../../workspace/tree.ts';
import { blobsOf } from '../run/task-changes.ts';
import { saveDropped } from './close.ts';
import { applyConflict } from './conflicts.ts';
import type { Settlement, SettleRequest } from './journal.ts';
import { workOf } from './kept-work.ts';
import { standingSteps, withApplied } from './ledger.ts';
import { ledgerOf, refuseDamaged } from './restorable.ts';
import { ignoredIn, selectorFor, warnerFor } from './selection.ts';
import { doubtsAbout, turnsOf } from './turns.ts';
import { isOpen, isolationOf, isVacated, type Work } from './work.ts';

/** Takes back what an earlier apply made of files that the worktree has since left as they were. */
async function withdrawn(
  { store, record }: SettleRequest,
  work: Work,
  standing: Change[],
): Promise<Change[]> {
  if (!isOpen(store, record)) return [];
  const changed = new Set(pathsOf(work.changes));
  const dropped = standing.filter(({ path }) => !changed.has(path));
  const made = await stepsMade(work.root, dropped, blobsOf(store, holderOf(record)));
  return made.map(({ path, before }) => ({ path, before, after: before }));
}

function workedInPlace(taskId: string, finding: string): Error {
  return invalid(
    `Task ${taskId} has no worktree: it worked in place, or never began.`,
    advise`${finding} ${settling(taskId, 'undo')} takes back what it was seen to change.`,
  );
}

interface Merge {
  steps: Change[];
  /** Work that was applied before, and has been edited since. */
  edited: string[];
  /** Ignored files that changed on both sides. */
  ignored: string[];
  uncopied: string[];
}

/** Throws where `changes` clash with the user's edits. */
async function merge(
  request: SettleRequest,
  root: string,
  changes: Change[],
  standing: Change[],
): Promise<Merge> {
  const { store, record, unfinished } = request;
  const blobs = blobsOf(store, holderOf(record));
  const merged = await mergeChanges(root, changes, blobs, standing);
  const damaged = await pacedFilter(merged.steps, ({ after }) => blobs.isDamaged(after));
  refuseDamaged(request, 'apply', root, merged.steps, damaged);
  const steps = await pacedFilter(merged.steps, ({ after }) => blobs.canRestore(after));
  const uncopied = merged.steps.filter(({ after }) => !blobs.canRestore(after));
  const ignored = await ignoredIn(root, pathsOf(merged.clashes));
  const clashes = merged.clashes.filter(({ path }) => !ignored.has(path));

  // To repeat a finished apply is no conflict, whatever the user has made of the work since.
  const wasFinished = unfinished
    ? unfinished.isCarriedOut
    : !isOpen(store, record) || isVacated(store, holderOf(record));
  const stood = new Set(wasFinished && steps.length === 0 ? pathsOf(standing) : []);
  if (clashes.some(({ path }) => !stood.has(path)))
    throw applyConflict(request, clashes, { root, free: pathsOf(steps) });
  return { steps, edited: pathsOf(clashes), ignored: [...ignored], uncopied: pathsOf(uncopied) };
}

function foldersOf(changes: Change[]): Set<string> {
  return new Set(pathsOf(changes).flatMap(foldersAbove));
}

export async function prepareApply(request: SettleRequest): Promise<Settlement> {
  const { store, record, unfinished } = request;
  const { taskId, worktreeId, result, cwd } = record;
  const holderId = holderOf(record);
  const ledger = await ledgerOf(store, record);
  if (!worktreeId && !ledger) throw workedInPlace(taskId, 'Its changes were not measured.');
  const work = await workOf(store, record);
  const { root } = work;
  const standing = standingSteps(ledger);
  const all = [...work.changes, ...(await withdrawn(request, work, standing))];
  const isChosen = selectorFor(request, root, pathsOf(all));
  const chosen = all.filter(({ path }) => isChosen(path));
  const others = all.filter(({ path }) => !isChosen(path));
  const { steps, edited, ignored, uncopied } = await merge(request, root, chosen, standing);

  const warnOf = warnerFor(request, root);
  const gaps = [
    ...warnOf(
      edited,
      'not_applied',
      'These files have been edited since, and may no longer hold the work',
    ),
    ...warnOf(uncopied, 'not_applied', 'No copy was kept of these files'),
  ];
  if (steps.length === 0 && !worktreeId && !result.settled && !unfinished)
    throw workedInPlace(
      taskId,
      gaps[0]?.message ?? 'Nothing that it could bring back is missing from the folder.',
    );
  const passedOver = new Set([...edited, ...ignored]);
  gaps.push(
    ...(await saveDropped(
      store,
      holderId,
      chosen.filter(({ path }) => passedOver.has(path)),
    )),
  );

  const rest = await mergeChanges(root, others, blobsOf(store, holderId), standing);
  const remaining = pathsOf([...rest.steps, ...rest.clashes]);
  const isPartial = remaining.length > 0;
  const hasWorktree = isOpen(store, record);
  const turns = turnsOf(store, record);
  const user = new Tree(root);
  const newFolders = [...foldersOf(steps)].filter((folder) => !user.isFolder(folder));
  const chosenFolders = foldersOf(chosen);
  const isolation = hasWorktree && !isPartial && (await isolationOf(store, holderId, cwd));
  return {
    action: 'apply',
    root,
    steps,
    newFolders,
    oldFolders: work.oldFolders.filter((folder) => chosenFolders.has(folder)),
    intent: withApplied(ledger, { root, steps, newFolders }),
    settles: hasWorktree && isPartial ? [] : turns,
    closes: isolation ? { isolation, applied: work } : undefined,
    isPartial,
    hasGaps: gaps.length > 0,
    warnings: [
      ...doubtsAbout(turns),
      ...gaps,
      ...warnOf(remaining, 'partly_settled', 'These files are not applied yet'),
    ],
  };
}
