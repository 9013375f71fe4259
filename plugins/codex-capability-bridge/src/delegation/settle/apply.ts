import { invalid, type Warning, warningIf } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { pacedFilter } from '../../base/pace.ts';
import { listSome } from '../../base/text.ts';
import { holderOf } from '../../tasks/record.ts';
import type { Change } from '../../workspace/changes.ts';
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
import { ignoredIn, selectorFor, shownPaths } from './selection.ts';
import { doubtsAbout, turnsOf } from './turns.ts';
import { isOpen, isolationOf, type Work } from './work.ts';

/** Takes back what an earlier apply made of files that the worktree has since left as they were. */
async function withdrawn(
  { store, record }: SettleRequest,
  work: Work,
  standing: Change[],
): Promise<Change[]> {
  if (!isOpen(store, record)) return [];
  const changed = new Set(work.changes.map(({ path }) => path));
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

export async function prepareApply(request: SettleRequest): Promise<Settlement> {
  const { store, record, unfinished } = request;
  const { taskId, worktreeId, result, cwd } = record;
  const holderId = holderOf(record);
  const blobs = blobsOf(store, holderId);
  const ledger = await ledgerOf(store, record);
  if (!worktreeId && !ledger) throw workedInPlace(taskId, 'Its changes were not measured.');
  const work = await workOf(store, record);
  const { root } = work;
  const shown = (some: { path: string }[]): string =>
    listSome(
      shownPaths(
        request,
        root,
        some.map(({ path }) => path),
      ),
    );
  const standing = standingSteps(ledger);
  const all = [...work.changes, ...(await withdrawn(request, work, standing))];
  const isChosen = selectorFor(
    request,
    root,
    all.map(({ path }) => path),
  );
  const merged = await mergeChanges(
    root,
    all.filter(({ path }) => isChosen(path)),
    blobs,
    standing,
  );
  const damaged = await pacedFilter(merged.steps, ({ after }) => blobs.isDamaged(after));
  refuseDamaged(request, 'apply', root, merged.steps, damaged);
  const steps = await pacedFilter(merged.steps, ({ after }) => blobs.canRestore(after));
  const uncopied = merged.steps.filter(({ after }) => !blobs.canRestore(after));

  const ignored = await ignoredIn(
    root,
    merged.clashes.map(({ path }) => path),
  );
  const clashes = merged.clashes.filter(({ path }) => !ignored.has(path));
  const hasStood = new Set(standing.map(({ path }) => path));
  const isRepeat = steps.length === 0 && clashes.every(({ path }) => hasStood.has(path));
  if (clashes.length > 0 && !isRepeat)
    throw applyConflict(request, clashes, { root, free: steps.map(({ path }) => path) });
  const edited = `These files have been edited since, and may no longer hold the work: ${shown(clashes)}.`;
  if (isRepeat && !worktreeId && !result.settled && !unfinished)
    throw workedInPlace(
      taskId,
      clashes.length > 0 ? edited : 'None of its changes is missing from the folder.',
    );

  const rest = await mergeChanges(
    root,
    all.filter(({ path }) => !isChosen(path)),
    blobs,
    standing,
  );
  const remaining = [...rest.steps, ...rest.clashes];
  const isPartial = remaining.length > 0;
  const hasWorktree = isOpen(store, record);
  const turns = turnsOf(store, record);
  const passedOver = all.filter(
    ({ path }) => ignored.has(path) || clashes.some((clash) => clash.path === path),
  );
  const warnings: Warning[] = [
    ...doubtsAbout(turns),
    ...warningIf(clashes.length > 0, 'not_applied', edited),
    ...warningIf(
      uncopied.length > 0,
      'not_applied',
      `No copy was kept of these: ${shown(uncopied)}.`,
    ),
    ...(await saveDropped(store, holderId, passedOver)),
    ...warningIf(
      isPartial,
      'partly_settled',
      `These files are not applied yet: ${shown(remaining)}.`,
    ),
  ];
  const user = new Tree(root);
  const above = [...new Set(steps.flatMap(({ path }) => foldersAbove(path)))];
  const newFolders = above.filter((folder) => !user.isFolder(folder));
  const chosenFolders = new Set(
    all.flatMap(({ path }) => (isChosen(path) ? foldersAbove(path) : [])),
  );
  const closes = hasWorktree && !isPartial;
  return {
    action: 'apply',
    root,
    steps,
    newFolders,
    oldFolders: work.oldFolders.filter((folder) => chosenFolders.has(folder)),
    intent: withApplied(ledger, { root, steps, newFolders }),
    settles: hasWorktree && isPartial ? [] : turns,
    closes: closes
      ? { isolation: await isolationOf(store, holderId, cwd), applied: work }
      : undefined,
    isPartial,
    hasGaps: passedOver.length + uncopied.length > 0,
    warnings,
  };
}
