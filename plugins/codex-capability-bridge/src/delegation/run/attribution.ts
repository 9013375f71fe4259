// Sorts what changed during a task into its work, other people's, and violations.

import { existsSync, lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Warning, warningIf } from '../../base/errors.ts';
import { paced, pacedFilter } from '../../base/pace.ts';
import { isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { Measurement } from '../../tasks/events.ts';
import type { Violation } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { type Access, isGranted, isScratch, mayWrite } from '../../workspace/access.ts';
import { isSkipped } from '../../workspace/baseline.ts';
import type { Baseline } from '../../workspace/baseline-shape.ts';
import { NO_COPIES } from '../../workspace/blobs.ts';
import { type Change, measureChanges, toChangedFile } from '../../workspace/changes.ts';
import { diffStatOf } from '../../workspace/diff.ts';
import { findClashes, invert, removeEmptyFolders, runSteps } from '../../workspace/transaction.ts';
import { foldersAbove, Tree } from '../../workspace/tree.ts';
import type { Evidence } from './evidence.ts';
import { setGitsWorkApart } from './gits-work.ts';
import { isStandIn } from './stand-ins.ts';
import { blobsOf, saveChanges } from './task-changes.ts';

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

async function revert(
  store: Store,
  taskId: string,
  root: string,
  change: Change,
): Promise<Violation> {
  const { path } = change;
  const blobs = blobsOf(store, taskId);
  const steps = [invert(change)];
  const folder = store.savedFolder(taskId, 'violations');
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

/** Measures the task's changes, reverts its violations, and stores the rest. */
export async function attribute(
  store: Store,
  taskId: string,
  { access, unguarded }: Evidence,
  baseline: Baseline,
  authorship: Authorship,
): Promise<Attribution> {
  const { saved, wasLetOut, endedAt } = authorship;
  const edited = new Set([...authorship.edited].map(behindLinks));
  const couldWrite =
    access.writable.length > 0 || !access.isSandboxed || saved.size + edited.size > 0;
  const measured = await measureChanges(
    withSavedFiles(baseline, saved),
    blobsOf(store, taskId),
    couldWrite ? undefined : NO_COPIES,
  );
  const tree = new Tree(baseline.root);
  const fromCwd = (path: string): string => relativePath(access.cwd, tree.absolute(path));
  const kept: Change[] = [];
  const { changes, brought, warnings } = await setGitsWorkApart(
    baseline,
    measured,
    blobsOf(store, taskId),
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
        ? await revert(store, taskId, baseline.root, change)
        : { path: change.path, reverted: false };
      violations.push(violation);
      if (!violation.reverted) kept.push(change);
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
  saveChanges(store, taskId, {
    changes: kept.map((change) => (isYounger(change) ? { ...change, isMixed: true } : change)),
    newFolders: newFoldersAbove(kept),
    newUnsearched,
    blindSpots,
    untouched,
    root: access.reach,
  });
  const unsearched = [...newUnsearched, ...blindSpots.filter((folder) => !tree.isFolder(folder))];
  const message = `These ignored folders appeared or vanished, and were not searched: ${listSome(unsearched)}.`;
  return {
    changedFiles: kept.map((change) => toChangedFile({ ...change, path: fromCwd(change.path) })),
    // The work is measured and stored by now, and must not fail for want of a count.
    diffStat:
      kept.length > 0
        ? await diffStatOf(kept, blobsOf(store, taskId), store.taskFolder(taskId)).catch(
            () => undefined,
          )
        : undefined,
    concurrentChanges: concurrentChanges.map(fromCwd),
    violations: violations.map((violation) => ({ ...violation, path: fromCwd(violation.path) })),
    warnings: [...warnings, ...warningIf(unsearched.length > 0, 'not_searched', message)],
  };
}
