// A task's diff: of what it has done so far, of what it left, or of what an apply would bring in.

import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { Masker } from '../../base/masker.ts';
import { advise } from '../../base/next.ts';
import { relativePath } from '../../base/paths.ts';
import { removeTree } from '../../base/removal.ts';
import { secretValuesIn } from '../../base/secret-values.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { isGranted } from '../../workspace/access.ts';
import { Blobs, isEmptyFile } from '../../workspace/blobs.ts';
import { type Change, measureChanges } from '../../workspace/changes.ts';
import { ruleAgainst } from '../../workspace/denials/matcher.ts';
import { diffWithout } from '../../workspace/diff.ts';
import { repositoryAround } from '../../workspace/git.ts';
import { isFileOfSecrets, secretValuesOf } from '../../workspace/secret-files.ts';
import { readDenials, readingDeniedIn } from '../plan/denials.ts';
import { raceDiff } from '../race/diff.ts';
import type { Caller } from '../request.ts';
import { loadEvidence } from '../run/evidence.ts';
import { blobsOf, loadChanges } from '../run/task-changes.ts';
import { keptWork } from '../settle/kept-work.ts';
import { turnsOf } from '../settle/turns.ts';
import { readWorktree } from '../settle/work.ts';
import { waitFor } from './tasks.ts';

const ENDING_MS = 2000;

/** What has changed in a running task's grant. Its copies are made apart, and none is kept. */
async function diffSoFar(
  store: Store,
  taskId: string,
  isDenied: (path: string) => boolean,
): Promise<string> {
  const { baseline, access, placeholders = [] } = loadEvidence(store, taskId) ?? {};
  if (!baseline || !access?.writable.length) return '';
  const folder = store.makeWorkFolder(taskId);
  try {
    const blobs = new Blobs(join(folder, 'blobs'));
    const { changes } = await measureChanges(baseline, blobs);
    const work = changes.filter(({ path, after }) => {
      const absolute = join(baseline.root, path);
      const isPlaceholder = placeholders.includes(absolute) && isEmptyFile(after);
      return isGranted(access, absolute) && !isPlaceholder;
    });
    return await diffWithout(isDenied, work, blobs, folder);
  } finally {
    await removeTree(folder);
  }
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

/** A diff's paths start at the task's folder, or at the top of its repository. */
function deniedIn({ settings }: Caller, { cwd }: TaskRecord): (path: string) => boolean {
  const top = repositoryAround(cwd) ?? cwd;
  const { rules } = readDenials(settings, { projectRoot: top, cwd });
  return (path) => [cwd, top].some((folder) => ruleAgainst('read', join(folder, path), rules));
}

/** Unmasked. */
export async function plainDiff(caller: Caller, record: TaskRecord): Promise<string> {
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

/** With the project's secrets as they are now, and those that the diff itself shows of a file of secrets. */
export async function maskerForDiff(
  caller: Caller,
  { cwd }: TaskRecord,
  diff: string,
): Promise<Masker> {
  const ofSecrets = diff
    .split(/^(?=diff --git )/m)
    .filter((part) => isFileOfSecrets(/^diff --git .* "?b\/(.*?)"?$/m.exec(part)?.[1] ?? ''));
  const shown = ofSecrets.flatMap((part) => {
    const hunks = part.slice(Math.max(part.indexOf('\n@@ '), 0));
    return secretValuesIn(hunks.replace(/^(@@ .*? @@|[ +-])/gm, ''));
  });
  const top = repositoryAround(cwd) ?? cwd;
  const { matches } = await readingDeniedIn(caller, top);
  const present = await secretValuesOf(top, matches, caller.store.home);
  return new Masker(caller.settings.redactEmails, [...shown, ...present]);
}
