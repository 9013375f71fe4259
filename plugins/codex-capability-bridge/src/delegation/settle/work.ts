// The work in a worktree, as the diff, apply and discard all see it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError, unlessThrows } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { advise, settling } from '../../base/next.ts';
import { isInside, isInsideAny, relativePath } from '../../base/paths.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { isGranted, protectedPathsOf } from '../../workspace/access.ts';
import type { Baseline } from '../../workspace/baseline-shape.ts';
import type { Blobs, FileState } from '../../workspace/blobs.ts';
import { BRANCH_FOLDER } from '../../workspace/branch.ts';
import { type Change, type ChangeSet, measureChanges } from '../../workspace/changes.ts';
import { rebaseLink } from '../../workspace/dependencies.ts';
import { Repository } from '../../workspace/git.ts';
import { withTargets } from '../../workspace/protected.ts';
import { foldersAbove, Tree } from '../../workspace/tree.ts';
import { type IsolatedWork, type Isolation, readIsolatedWork } from '../run/isolated-work.ts';
import { blobsOf } from '../run/task-changes.ts';

/** What an apply brings into the user's tree at `root`. Its bytes are with the task that keeps it. */
export interface Work {
  root: string;
  changes: Change[];
  /** Folders that it removed. */
  oldFolders: string[];
}

export interface WorktreeContent {
  work: Work;
  /** Changes outside the grant, which are never applied. */
  dropped: Change[];
  /** Ignored folders that were made or edited there. */
  strayFolders: string[];
}

/** The worktree of an isolated task, even where it or its state is gone. */
export async function isolationOf(store: Store, id: string, cwd?: string): Promise<Isolation> {
  const state = unlessThrows(() => readIsolatedWork(store, id));
  const repository = !state && cwd && isFolder(cwd) ? await Repository.open(cwd) : undefined;
  return {
    id,
    source: state?.source ?? repository?.root ?? cwd ?? '',
    root: store.worktreeFile(id, 'tree'),
    branch: `${BRANCH_FOLDER}/${id}`,
  };
}

/** Whether the task has a worktree, or what is left of one, that has yet to be removed. */
export function isOpen(store: Store, { worktreeId, result }: TaskRecord): boolean {
  return !!worktreeId && (!result.settled || existsSync(store.worktreeFolder(worktreeId)));
}

/** Whether the bridge has taken the work out of the worktree, and at least begun to remove that. */
export function isVacated(store: Store, id: string): boolean {
  return store.has(id, 'work') && !isFolder(store.worktreeFile(id, 'tree'));
}

/** A change as it reads in the user's tree, where no link may lead into the worktree. */
export function outOfWorktree(
  { root, source }: Isolation,
  blobs: Blobs,
  { path, before, after }: Change,
): Change {
  const convert = (state: FileState | null): FileState | null => {
    if (state?.kind !== 'link' || !state.hash || !blobs.canRestore(state)) return state;
    const target = rebaseLink(blobs.read(state.hash).toString(), root, source);
    return { ...state, hash: blobs.put(Buffer.from(target)) };
  };
  return { path, before: convert(before), after: convert(after) };
}

/** All that differs in a worktree from when it was made. The bytes go to the task that made it. */
async function measureWork(
  store: Store,
  work: IsolatedWork,
  baseline: Baseline,
): Promise<ChangeSet> {
  const { id, root, source, granted, taskIds } = work;
  // What a turn reported counts even inside an ignored folder, as an image at outputPath does.
  const reported = taskIds.flatMap((taskId) => {
    const record = store.tryRead(taskId);
    return (
      record?.result.changedFiles?.map(({ path, change }) => ({
        path: relativePath(source, join(record.cwd, path)),
        change,
      })) ?? []
    );
  });
  const firstReports = new Map(reported.toReversed().map(({ path, change }) => [path, change]));
  const before = new Map(baseline.known);
  for (const [path, change] of firstReports) {
    const isUnseen = isInsideAny(work.carried ?? [], path) && !before.has(path);
    if (isUnseen && change === 'added') before.set(path, null);
  }
  const watched = [
    ...granted.map(({ path }) => relativePath(root, path)),
    ...firstReports.keys(),
  ].filter((path) => path !== '.');
  const scratch = (work.scratch ?? []).filter(
    (folder) => !watched.some((path) => isInside(folder, path)),
  );
  const measured = await measureChanges(
    { ...baseline, watched, known: [...before], excluded: [...baseline.excluded, ...scratch] },
    blobsOf(store, id),
    Number.POSITIVE_INFINITY,
  );
  const known = new Set(measured.changes.map(({ path }) => path));
  const tree = new Tree(root);
  const holdsMore = (folder: string): boolean =>
    tree.walk(folder, known.size, () => false).files.some((path) => !known.has(path));
  const unsearched = [...measured.allUnsearched];
  for (const folder of work.carried ?? []) {
    const isCompared = isInsideAny([...scratch, ...baseline.plainFolders], folder);
    const isKnown = (path: string): boolean => known.has(path);
    if (!isCompared && (await tree.hasChangedSince(folder, baseline.takenAt, isKnown)))
      unsearched.push(folder);
  }
  return { ...measured, newUnsearched: unsearched.filter(holdsMore) };
}

/** Throws a `BridgeError` where the worktree is gone, or cannot be compared. */
export async function readWorktree(store: Store, id: string): Promise<WorktreeContent> {
  const state = readIsolatedWork(store, id);
  const root = store.worktreeFile(id, 'tree');
  const unreadable = (message: string): BridgeError =>
    new BridgeError(
      'not_found',
      message,
      advise`Its turns are on record, and on the branch ${BRANCH_FOLDER}/${id}. ${settling(id, 'discard')} saves and clears what is left. Then ${settling(id, 'apply')} brings in what they wrote.`,
    );
  if (!isFolder(root)) throw unreadable(`The worktree ${root} has been deleted.`);
  if (!state?.baseline) throw unreadable('The worktree was never finished.');
  const { changes, newUnsearched } = await measureWork(store, state, state.baseline).catch(
    (error) => {
      if (!(error instanceof BridgeError)) throw error;
      throw unreadable(`The worktree cannot be read. ${error.message}`);
    },
  );
  const grant = {
    cwd: root,
    writable: state.granted,
    readOnly: [
      ...withTargets(protectedPathsOf(root)),
      ...(state.withheld ?? []).map((path) => join(root, path)),
    ],
    rules: state.rules,
  };
  const isWanted = ({ path }: Change): boolean => isGranted(grant, join(root, path));
  const blobs = blobsOf(store, id);
  const tree = new Tree(root);
  const above = new Set(changes.flatMap(({ path }) => foldersAbove(path)));
  return {
    work: {
      root: state.source,
      changes: changes.filter(isWanted).map((change) => outOfWorktree(state, blobs, change)),
      oldFolders: [...above].filter((folder) => !tree.isFolder(folder)),
    },
    dropped: changes.filter((change) => !isWanted(change)),
    strayFolders: newUnsearched,
  };
}
