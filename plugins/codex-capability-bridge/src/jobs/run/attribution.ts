// Sorts what changed during a task into its work, other people's, and violations.

import { existsSync, lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Access, isGranted, isScratch, mayWrite } from '../../access/access.ts';
import { type Warning, warningIf } from '../../base/errors.ts';
import { paced, pacedFilter } from '../../base/pace.ts';
import { isInside, isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { foldersAbove, Tree } from '../../base/tree.ts';
import { isSkipped } from '../../checkout/baseline.ts';
import type { Baseline } from '../../checkout/baseline-shape.ts';
import { measureChanges } from '../../checkout/changes.ts';
import { findClashes, removeEmptyFolders, runSteps } from '../../checkout/transaction.ts';
import { setGitActivityApart } from '../../checkout/user-git-activity.ts';
import { type Blobs, NO_COPIES } from '../../patch/blobs.ts';
import { diffStatOf } from '../../patch/diff.ts';
import { type Change, changedFilesOf, invert, rebase } from '../../patch/patch.ts';
import type { Measurement } from '../../tasks/events.ts';
import type { Violation } from '../../tasks/result.ts';
import { type Store, writeState } from '../../tasks/store.ts';
import { type MeasuredTurn, rebaseTurn } from '../../work/measured-turn.ts';
import { isStandIn } from './placeholders.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';

/** What the task's events say about who wrote what, by absolute path. */
interface Authorship {
  /** By the agent's own editing tools. */
  edited: ReadonlySet<string>;
  /** By the bridge itself. */
  saved: ReadonlySet<string>;
  /** The user let the agent out of its sandbox, so nothing that it wrote is a violation. */
  wasLetOut: boolean;
  /** Where it is measured late: what was written after this time has someone else's edits. */
  endedAt?: number;
}

export interface Attribution extends Measurement {
  warnings: Warning[];
}

/** What an agent with no sandbox says that it wrote where no baseline looks: outside the folder, or in an ignored one. */
function unseenViolations(
  access: Access,
  written: ReadonlySet<string>,
  seen: ReadonlySet<string>,
): Violation[] {
  const temps = [tmpdir(), '/tmp'].map(realPath);
  const isTemporary = (path: string): boolean =>
    isInsideAny(temps, path) && !isInsideAny(access.readOnly, path);
  const isUnseen = (path: string): boolean =>
    !seen.has(path) && !isGranted(access, path) && !isTemporary(path) && !isScratch(access, path);
  return [...written]
    .filter(isUnseen)
    .map((path) => ({ path: relativePath(access.reach ?? access.cwd, path), reverted: false }));
}

function behindLinks(path: string): string {
  return existsSync(dirname(path)) ? realPath(path) : path;
}

/** What it displaces is saved in `folder`. */
async function revert(
  root: string,
  change: Change,
  blobs: Blobs,
  folder: string,
): Promise<Violation> {
  const { path } = change;
  const steps = invert([change]);
  const canRevert =
    blobs.canRestore(change.before) && (await findClashes(root, steps, blobs)).length === 0;
  if (!canRevert) return { path, reverted: false };
  await runSteps(root, steps, blobs, folder);
  return { path, reverted: true, savedAt: change.after ? join(folder, path) : undefined };
}

/** An image that the bridge saved in an ignored folder counts too. */
function withSavedFiles(baseline: Baseline, saved: ReadonlySet<string>): Baseline {
  const known = new Map(baseline.known);
  for (const path of saved) {
    const name = relativePath(baseline.root, path);
    if (!baseline.watched.includes(name) && !known.has(name)) known.set(name, null);
  }
  return { ...baseline, known: [...known] };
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

/** Measures the task's changes, reverts its violations, and stores the rest. */
export async function attribute(
  store: Store,
  taskId: string,
  recoveryState: RecoveryState,
  baseline: Baseline,
  authorship: Authorship,
): Promise<Attribution> {
  const { access, unguarded } = recoveryState;
  const { saved, wasLetOut, endedAt } = authorship;
  const blobs = blobsOf(store, taskId, recoveryState);
  const edited = new Set([...authorship.edited].map(behindLinks));
  const couldWrite =
    access.writable.length > 0 || !access.isSandboxed || saved.size + edited.size > 0;
  const measured = await measureChanges(
    withSavedFiles(baseline, saved),
    blobs,
    couldWrite ? undefined : NO_COPIES,
  );
  const tree = new Tree(baseline.root);
  const fromCwd = (path: string): string => relativePath(access.cwd, tree.absolute(path));
  const kept: Change[] = [];
  const { changes, brought, warnings } = await setGitActivityApart(
    baseline,
    measured,
    blobs,
    edited,
  );
  const concurrentChanges = [...brought];
  const violations: Violation[] = [];
  for await (const change of paced(changes)) {
    const path = tree.absolute(change.path);
    if (isStandIn(change) && !edited.has(path)) continue;
    const wasOpen = !access.isSandboxed || mayWrite(access, path) || isInsideAny(unguarded, path);
    if (wasLetOut || saved.has(path) || isGranted(access, path)) kept.push(change);
    else if (edited.has(path) || wasOpen) {
      const violation = edited.has(path)
        ? await revert(baseline.root, change, blobs, store.savedFolder(taskId, 'violations'))
        : { path: change.path, reverted: false };
      violations.push(violation);
      if (!violation.reverted) kept.push({ ...change, reason: change.reason ?? 'violation' });
    } else concurrentChanges.push(change.path);
  }
  if (!access.isSandboxed && !wasLetOut) {
    const seen = new Set(measured.changes.map(({ path }) => tree.absolute(path)));
    violations.push(...unseenViolations(access, edited, seen));
  }

  const newFoldersAbove = (files: { path: string }[]): string[] => {
    const above = new Set(files.flatMap(({ path }) => foldersAbove(path)));
    return measured.newFolders.filter((folder) => above.has(folder));
  };
  removeEmptyFolders(baseline.root, newFoldersAbove(violations));
  const wasWritable = (folder: string): boolean =>
    wasLetOut || !access.isSandboxed || mayWrite(access, tree.absolute(folder));
  const newUnsearched = measured.newUnsearched.filter(wasWritable);
  const isCovered = (folder: string): boolean =>
    baseline.plainFolders.includes(folder) || isSkipped(baseline, folder);
  const blindSpots = baseline.unsearched.filter(
    (folder) => wasWritable(folder) && !isCovered(folder),
  );
  const untouched = await pacedFilter(blindSpots, (folder) =>
    tree.isUntouchedSince(folder, baseline.takenAt),
  );
  const isYounger = ({ path, before }: Change): boolean => {
    if (!endedAt || !tree.info(path)) return false;
    const { mtimeMs, birthtimeMs } = lstatSync(tree.absolute(path));
    // An unpacked file is new, though its time of last change is old.
    return mtimeMs > endedAt || (!before && birthtimeMs > endedAt);
  };
  saveTurn(store, taskId, recoveryState, {
    root: baseline.root,
    changes: kept.map((change) => (isYounger(change) ? { ...change, reason: 'mixed' } : change)),
    newFolders: newFoldersAbove(kept),
    newUnsearched,
    blindSpots,
    untouched,
    isBeyondCwd: !!access.reach,
  });
  const unsearched = [...newUnsearched, ...blindSpots.filter((folder) => !tree.isFolder(folder))];
  const message = `These ignored folders appeared or vanished, and were not searched: ${listSome(unsearched)}.`;
  return {
    changedFiles: changedFilesOf(rebase(kept, baseline.root, access.cwd)),
    // The work is measured and stored by now, and must not fail for want of a count.
    diffStat: kept.length > 0 ? await diffStatOf(kept, blobs).catch(() => undefined) : undefined,
    concurrentChanges: concurrentChanges.map(fromCwd),
    violations: violations.map((violation) => ({ ...violation, path: fromCwd(violation.path) })),
    warnings: [...warnings, ...warningIf(unsearched.length > 0, 'not_searched', message)],
  };
}
