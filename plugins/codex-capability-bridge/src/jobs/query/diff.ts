// A task's diff: of what it has done so far, of what it left, or of what an apply would bring in.

import { join } from 'node:path';
import { isGranted } from '../../access/access.ts';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { isFileOfSecrets, secretValuesOf } from '../../access/secret-files.ts';
import { BridgeError, hasKind } from '../../base/errors.ts';
import { Masker } from '../../base/masker.ts';
import { advise } from '../../base/next.ts';
import { relativePath, relocated } from '../../base/paths.ts';
import { removeTree } from '../../base/removal.ts';
import { secretValuesIn } from '../../base/secret-values.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { repositoryAround } from '../../git/repository.ts';
import type { Caller } from '../../kinds/request.ts';
import { Blobs, isEmptyFile } from '../../patch/blobs.ts';
import { diffOf } from '../../patch/diff.ts';
import { rebase } from '../../patch/patch.ts';
import { markedSpellings } from '../../patch/raw-bytes.ts';
import { readDenials, readingDeniedIn } from '../../plan/denials.ts';
import { isGroup, membersOf, shownMember } from '../../tasks/group.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { readBase } from '../../work/base.ts';
import { layersMovedBy } from '../../work/layers.ts';
import { type Content, Work } from '../../work/work.ts';
import { currentRecord } from '../current-record.ts';
import { loadRecoveryState } from '../run/recovery-state.ts';
import { waitFor } from './tasks.ts';

const ENDING_MS = 2000;

/** A diff's paths start at the task's folder, unless the work may lie beyond it. */
export function diffRootOf(work: Work): string {
  const isWide = work.measuredTurn()?.isBeyondCwd || (work.turns.length > 1 && showsAllTurns(work));
  return isWide ? work.root : work.record.cwd;
}

/** What is read before an apply must be what is applied. All turns in a worktree are applied and undone as one. */
function showsAllTurns({ isIsolated, record }: Work): boolean {
  return isIsolated && record.result.status !== 'running';
}

async function changesToShow(work: Work): Promise<Pick<Content, 'changes' | 'folders'>> {
  const { taskId, result } = work.record;
  if (work.record.isSum) return { changes: readBase(work.store, taskId)?.laid ?? [] };
  if (showsAllTurns(work)) return work.contentToShow();
  const measured = work.measuredTurn();
  if (measured) return measured;
  throw new BridgeError(
    'not_found',
    `Task ${taskId} is ${result.status}, and its changes have not been measured.`,
    result.status === 'running'
      ? advise`Wait for it to end, with ${{ action: 'wait', taskId }}.`
      : 'Look at the folder with "git diff".',
  );
}

/** By paths from the user's folder `root`. */
function deniedIn(
  { settings }: Caller,
  { cwd }: TaskRecord,
  root: string,
): (path: string) => boolean {
  const { rules } = readDenials(settings, { projectRoot: repositoryAround(cwd) ?? cwd, cwd });
  return (path) => !!ruleAgainst('read', join(root, path), rules);
}

/** What has changed in a running task's grant. Its copies are made apart, and none is kept. */
async function diffSoFar(caller: Caller, record: TaskRecord): Promise<string> {
  const { store } = caller;
  const {
    baseline,
    access,
    isolation,
    placeholders = [],
  } = loadRecoveryState(store, record.taskId) ?? {};
  if (!baseline || !access?.writable.length) return '';
  const folder = store.makeWorkFolder(record.taskId);
  try {
    const blobs = new Blobs(folder);
    const { changes } = await measureChanges(baseline, blobs);
    const granted = changes.filter(({ path, after }) => {
      const absolute = join(baseline.root, path);
      const isPlaceholder = placeholders.includes(absolute) && isEmptyFile(after);
      return isGranted(access, absolute) && !isPlaceholder;
    });
    const root = isolation
      ? relocated(baseline.root, isolation.root, isolation.source)
      : baseline.root;
    return await diffOf(granted, blobs, deniedIn(caller, record, root));
  } finally {
    await removeTree(folder);
  }
}

/** While the group shows no one member, the work of each in turn. */
async function diffOfGroup(caller: Caller, { result }: TaskRecord): Promise<string> {
  const diffOfMember = async (taskId: string): Promise<string> =>
    plainDiff(caller, await currentRecord(caller.store, taskId));
  const shown = shownMember(result);
  if (shown) return diffOfMember(shown);
  let text = '';
  for (const { taskId, number, agent } of membersOf(result)) {
    const diff = await diffOfMember(taskId).catch((error) => {
      if (!hasKind(error, 'not_found')) throw error;
      return `# ${error.message}\n`;
    });
    text += `# Attempt ${number}, by ${agent}: task ${taskId}\n${diff}`;
  }
  return text;
}

/** A diff shows only a task's own work. This line, which git skips, says what else is settled with it. */
export function baseNote(store: Store, record: TaskRecord): string {
  if (record.isSum) return '';
  const isApplied = record.result.settled === 'applied';
  const layers = layersMovedBy(new Work(store, record), isApplied ? 'undo' : 'apply');
  if (layers.length === 0) return '';
  const lead = isApplied ? 'An undo also takes back' : 'An apply also lands';
  const ids = [...new Set(layers.map(({ id }) => id))];
  return `# ${lead} the work on which this stands. Read the diff of: ${ids.join(', ')}\n`;
}

/** Unmasked. */
export async function plainDiff(caller: Caller, record: TaskRecord): Promise<string> {
  const { store } = caller;
  if (isGroup(record.result)) return diffOfGroup(caller, record);
  if (record.result.status === 'running') {
    // The task's end removes what it is measured against.
    const soFar = await diffSoFar(caller, record).catch(() => undefined);
    const latest = await waitFor(store, record.taskId, soFar === undefined ? ENDING_MS : 0);
    if (latest.result.status !== 'running') return plainDiff(caller, latest);
    if (soFar !== undefined) return soFar;
  }
  const work = new Work(store, record);
  const root = diffRootOf(work);
  const { changes, folders = [] } = await changesToShow(work);
  return diffOf(
    rebase(changes, work.root, root),
    work.blobs,
    deniedIn(caller, record, root),
    folders.map((folder) => ({
      ...folder,
      path: relativePath(root, join(work.root, folder.path)),
    })),
  );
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
  const marked = present.flatMap((value) => markedSpellings(value, diff));
  return new Masker(caller.settings.redactEmails, [...shown, ...present, ...marked]);
}
