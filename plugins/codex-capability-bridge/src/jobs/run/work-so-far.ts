// What a running task has changed, as its checks are to judge it.

import { isGranted } from '../../access/access.ts';
import { pacedFilter } from '../../base/pace.ts';
import { Tree } from '../../base/tree.ts';
import { freshenTimes } from '../../checkout/fresh-times.ts';
import { Repository } from '../../git/repository.ts';
import type { WorkSoFar } from '../../judges/checks/suspects.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import {
  type Change,
  compose,
  only,
  type Patch,
  pathsOf,
  rebase,
  sameState,
} from '../../patch/patch.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import { Work } from '../../work/work.ts';
import { grantedAmong, measureAuthored } from './attribution.ts';
import { isStandIn } from './placeholders.ts';
import type { Recorder } from './recorder.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';

/** The turns since the thread's last accepted one. Else a cheat that failed once would pass by doing nothing. */
function unprovenTurns(store: Store, record: TaskRecord): TaskRecord[] {
  const earlier = tasksOfThread(store, record).filter(({ taskId }) => taskId !== record.taskId);
  let unproven: TaskRecord[] = [];
  for (const turn of earlier) {
    // A turn with no checks proves nothing about a failed one before it.
    const proves =
      turn.result.status === 'completed' && (!!turn.result.checks || unproven.length === 0);
    unproven = proves || turn.thread.changedTests ? [] : [...unproven, turn];
  }
  return unproven;
}

/** By paths from the user's folder `top`. */
function earlierPatches(
  store: Store,
  record: TaskRecord,
  top: string,
): { patches: Patch[]; folders: string[] } {
  const works = unprovenTurns(store, record).map((turn) => new Work(store, turn));
  const patches = works.map((work) => {
    const made = work.measuredTurn()?.changes ?? [];
    const isHere = work.isIsolated && work.id === record.worktreeId;
    return rebase(isHere ? made : only(made, pathsOf(work.standing)), work.root, top);
  });
  return { patches, folders: works.flatMap(({ blobs }) => [blobs.folder, ...blobs.moreFolders]) };
}

/** It also makes the task's sources newer than any build of the agent's. */
export async function workSoFar(
  store: Store,
  recorder: Recorder,
  recoveryState: RecoveryState,
): Promise<WorkSoFar> {
  const { record, fold } = recorder;
  const { baseline, access, isolation, projectRoot = access.cwd } = recoveryState;
  const root =
    isolation?.root ??
    (await Repository.open(access.cwd).catch(() => undefined))?.root ??
    projectRoot;
  const kept = blobsOf(store, record.taskId, recoveryState);
  let own: Patch = [];
  if (baseline && (access.writable.length > 0 || !access.isSandboxed)) {
    const { measured, changes, users } = await measureAuthored(baseline, kept, fold);
    const tree = new Tree(baseline.root);
    const isWork = (change: Change): boolean =>
      !isStandIn(change) && (!access.isSandboxed || isGranted(access, tree.absolute(change.path)));
    const work = changes.filter(isWork);
    await freshenTimes(
      baseline,
      grantedAmong(access, tree, measured.touched, users),
      pathsOf(work),
    );
    own = rebase(work, baseline.root, root);
  }

  const { patches, folders } = earlierPatches(store, record, isolation?.source ?? root);
  const blobs = new Blobs(store.taskFile(record.taskId, 'trialBytes'), [kept.folder, ...folders]);
  const tree = new Tree(root);
  const found = new Map(own.map(({ path, before }) => [path, before]));
  // A file that the user has changed since is theirs.
  const stands = ({ path, after }: Change): boolean =>
    sameState(
      found.has(path) ? (found.get(path) ?? null) : blobs.capture(tree, path, NO_COPIES),
      after,
    );
  return {
    root,
    own,
    unproven: compose([await pacedFilter(compose(patches), stands), own]),
    blobs,
  };
}
