// Sorts what changed during a task into its work, other people's, and violations.

import { existsSync, lstatSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { type Access, isGranted } from '../../access/access.ts';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import type { Warning } from '../../base/errors.ts';
import { paced } from '../../base/pace.ts';
import { isInside, realPath, relativePath, relocated } from '../../base/paths.ts';
import { foldersAbove, Tree } from '../../base/tree.ts';
import type { Baseline } from '../../checkout/baseline-shape.ts';
import { type Measured, measureChanges } from '../../checkout/changes.ts';
import { freshenTimes } from '../../checkout/fresh-times.ts';
import { type GitActivity, setGitActivityApart } from '../../checkout/user-git-activity.ts';
import { type Parted, setUsersEditsApart } from '../../checkout/users-edits.ts';
import { type Blobs, NO_COPIES } from '../../patch/blobs.ts';
import { diffStatOf } from '../../patch/diff.ts';
import {
  type Change,
  changedFilesOf,
  type FolderChange,
  madeFolders,
  type Patch,
  pathsOf,
  rebase,
} from '../../patch/patch.ts';
import type { Measurement } from '../../tasks/events.ts';
import { type Store, writeState } from '../../tasks/store.ts';
import { type MeasuredTurn, rebaseTurn } from '../../work/measured-turn.ts';
import { isPlaceholderName, isStandIn } from './placeholders.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';
import { type Authorship, holdToGrant } from './violations.ts';

export interface Attribution extends Measurement {
  warnings: Warning[];
}

function behindLinks(path: string): string {
  return existsSync(dirname(path)) ? realPath(path) : path;
}

/** An image that the bridge saved in an ignored folder counts too. */
function withSavedFiles(baseline: Baseline, saved: ReadonlySet<string>): Baseline {
  const known = new Map(baseline.known);
  for (const path of saved) {
    const name = relativePath(baseline.root, path);
    if (!known.has(name)) known.set(name, null);
  }
  return { ...baseline, known: [...known] };
}

/** Measuring copies no large file, since that may be the user's. */
async function keepWholeCopies(
  tree: Tree,
  work: Patch,
  blobs: Blobs,
  { denyRules }: Baseline,
): Promise<void> {
  for await (const { path, after, reason } of paced(work)) {
    const isWithheld = reason === 'moved in' || ruleAgainst('read', tree.absolute(path), denyRules);
    if (!isWithheld && !blobs.canRestore(after)) blobs.capture(tree, path);
  }
}

/** `turn` starts where the baseline was taken. It is stored by paths from the top of the user's project. */
function saveTurn(
  store: Store,
  taskId: string,
  { isolation, projectRoot }: RecoveryState,
  turn: MeasuredTurn,
): void {
  const top =
    [isolation?.root, projectRoot].find((folder) => folder && isInside(folder, turn.root)) ??
    turn.root;
  writeState(store.taskFile(taskId, 'changes'), {
    ...rebaseTurn(turn, top),
    root: isolation?.source ?? top,
  });
}

/** Where it is measured late, what was written after the task's end has someone else's edits. */
function withLaterEdits(tree: Tree, work: Patch, endedAt?: number): Patch {
  if (!endedAt) return work;
  const isYounger = ({ path, before }: Change): boolean => {
    if (!tree.info(path)) return false;
    const { mtimeMs, birthtimeMs } = lstatSync(tree.absolute(path));
    // An unpacked file is new, though its time of last change is old.
    return mtimeMs > endedAt || (!before && birthtimeMs > endedAt);
  };
  return work.map((change) => (isYounger(change) ? { ...change, reason: 'mixed' } : change));
}

export function grantedAmong(
  access: Access,
  tree: Tree,
  paths: string[],
  users: string[],
): string[] {
  const isUsers = new Set(users);
  return paths.filter((path) => !isUsers.has(path) && isGranted(access, tree.absolute(path)));
}

function foldersOfWork(
  tree: Tree,
  access: Access,
  work: Patch,
  folders: FolderChange[],
): FolderChange[] {
  const aboveWork = new Set(pathsOf(work).flatMap(foldersAbove));
  return folders.filter(
    ({ path }) =>
      aboveWork.has(path) || (isGranted(access, tree.absolute(path)) && !isPlaceholderName(path)),
  );
}

/** What has changed, with the user's own edits and git's set apart. */
export async function measureAuthored(
  baseline: Baseline,
  blobs: Blobs,
  { edited, saved }: Pick<Authorship, 'edited' | 'saved'>,
  maxCopyBytes?: number,
): Promise<{ measured: Measured; git: GitActivity } & Parted> {
  const measured = await measureChanges(withSavedFiles(baseline, saved), blobs, maxCopyBytes);
  const isNamed = (path: string): boolean =>
    edited.has(join(baseline.root, path)) || saved.has(join(baseline.root, path));
  const git = await setGitActivityApart(baseline, measured, blobs, edited);
  const parted = await setUsersEditsApart(
    baseline,
    { ...git, folders: measured.folders },
    blobs,
    isNamed,
  );
  return { measured, git, ...parted };
}

/** Measures the task's changes, reverts its violations, and stores the rest. */
export async function attribute(
  store: Store,
  taskId: string,
  recoveryState: RecoveryState,
  baseline: Baseline,
  reported: Authorship,
): Promise<Attribution> {
  const { access } = recoveryState;
  const spelled = (path: string): string => relocated(path, baseline.root, baseline.root);
  const authorship = {
    ...reported,
    edited: new Set([...reported.edited].map(behindLinks).map(spelled)),
    saved: new Set([...reported.saved].map(spelled)),
  };
  const { edited, saved, endedAt } = authorship;
  const blobs = blobsOf(store, taskId, recoveryState);
  const couldWrite =
    access.writable.length > 0 || !access.isSandboxed || saved.size + edited.size > 0;
  const { measured, git, changes, folders, users } = await measureAuthored(
    baseline,
    blobs,
    authorship,
    couldWrite ? undefined : NO_COPIES,
  );

  const tree = new Tree(baseline.root);
  const savedFolder = store.savedFolder(taskId, 'violations');
  const { work, violations, others } = await holdToGrant(
    { recoveryState, baseline, authorship, blobs, savedFolder },
    { changes, folders },
    pathsOf(measured.changes),
  );

  await keepWholeCopies(tree, work, blobs, baseline);
  const workFolders = foldersOfWork(tree, access, work, folders);
  const made = new Set(madeFolders(workFolders));
  saveTurn(store, taskId, recoveryState, {
    root: baseline.root,
    changes: withLaterEdits(tree, work, endedAt),
    folders: workFolders,
    newRepositories: measured.newUnsearched.filter(
      (path) => posix.basename(path) === '.git' && made.has(posix.dirname(path)),
    ),
    isBeyondCwd: !!access.reach,
  });

  // The next build, of a follow-up or of the user's, must not trust the agent's either.
  if (!endedAt) await freshenTimes(baseline, grantedAmong(access, tree, measured.touched, users));

  const fromCwd = (path: string): string => relativePath(access.cwd, tree.absolute(path));
  const concurrent = new Set([...git.brought, ...users, ...others]);
  for (const { path } of measured.changes.filter(isStandIn)) concurrent.delete(path);
  return {
    changedFiles: changedFilesOf(rebase(work, baseline.root, access.cwd)),
    // The work is measured and stored by now, and must not fail for want of a count.
    diffStat: work.length > 0 ? await diffStatOf(work, blobs).catch(() => undefined) : undefined,
    concurrentChanges: [...concurrent].sort().map(fromCwd),
    violations: violations.map((violation) => ({ ...violation, path: fromCwd(violation.path) })),
    warnings: git.warnings,
  };
}
