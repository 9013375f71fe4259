// Reading what is too long for a result.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { isFolder, writeAtomic } from '../../base/files.ts';
import { LIMITS } from '../../base/limits.ts';
import { advise } from '../../base/next.ts';
import { relativePath } from '../../base/paths.ts';
import { removeFile } from '../../base/removal.ts';
import { sliceWhole } from '../../base/text.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { Change } from '../../workspace/changes.ts';
import { diffWithout } from '../../workspace/diff.ts';
import { repositoryAround } from '../../workspace/git.ts';
import { maskDiff, pageWarnings } from '../masks.ts';
import { denialsFor } from '../plan/denials.ts';
import { raceDiff } from '../race/diff.ts';
import type { Caller } from '../request.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import { keptWork } from '../settle/kept-work.ts';
import { turnsOf } from '../settle/turns.ts';
import { readWorktree } from '../settle/work.ts';
import { diffSoFar } from './so-far.ts';
import { waitFor } from './tasks.ts';

const ENDING_MS = 2000;

/** A part of a text of `total` characters, which begins at `start`. */
interface Window {
  text: string;
  start: number;
  total: number;
}

/** What is read before an apply must be what is applied: all turns, and edits by hand. */
async function changesToShow(
  store: Store,
  record: TaskRecord,
): Promise<{ changes: Change[]; holderId: string; root: string }> {
  const { taskId, worktreeId, result } = record;
  const isRunning = result.status === 'running';
  const measured = loadChanges(store, taskId);
  const isAlone = turnsOf(store, record).length === 1;
  // Once a thread is applied, each of its turns shows its own part.
  if (worktreeId && !isRunning && (isAlone || result.settled !== 'applied')) {
    const hasTree = isFolder(store.worktreeFile(worktreeId, 'tree'));
    const work = hasTree
      ? (await readWorktree(store, worktreeId)).work
      : await keptWork(store, record);
    const from = isAlone && !measured?.root ? record.cwd : work.root;
    const changes = work.changes.map((change) => ({
      ...change,
      path: relativePath(from, join(work.root, change.path)),
    }));
    return { changes, holderId: worktreeId, root: from };
  }
  if (measured)
    return { changes: measured.changes, holderId: taskId, root: measured.root ?? record.cwd };
  throw new BridgeError(
    'not_found',
    `Task ${taskId} is ${result.status}, and its changes have not been measured.`,
    isRunning
      ? advise`Wait for it to end, with ${{ action: 'wait', taskId }}.`
      : 'Look at the folder with "git diff".',
  );
}

/** The folder at which the paths of an ended task's diff start. */
export async function diffRootOf(store: Store, record: TaskRecord): Promise<string> {
  return (await changesToShow(store, record)).root;
}

/** In UTF-16, each character's place in the file is known, so a page costs only its own size. */
function readWindow(path: string, offset: number): Window {
  const file = openSync(path, 'r');
  try {
    const total = fstatSync(file).size >> 1;
    // One character more at each end shows whether the page would split a surrogate pair.
    const start = Math.max(Math.min(offset, total) - 1, 0);
    const bytes = Buffer.alloc((LIMITS.answerChars + 2) * 2);
    const size = readSync(file, bytes, 0, bytes.length, start * 2);
    const text = bytes.toString('utf16le', 0, size);
    const isHalf = /^[\udc00-\udfff]/.test(text);
    return isHalf ? { text: text.slice(1), start: start + 1, total } : { text, start, total };
  } finally {
    closeSync(file);
  }
}

/** The last part of the text that `window` shows. */
function endOf(store: Store, taskId: string, { text, start, total }: Window): string {
  const hasEnd = start + text.length >= total;
  return hasEnd && start === 0
    ? text
    : readWindow(store.taskFile(taskId, 'diff'), Math.max(total - 100, 0)).text;
}

function wholeWindow(text: string): Window {
  return { text, start: 0, total: text.length };
}

/** A diff's paths start at the task's folder, or at the top of its repository. */
function deniedIn({ settings }: Caller, { cwd }: TaskRecord): (path: string) => boolean {
  const top = repositoryAround(cwd) ?? cwd;
  const denials = denialsFor(settings, top, cwd);
  return (path) => [cwd, top].some((folder) => denials.ruleFor(join(folder, path)));
}

async function plainDiff(caller: Caller, record: TaskRecord): Promise<string> {
  const { store } = caller;
  const { taskId } = record;
  if (record.result.attempts)
    return raceDiff(store, record.result, (attempt) => plainDiff(caller, attempt));
  const isDenied = deniedIn(caller, record);
  if (record.result.status === 'running') {
    // The task's end removes what it is measured against.
    const soFar = await diffSoFar(store, taskId, isDenied).catch(() => undefined);
    const latest = await waitFor(store, taskId, soFar === undefined ? ENDING_MS : 0);
    if (latest.result.status !== 'running') return plainDiff(caller, latest);
    if (soFar !== undefined) return soFar;
  }
  const { changes, holderId } = await changesToShow(store, record);
  return diffWithout(isDenied, changes, blobsOf(store, holderId), store.taskFolder(taskId));
}

/** The first page makes the diff afresh. The later ones are of that same diff. */
async function diffWindow(caller: Caller, record: TaskRecord, offset: number): Promise<Window> {
  const { store, settings } = caller;
  const { taskId } = record;
  const file = store.taskFile(taskId, 'diff');
  if (offset > 0 && store.has(taskId, 'diff')) return readWindow(file, offset);
  const plain = await plainDiff(caller, record);
  const diff = maskDiff(plain, settings.redactEmails);
  if (diff.length > LIMITS.answerChars) writeAtomic(file, Buffer.from(diff, 'utf16le'));
  else removeFile(file);
  return wholeWindow(diff);
}

/** One page of a task's whole answer or diff. Both were masked whole, so no page shows half a secret. */
export async function pageOf(
  caller: Caller,
  record: TaskRecord,
  detail: 'answer' | 'diff',
  offset: number,
): Promise<object> {
  const { text, start, total } =
    detail === 'diff'
      ? await diffWindow(caller, record, offset)
      : wholeWindow(caller.store.readAnswer(record.taskId) ?? '');
  const skipped = sliceWhole(text, 0, offset - start).length;
  let page = sliceWhole(text, skipped, skipped + LIMITS.answerChars);
  // Control characters take six times their length in JSON.
  while (JSON.stringify(page).length > LIMITS.resultChars - 1000)
    page = sliceWhole(page, 0, page.length >> 1);
  const end = start + skipped + page.length;
  const { taskId, status } = record.result;
  return {
    status,
    taskId,
    [detail]: page,
    offset: start + skipped,
    nextOffset: end < total ? end : undefined,
    totalCharacters: total,
    // The count of a diff's masks is in its last line.
    warnings: pageWarnings(
      detail,
      endOf(caller.store, record.taskId, { text, start, total }),
      record.result,
    ),
  };
}
