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
import { readBase } from '../../work/base.ts';
import { unprovenAmong } from '../../work/layers.ts';
import { Work } from '../../work/work.ts';
import { grantedAmong, measureAuthored } from './attribution.ts';
import { isStandIn } from './placeholders.ts';
import type { Recorder } from './recorder.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';

/** What the thread stands on and has not been accepted, unless a turn of its own has been since. */
function unprovenBase(store: Store, { worktreeId }: TaskRecord, hasProvenTurn: boolean): Patch {
  const base = worktreeId && !hasProvenTurn ? readBase(store, worktreeId) : undefined;
  const layers = base?.layers.filter(({ isProven }) => !isProven) ?? [];
  return only(base?.laid ?? [], pathsOf(layers.flatMap(({ changes }) => changes)));
}

function unreviewedAmong(turns: TaskRecord[]): TaskRecord[] {
  return turns.slice(turns.findLastIndex(({ result }) => result.review?.verdict === 'clean') + 1);
}

/** Of the earlier turns that `choose` picks, by paths from the user's folder `top`. */
function earlierPatches(
  store: Store,
  record: TaskRecord,
  top: string,
  choose: (turns: TaskRecord[]) => TaskRecord[],
): { patches: Patch[]; folders: string[] } {
  const earlier = tasksOfThread(store, record).filter(({ taskId }) => taskId !== record.taskId);
  const works = choose(earlier).map((turn) => new Work(store, turn));
  const patches = works.map((work) => {
    const made = work.measuredTurn()?.changes ?? [];
    const isHere = work.isIsolated && work.id === record.worktreeId;
    return rebase(isHere ? made : only(made, pathsOf(work.standing)), work.root, top);
  });
  const base = unprovenBase(store, record, works.length < earlier.length);
  return {
    patches: [base, ...patches],
    folders: works.flatMap(({ blobs }) => [blobs.folder, ...blobs.moreFolders]),
  };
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

  const top = isolation?.source ?? root;
  const unproven = earlierPatches(store, record, top, unprovenAmong);
  const unreviewed = earlierPatches(store, record, top, unreviewedAmong);
  const folders = [...new Set([...unproven.folders, ...unreviewed.folders])];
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
    unproven: compose([await pacedFilter(compose(unproven.patches), stands), own]),
    unreviewed() {
      const now = new Tree(root);
      return compose([...unreviewed.patches, own])
        .map((change) => ({ ...change, after: blobs.capture(now, change.path) }))
        .filter(({ before, after }) => !sameState(before, after));
    },
    blobs,
  };
}
