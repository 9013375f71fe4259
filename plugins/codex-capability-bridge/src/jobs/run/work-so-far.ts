// What a running task has changed, as its checks are to judge it.

import { isGranted } from '../../access/access.ts';
import { pacedFilter } from '../../base/pace.ts';
import { coveredBy, Tree } from '../../base/tree.ts';
import { freshenTimes } from '../../checkout/fresh-times.ts';
import { Repository } from '../../git/repository.ts';
import type { WorkSoFar } from '../../judges/work.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import { type Change, compose, type Patch, pathsOf, rebase, sameState } from '../../patch/patch.ts';
import type { PlannedCheck } from '../../plan/checks.ts';
import type { Store } from '../../tasks/store.ts';
import { readIsolatedWork } from '../../work/worktree-state.ts';
import { grantedAmong, measureAuthored } from './attribution.ts';
import { ACCEPTED, checkedBy, EarlierWork, reviewedAs, type Standard } from './earlier-work.ts';
import { isStandIn } from './placeholders.ts';
import type { Recorder } from './recorder.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';

/** It also makes the task's sources newer than any build of the agent's. */
export async function workSoFar(
  store: Store,
  recorder: Recorder,
  recoveryState: RecoveryState,
  checks: PlannedCheck[],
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

  const usersTree = new Tree(isolation?.source ?? root);
  const isMissing = coveredBy((isolation && readIsolatedWork(store, isolation.id)?.missing) ?? []);
  const earlier = new EarlierWork(store, record, usersTree.root);
  const folders = [kept.folder, ...earlier.blobFolders];
  const blobs = new Blobs(store.taskFile(record.taskId, 'trialBytes'), folders);
  const tree = new Tree(root);
  const found = new Map(own.map(({ path, before }) => [path, before]));
  // A file that the user has changed since is theirs.
  const stands = ({ path, after }: Change): boolean =>
    sameState(
      found.has(path) ? (found.get(path) ?? null) : blobs.capture(tree, path, NO_COPIES),
      after,
    );
  const withOwn = async (standard: Standard): Promise<Patch> =>
    compose([await pacedFilter(earlier.notUpTo(standard), stands), own]);
  return {
    root,
    own,
    unproven: await withOwn(ACCEPTED),
    unchecked: await withOwn(checkedBy(checks)),
    async unreviewed() {
      const ofTurns = earlier.notUpTo(reviewedAs(record.thread.review));
      const edits = await earlier.editsInWorktree();
      const now = new Tree(root);
      return compose([ofTurns, edits, own])
        .map((change) => ({ ...change, after: blobs.capture(now, change.path) }))
        .filter(({ before, after }) => !sameState(before, after));
    },
    standsIn: (path) => isMissing(path) && !!usersTree.info(path),
    blobs,
  };
}
