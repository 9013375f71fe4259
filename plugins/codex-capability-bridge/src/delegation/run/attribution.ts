import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { AGENTS } from '../../agents/registry.ts';
import { messageOf, type Warning, warningIf } from '../../base/errors.ts';
import { isInsideAny, realPath, relativePath } from '../../base/paths.ts';
import { isAlive } from '../../base/process-tree.ts';
import { listSome } from '../../base/text.ts';
import { readClaims } from '../../tasks/claims.ts';
import type { TaskResult, Violation } from '../../tasks/result.ts';
import { readState, type Store, type TaskRecord, writeState } from '../../tasks/store.ts';
import { type Access, isGranted, mayWrite, writablePathsOf } from '../../workspace/access.ts';
import type { Baseline } from '../../workspace/baseline.ts';
import { Blobs, hashOf, NO_COPIES } from '../../workspace/blobs.ts';
import {
  type Change,
  type ChangeSet,
  measureChanges,
  toChangedFile,
} from '../../workspace/changes.ts';
import { isStandInName, removePlaceholders } from '../../workspace/placeholders.ts';
import { findClashes, invert, removeEmptyFolders, runSteps } from '../../workspace/transaction.ts';
import { Tree } from '../../workspace/tree.ts';
import { commitPaths } from '../../workspace/worktree.ts';
import {
  addToIsolatedWork,
  type Isolation,
  readIsolatedWork,
  removeIsolation,
} from './worktree.ts';

/** All that is needed to wind a task up. It is on disk before the agent acts, so another process can do that too. */
export interface Evidence {
  access: Access;
  isolation?: Isolation;
  placeholders: string[];
  /** Protected paths that are links, which a sandbox cannot hold in place. */
  unguarded: string[];
  baseline?: Baseline;
  /** Why there is no baseline. */
  notMeasured?: string;
}

/** What only the process that ran the task knows. */
interface Testimony {
  /** By the agent's own events. */
  written: ReadonlySet<string>;
  /** By the bridge itself. */
  ownWrites: ReadonlySet<string>;
  /** The user let the agent out of its sandbox, so nothing that it wrote is a violation. */
  wasLetOut: boolean;
  /** The comparison, where the task could not write and it was begun early. */
  compared?: Promise<ChangeSet>;
}

type Measured = Pick<TaskResult, 'changedFiles' | 'concurrentChanges' | 'violations'> & {
  warnings: Warning[];
};

export function saveEvidence(store: Store, taskId: string, evidence: Evidence): void {
  writeState(store.scratch(taskId, 'evidence.json'), evidence);
}

export function loadEvidence(store: Store, taskId: string): Evidence | undefined {
  return readState(store.scratch(taskId, 'evidence.json'));
}

export function clearPlaceholders(
  store: Store,
  taskId: string,
  { placeholders, access }: Evidence,
): void {
  const others = readClaims(store).filter(
    (claim) => claim.taskId !== taskId && isAlive(claim.owner),
  );
  const own = writablePathsOf(access);
  // A task that holds the same path is one that waits to recover this one, or is nested with it.
  const held = others.flatMap(({ paths = [] }) => paths).filter((path) => !own.includes(path));
  removePlaceholders(placeholders, access, held);
}

export function blobsOf(store: Store, taskId: string): Blobs {
  return new Blobs(store.folder(taskId, 'blobs'));
}

interface TaskChanges extends ChangeSet {
  /** Ignored folders that the task could write, and that nobody compared. */
  blindSpots: string[];
}

export function loadChanges(store: Store, taskId: string): TaskChanges | undefined {
  return readState(store.folder(taskId, 'changes.json'));
}

/** An empty file that a sandbox made or cleared, perhaps that of another task in the same folder. */
function isStandIn({ path, before, after }: Change): boolean {
  const names = Object.values(AGENTS).flatMap(({ standIns }) => standIns);
  return (
    !(before && after) &&
    (before ?? after)?.hash === hashOf(Buffer.alloc(0)) &&
    isStandInName(path, names)
  );
}

/** What an agent with no sandbox says that it wrote where no baseline looks: outside the folder, or in an ignored one. */
function unseenViolations(
  access: Access,
  written: ReadonlySet<string>,
  seen: ReadonlySet<string>,
): Violation[] {
  const temps = [tmpdir(), '/tmp'].map(realPath);
  const isScratch = (path: string): boolean =>
    isInsideAny(temps, path) && !isInsideAny(access.readOnly, path);
  const isUnseen = (path: string): boolean =>
    !seen.has(path) && !isGranted(access, path) && !isScratch(path);
  return [...written]
    .filter(isUnseen)
    .map((path) => ({ path: relativePath(access.cwd, path), reverted: false }));
}

function behindLinks(path: string): string {
  return existsSync(dirname(path)) ? realPath(path) : path;
}

function revert(store: Store, taskId: string, root: string, change: Change): Violation {
  const [blobs, step, saveIn] = [
    blobsOf(store, taskId),
    invert(change),
    store.saved(taskId, 'violations'),
  ];
  if (!blobs.canRestore(change.before) || findClashes(root, [step], blobs).length > 0) {
    return { path: change.path, reverted: false };
  }
  runSteps(root, [step], blobs, saveIn);
  return {
    path: change.path,
    reverted: true,
    savedAt: change.after ? store.saved(taskId, 'violations', change.path) : undefined,
  };
}

/** Sorts what changed into the task's work, other people's, and violations. */
async function measure(
  store: Store,
  taskId: string,
  evidence: Evidence,
  baseline: Baseline,
  testimony: Testimony,
): Promise<Measured> {
  const { access, unguarded } = evidence;
  const { ownWrites, wasLetOut } = testimony;
  const written = new Set([...testimony.written].map(behindLinks));
  const couldWrite =
    access.writable.length > 0 || !access.isSandboxed || ownWrites.size + written.size > 0;
  const early = couldWrite ? undefined : testimony.compared;
  const measured = await (early ??
    measureChanges(baseline, blobsOf(store, taskId), couldWrite ? undefined : NO_COPIES));
  const tree = new Tree(baseline.root);
  const [kept, concurrentChanges, violations]: [Change[], string[], Violation[]] = [[], [], []];
  for (const change of measured.changes) {
    const path = tree.absolute(change.path);
    if (isStandIn(change) && !written.has(path)) continue;
    const wasOpen = !access.isSandboxed || mayWrite(access, path) || isInsideAny(unguarded, path);
    if (wasLetOut || ownWrites.has(path) || isGranted(access, path)) kept.push(change);
    else if (written.has(path) || wasOpen) {
      const violation = written.has(path)
        ? revert(store, taskId, baseline.root, change)
        : { path: change.path, reverted: false };
      violations.push(violation);
      if (!violation.reverted) kept.push(change);
    } else concurrentChanges.push(change.path);
  }
  if (!access.isSandboxed && !wasLetOut) {
    const seen = new Set(measured.changes.map(({ path }) => tree.absolute(path)));
    violations.push(...unseenViolations(access, written, seen));
  }
  const isAboveAny = (paths: { path: string }[]) => (folder: string) =>
    paths.some(({ path }) => path.startsWith(`${folder}/`));
  removeEmptyFolders(baseline.root, measured.newFolders.filter(isAboveAny(violations)));
  const wasWritable = (folder: string): boolean =>
    wasLetOut || !access.isSandboxed || mayWrite(access, tree.absolute(folder));
  const newUnsearched = measured.newUnsearched.filter(wasWritable);
  const blindSpots = baseline.unsearched.filter(
    (folder) => wasWritable(folder) && !baseline.plainFolders.includes(folder),
  );
  const newFolders = measured.newFolders.filter(isAboveAny(kept));
  writeState(store.folder(taskId, 'changes.json'), {
    changes: kept,
    newFolders,
    newUnsearched,
    blindSpots,
  } satisfies TaskChanges);
  const unsearched = [...newUnsearched, ...blindSpots.filter((folder) => !tree.isFolder(folder))];
  const message = `These ignored folders appeared or vanished, and were not searched: ${listSome(unsearched)}.`;
  return {
    changedFiles: kept.map(toChangedFile),
    concurrentChanges,
    violations,
    warnings: warningIf(unsearched.length > 0, 'not_searched', message),
  };
}

/** Commits the turn's work. A worktree in which no turn ever began holds nothing, and is removed. */
async function closeTurn(
  store: Store,
  record: TaskRecord,
  isolation: Isolation,
  cwd: string,
  found: Measured,
  ownWrites: ReadonlySet<string>,
): Promise<void> {
  const work = readIsolatedWork(store, isolation.id);
  const changed = found.changedFiles ?? [];
  if (
    isolation.id === record.taskId &&
    (!work || (!record.result.threadId && changed.length === 0))
  ) {
    await removeIsolation(store, isolation);
    record.worktreeId = undefined;
    record.result.branch = undefined;
  } else if (work) {
    const saved = [...ownWrites].map((path) => ({ path, isFile: true }));
    if (saved.length > 0) addToIsolatedWork(store, work, saved);
    const paths = changed.map(({ path }) => relativePath(isolation.root, join(cwd, path)));
    await commitPaths(
      isolation.root,
      paths,
      `${record.title.slice(0, 72)}\n\nTask ${record.taskId}, by ${record.result.agent}.\n`,
    );
  }
}

/** Once no process of the task is left: clears the placeholders, measures, and commits isolated work. It never throws. */
export async function windUp(
  store: Store,
  record: TaskRecord,
  evidence: Evidence,
  testimony: Testimony,
): Promise<Measured> {
  const { access, baseline, isolation, notMeasured } = evidence;
  const unmeasured = (reason: string): Measured => ({
    warnings: [
      {
        code: 'not_measured',
        message: `Changed files were not measured, and cannot be undone. ${reason}`,
      },
    ],
  });
  let found: Measured = notMeasured ? unmeasured(notMeasured) : { warnings: [] };
  try {
    clearPlaceholders(store, record.taskId, evidence);
    if (baseline) found = await measure(store, record.taskId, evidence, baseline, testimony);
  } catch (error) {
    found = unmeasured(messageOf(error));
  }
  try {
    if (isolation)
      await closeTurn(store, record, isolation, access.cwd, found, testimony.ownWrites);
  } catch (error) {
    found.warnings.push({
      code: 'not_committed',
      message: `The work is in the worktree, but not on its branch: ${messageOf(error)}`,
    });
  }
  return found;
}
