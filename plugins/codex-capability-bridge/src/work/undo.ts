import { join } from 'node:path';
import { invalid, type Warning } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { advise, inTurn, type Next, settling, settlingOnly, undoingThread } from '../base/next.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { relativePath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { Tree } from '../base/tree.ts';
import { saveCopy } from '../checkout/copies.ts';
import { ignoredIn } from '../git/status.ts';
import {
  type Change,
  type FolderChange,
  invertFolders,
  type Patch,
  pathsOf,
  without,
} from '../patch/patch.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { MAX_SPELLED_OUT, undoConflict } from './conflicts.ts';
import { sparingIgnoreFile } from './image-folder.ts';
import { type Settlement, type SettleRequest, withoutEffect } from './journal.ts';
import { type Ledger, standingSteps, withUndone } from './ledger.ts';
import type { MeasuredTurn } from './measured-turn.ts';
import { ledgerOf, refuseDamaged } from './restorable.ts';
import { type PastStep, rewind } from './rewind.ts';
import { selectorFor, shownPaths, warnerFor } from './selection.ts';
import { stagedWarnings } from './staged.ts';
import { type Work, worksOfThread } from './work.ts';

/** A task that worked in place, or all the turns of one worktree. */
interface Part {
  work: Work;
  ledger: Ledger;
}

function nothingToUndo({ taskId, worktreeId, result }: TaskRecord): Error {
  if (!worktreeId) {
    const message = `The changes of task ${taskId} were not measured, so they cannot be undone.`;
    return invalid(message, 'Restore the files with git or from a backup.');
  }
  return invalid(
    `Task ${taskId} is isolated and has not been applied, so there is nothing to undo.`,
    result.settled
      ? advise`${settling(taskId, 'apply')} brings its work back.`
      : advise`Drop its work with ${settling(taskId, 'discard')}.`,
  );
}

/** Newest first. */
function partsOf({ store, record, work, wholeThread, unfinished }: SettleRequest): Part[] {
  const parts = (wholeThread ? worksOfThread(store, record) : [work]).flatMap((each) => {
    const ledger = ledgerOf(each);
    const { settled } = each.record.result;
    const wasInFolder = !each.isIsolated || settled === 'applied' || settled === 'undone';
    // A worktree that is open, and has a ledger, was applied in part.
    const counts =
      wasInFolder || each.hasWorktree || unfinished || standingSteps(ledger).length > 0;
    return ledger && counts ? { work: each, ledger } : [];
  });
  if (parts.length === 0) throw nothingToUndo(record);
  return parts;
}

function fromRoot(root: string, { work }: Part, path: string): string {
  return relativePath(root, join(work.root, path));
}

function madeInPlace({ work }: Part): MeasuredTurn | undefined {
  return work.isIsolated ? undefined : work.measuredTurn();
}

/** Of the tasks in place, by paths from `root`. */
function foldersToRestore(root: string, parts: Part[]): FolderChange[] {
  const made = parts.flatMap((part) =>
    (madeInPlace(part)?.folders ?? []).map((folder) => ({
      ...folder,
      path: fromRoot(root, part, folder.path),
    })),
  );
  // The parts come newest first, and the oldest has the last word.
  return [...new Map(invertFolders(made).map((folder) => [folder.path, folder])).values()];
}

/** Those that the user has not worked in since. */
async function repositoriesToRemove(root: string, parts: Part[]): Promise<string[]> {
  const tree = new Tree(root);
  const unused: string[] = [];
  for (const part of parts) {
    const { store, id } = part.work;
    const endedAt = linkStats(store.taskFile(id, 'changes'))?.mtimeMs ?? 0;
    for (const folder of madeInPlace(part)?.newRepositories ?? []) {
      const path = fromRoot(root, part, folder);
      // A mere "git status" writes the index.
      const isUsed = await tree.hasChangedSince(path, endedAt, (each) => each === `${path}/index`);
      if (tree.isFolder(path) && !isUsed) unused.push(path);
    }
  }
  return unused;
}

/** The thread's work that this undo leaves where it is. */
function remainingTurns({ store, record, wholeThread }: SettleRequest, parts: Part[]): Warning[] {
  const covered = new Set(parts.map(({ work }) => work.id));
  const isUnmeasured = ({ result }: TaskRecord): boolean =>
    !result.settled && !!result.warnings?.some(({ code }) => code === 'not_measured');
  const remains = (work: Work): boolean =>
    work.hasWorktree || work.standing.length > 0 || isUnmeasured(work.record);
  const others = worksOfThread(store, record).filter(
    (work) => !covered.has(work.id) && remains(work),
  );
  if (others.length === 0) return [];
  const names = others
    .reverse()
    .map((work) => `${work.record.taskId}${work.hasWorktree ? ' (in its worktree)' : ''}`);
  const message = `The work of these turns of the thread remains: ${listSome(names)}.`;
  const next = wholeThread
    ? undefined
    : advise`${undoingThread(record.taskId)} takes back all that is in the folder.`;
  return [{ code: 'turns_remain', message, next }];
}

/** Where undo leaves a file, what it would have put back is saved. */
async function saveUnrestored({ store, id, blobs }: Work, steps: Patch): Promise<string> {
  const folder = store.savedFolder(id, 'previous');
  let hasCopies = false;
  for await (const { path, after } of paced(steps)) {
    if (!after || !blobs.canRestore(after)) continue;
    saveCopy(folder, path, after, blobs);
    hasCopies = true;
  }
  return hasCopies ? ` What they held before the task is saved in ${folder}.` : '';
}

/** The chosen steps of all parts, by paths from `root`, sorted by whether they can be taken back. */
async function sortSteps(
  { blobs }: Work,
  root: string,
  parts: Part[],
): Promise<{ past: PastStep[]; mixed: Change[]; uncovered: string[] }> {
  const past: PastStep[] = [];
  const mixed: Change[] = [];
  const uncovered: string[] = [];
  for (const part of parts) {
    const own = part.work.blobs;
    const undone = new Set(part.ledger.undone);
    for await (const step of paced(without(part.ledger.steps, part.ledger.ceded ?? []))) {
      const { before, after } = step;
      const path = fromRoot(root, part, step.path);
      blobs.adopt(before, own);
      const wasCopied = blobs.canRestore(before) || own.isDamaged(before);
      if (step.reason === 'mixed') mixed.push({ path, before: after, after: before });
      else if (step.reason === 'moved in') mixed.push({ path, before: after, after: null });
      else if (!wasCopied || (after && !after.hash)) uncovered.push(path);
      else past.push({ path, before, after, wasUndone: undone.has(step.path) });
    }
  }
  return { past, mixed, uncovered };
}

/** Throws where a file cannot be taken back without a loss. */
async function takeBack(
  request: SettleRequest,
  root: string,
  parts: Part[],
): Promise<{ steps: Patch; leftOut: string[]; warnings: Warning[]; isAbsent: boolean }> {
  const { blobs } = request.work;
  const { past, mixed, uncovered } = await sortSteps(request.work, root, parts);
  const { steps, clashes, absent } = await rewind(root, past, blobs);
  const begun = new Set(pathsOf(request.unfinished?.steps ?? []));
  const missing = absent.filter((path) => !begun.has(path));
  const ignored = await ignoredIn(root, pathsOf(clashes));
  const saved = await saveUnrestored(request.work, [...clashes, ...mixed]);
  const blocking = pathsOf(clashes).filter((path) => !ignored.has(path));
  if (blocking.length > 0)
    throw await undoConflict(request, blocking, { root, free: pathsOf(steps) }, saved);
  const damaged = await pacedFilter(steps, ({ after }) => !blobs.canRestore(after));
  refuseDamaged(request, 'undo', root, steps, damaged);

  const whole = request.paths ? [] : parts;
  const unmeasured = whole.flatMap((part) =>
    (madeInPlace(part)?.unmeasured ?? []).map((folder) => fromRoot(root, part, folder)),
  );
  const warnOf = warnerFor(request, root);
  const warnings = [
    ...warnOf(
      missing,
      'not_in_folder',
      'These files did not hold the work, so nothing was undone in them',
      ' If it is stashed or on another branch, it is still there.',
    ),
    ...warnOf(
      [...uncovered, ...unmeasured],
      'not_undone',
      'Not undone, as the bridge has no whole copy of them',
    ),
    ...(await stagedWarnings(request, root, steps, past)),
  ];
  const isAbsent = missing.length > 0 && steps.length === 0 && !request.unfinished;
  return { steps, leftOut: [...ignored, ...pathsOf(mixed)], warnings, isAbsent };
}

/** An apply covers one part, so a thread comes back by one for each, oldest first. */
function threadsWayBack(request: SettleRequest, chosen: Part[]): Next | undefined {
  const withWork = chosen.filter(({ ledger }) => ledger.steps.length > 0);
  const standing = withWork.filter(({ ledger }) => standingSteps(ledger).length > 0);
  const undone = standing.length > 0 ? standing : withWork;
  const [first, ...later] = undone.toReversed().map(({ work: { record }, ledger }) => {
    if (!request.paths) return settling(record.taskId, 'apply');
    const paths = shownPaths({ ...request, record }, ledger.root, pathsOf(ledger.steps));
    return settlingOnly(record.taskId, 'apply', paths.length > MAX_SPELLED_OUT ? [] : paths);
  });
  if (!first) return undefined;
  if (later.length === 0) return advise`${first} brings the work back.`;
  return inTurn(
    advise`To bring the work back, apply each turn in order. First use ${first}.`,
    ...later.map((step) => advise`Then use ${step}.`),
  );
}

/** Records nothing, so that the undo can be made once the work is back. */
function notInFolder(
  { record, paths, wholeThread }: SettleRequest,
  root: string,
  warnings: Warning[],
): Settlement {
  const again = { ...settling(record.taskId, 'undo'), paths, wholeThread };
  const next = advise`Nothing was changed: the work is not in the folder. If it is stashed or on another branch, pop the stash or switch back, then use ${again}.`;
  return withoutEffect('undo', root, warnings, next);
}

function pathsIn(root: string, parts: Part[], pick: (ledger: Ledger) => string[]): string[] {
  return parts.flatMap((part) => pick(part.ledger).map((path) => fromRoot(root, part, path)));
}

/** The parts with only the steps that the request names, and as they will be once those are undone. */
function choose(
  request: SettleRequest,
  parts: Part[],
): { root: string; chosen: Part[]; afterwards: Part[] } {
  // The folders of one thread's turns lie in one another.
  const [root = request.record.cwd] = parts.map(({ work }) => work.root).sort();
  const changed = pathsIn(root, parts, ({ steps }) => pathsOf(steps));
  const isChosen = selectorFor(request, root, changed);
  const chosen: Part[] = [];
  const afterwards: Part[] = [];
  for (const part of parts) {
    const steps = part.ledger.steps.filter(({ path }) => isChosen(fromRoot(root, part, path)));
    chosen.push({ ...part, ledger: { ...part.ledger, steps } });
    afterwards.push({ ...part, ledger: withUndone(part.ledger, pathsOf(steps)) });
  }
  return { root, chosen, afterwards };
}

/** What an undo would do to the user's folder now. A file that would clash counts too. */
export async function stepsOfUndo(request: SettleRequest): Promise<Patch> {
  const { blobs } = request.work;
  const { root, chosen } = choose(request, partsOf(request));
  // The lines that go can be counted only from the bytes that each part wrote.
  for (const { work, ledger } of chosen)
    for await (const { after } of paced(ledger.steps)) blobs.adopt(after, work.blobs);
  const { past } = await sortSteps(request.work, root, chosen);
  const { steps, clashes } = await rewind(root, past, blobs);
  return [...sparingIgnoreFile(root, steps), ...clashes];
}

export async function prepareUndo(request: SettleRequest): Promise<Settlement> {
  const { unfinished } = request;
  const parts = partsOf(request);
  const { root, chosen, afterwards } = choose(request, parts);
  const { steps, leftOut, warnings, isAbsent } = await takeBack(request, root, chosen);
  if (isAbsent) return notInFolder(request, root, warnings);
  const hasWork = (part: Part): boolean =>
    part.ledger.steps.length > 0 || !!madeInPlace(part)?.folders.length;
  if (!unfinished && !parts.some(hasWork)) {
    const all = [...warnings, ...remainingTurns(request, parts)];
    return withoutEffect('undo', root, all, 'There is nothing to undo: the task changed no file.');
  }
  const remaining = pathsIn(root, afterwards, (ledger) => pathsOf(standingSteps(ledger)));
  const isSettled = (part: Part): boolean =>
    hasWork(part) && standingSteps(part.ledger).length === 0 && !part.work.hasWorktree;
  const finished = afterwards.filter(isSettled);
  return {
    action: 'undo',
    root,
    steps: sparingIgnoreFile(root, steps),
    newFolders: [],
    oldFolders: pathsIn(root, parts, ({ newFolders }) => newFolders),
    folders: foldersToRestore(root, finished),
    removedFolders: await repositoriesToRemove(root, finished),
    leftOut,
    ledgers: new Map(afterwards.map((part) => [part.work, part.ledger])),
    settles: finished.flatMap(({ work }) => work.turns),
    isPartial: remaining.length > 0,
    next: request.wholeThread ? threadsWayBack(request, chosen) : undefined,
    warnings: [
      ...warnings,
      ...warnerFor(request, root)(remaining, 'partly_settled', 'These files are not undone'),
      ...remainingTurns(request, parts),
    ],
  };
}
