import { join } from 'node:path';
import { invalid, type Warning, warningIf } from '../../base/errors.ts';
import { advise, settling, undoingThread } from '../../base/next.ts';
import { paced, pacedFilter } from '../../base/pace.ts';
import { relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { Change } from '../../workspace/changes.ts';
import { saveCopy } from '../../workspace/copies.ts';
import { invert } from '../../workspace/transaction.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import { undoConflict } from './conflicts.ts';
import type { Settlement, SettleRequest } from './journal.ts';
import { type Ledger, readLedger, standingSteps, withUndone } from './ledger.ts';
import { ledgerOf, refuseDamaged } from './restorable.ts';
import { type PastStep, rewind } from './rewind.ts';
import { ignoredIn, selectorFor, shownPaths } from './selection.ts';
import { partsOfThread, turnsOf } from './turns.ts';
import { isOpen } from './work.ts';

/** A task that worked in place, or all the turns of one worktree. */
interface Part {
  record: TaskRecord;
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
async function partsOf({ store, record, wholeThread, unfinished }: SettleRequest): Promise<Part[]> {
  const parts: Part[] = [];
  for (const each of wholeThread ? partsOfThread(store, record) : [record]) {
    const ledger = await ledgerOf(store, each);
    const wasInFolder = !each.worktreeId || /applied|undone/.test(each.result.settled ?? '');
    if (ledger && (wasInFolder || unfinished || standingSteps(ledger).length > 0))
      parts.push({ record: each, ledger });
  }
  if (parts.length === 0) throw nothingToUndo(record);
  return parts;
}

/** The ignored folders that a task in place may have changed unseen. */
function blindSpotsOf(store: Store, { record }: Part): Warning[] {
  const made = record.worktreeId ? undefined : loadChanges(store, record.taskId);
  const folders = made?.blindSpots.filter((folder) => !made.untouched?.includes(folder)) ?? [];
  const message = `Anything that the task changed in these ignored folders stays: ${listSome(folders)}.`;
  return warningIf(folders.length > 0, 'not_searched', message);
}

/** The thread's work that this undo leaves where it is. */
function remainingTurns({ store, record, wholeThread }: SettleRequest, parts: Part[]): Warning[] {
  const covered = new Set(parts.map((part) => holderOf(part.record)));
  const remains = (other: TaskRecord): boolean =>
    isOpen(store, other) ||
    standingSteps(readLedger(store, other)).length > 0 ||
    !!other.result.warnings?.some(({ code }) => code === 'not_measured' && !other.result.settled);
  const others = partsOfThread(store, record).filter(
    (other) => !covered.has(holderOf(other)) && remains(other),
  );
  if (others.length === 0) return [];
  const names = others
    .reverse()
    .map((other) => `${other.taskId}${isOpen(store, other) ? ' (in its worktree)' : ''}`);
  const message = `The work of these turns of the thread remains: ${listSome(names)}.`;
  const next = wholeThread
    ? undefined
    : advise`${undoingThread(record.taskId)} takes back all that is in the folder.`;
  return [{ code: 'turns_remain', message, next }];
}

/** Where undo leaves a file, what it would have put back is saved. */
async function saveUnrestored({ store, record }: SettleRequest, steps: Change[]): Promise<string> {
  const folder = store.savedFolder(holderOf(record), 'previous');
  const blobs = blobsOf(store, holderOf(record));
  let hasCopies = false;
  for await (const { path, after } of paced(steps)) {
    if (!after || !blobs.canRestore(after)) continue;
    saveCopy(folder, path, after, blobs);
    hasCopies = true;
  }
  return hasCopies ? ` What they held before the task is saved in ${folder}.` : '';
}

export async function prepareUndo(request: SettleRequest): Promise<Settlement> {
  const { store, record } = request;
  const blobs = blobsOf(store, holderOf(record));
  const parts = await partsOf(request);
  // The folders of one thread's turns lie in one another.
  const [root = record.cwd] = parts.map(({ ledger }) => ledger.root).sort();
  const fromRoot = ({ ledger }: Part, path: string): string =>
    relativePath(root, join(ledger.root, path));
  const shown = (paths: string[]): string => listSome(shownPaths(request, root, paths));
  const pathsOf = (steps: Change[]): string[] => steps.map(({ path }) => path);
  const changed = parts.flatMap((part) =>
    part.ledger.steps.map(({ path }) => fromRoot(part, path)),
  );
  const isChosen = selectorFor(request, root, [...new Set(changed)]);

  const past: PastStep[] = [];
  const mixed: Change[] = [];
  const uncovered: string[] = [];
  const remaining: string[] = [];
  const ledgers = new Map<string, Ledger>();
  const settles: TaskRecord[] = [];
  for (const part of parts) {
    const own = blobsOf(store, holderOf(part.record));
    const undone = new Set(part.ledger.undone);
    const chosen = part.ledger.steps.filter(({ path }) => isChosen(fromRoot(part, path)));
    for await (const step of paced(chosen)) {
      const { before, after } = step;
      const path = fromRoot(part, step.path);
      blobs.adopt(before, own);
      const hasCopy = blobs.canRestore(before) || own.isDamaged(before);
      if (step.isMixed) mixed.push(invert({ ...step, path }));
      else if (step.wasMovedIn || !hasCopy || (after && !after.hash)) uncovered.push(path);
      else past.push({ path, before, after, wasUndone: undone.has(step.path) });
    }
    const ledger = withUndone(part.ledger, pathsOf(chosen));
    const left = standingSteps(ledger).map(({ path }) => fromRoot(part, path));
    ledgers.set(holderOf(part.record), ledger);
    for (const path of left) remaining.push(path);
    if (left.length === 0 && !isOpen(store, part.record))
      settles.push(...turnsOf(store, part.record));
  }

  const { steps, clashes } = await rewind(root, past, blobs);
  const ignored = await ignoredIn(root, pathsOf(clashes));
  const saved = await saveUnrestored(request, [...clashes, ...mixed]);
  const blocking = pathsOf(clashes).filter((path) => !ignored.has(path));
  if (blocking.length > 0)
    throw await undoConflict(request, blocking, { root, free: pathsOf(steps) }, saved);
  refuseDamaged(
    request,
    'undo',
    root,
    steps,
    await pacedFilter(steps, ({ after }) => !blobs.canRestore(after)),
  );

  const whole = request.paths ? [] : parts;
  const newFolders = whole.flatMap((part) => {
    const made = part.record.worktreeId ? undefined : loadChanges(store, part.record.taskId);
    return made?.newUnsearched.map((folder) => `${shown([fromRoot(part, folder)])}/`) ?? [];
  });
  const beyond = [...shownPaths(request, root, uncovered), ...newFolders];
  const warnings = [
    ...warningIf(
      beyond.length > 0,
      'not_undone',
      `Not undone, as they were too large to copy, or lie in an ignored folder or came from one: ${listSome(beyond)}.`,
    ),
    ...warningIf(
      ignored.size > 0,
      'not_undone',
      `Left alone, as git ignores them and they went on changing: ${shown([...ignored])}.${saved}`,
    ),
    ...warningIf(
      mixed.length > 0,
      'not_undone',
      `Left alone, as git or a later edit changed them too: ${shown(pathsOf(mixed))}.${saved}`,
    ),
    ...whole.flatMap((part) => blindSpotsOf(store, part)),
    ...warningIf(
      remaining.length > 0,
      'partly_settled',
      `These files are not undone: ${shown([...new Set(remaining)])}.`,
    ),
    ...remainingTurns(request, parts),
  ];
  return {
    action: 'undo',
    root,
    steps,
    newFolders: [],
    oldFolders: parts.flatMap((part) =>
      part.ledger.newFolders.map((folder) => fromRoot(part, folder)),
    ),
    ledgers,
    settles,
    isPartial: remaining.length > 0,
    warnings,
  };
}
