// What a running task has changed, as its checks are to judge it.

import { isGranted } from '../../access/access.ts';
import { pacedFilter } from '../../base/pace.ts';
import { coveredBy, Tree } from '../../base/tree.ts';
import { freshenTimes } from '../../checkout/fresh-times.ts';
import { Repository } from '../../git/repository.ts';
import type { WorkSoFar } from '../../judges/checks/suspects.ts';
import { Blobs, NO_COPIES } from '../../patch/blobs.ts';
import {
  type Change,
  compose,
  invert,
  only,
  type Patch,
  pathsOf,
  rebase,
  sameState,
} from '../../patch/patch.ts';
import type { PlannedCheck } from '../../plan/checks.ts';
import type { ReviewTerms, TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import { type Layer, readBase } from '../../work/base.ts';
import { unprovenAmong } from '../../work/layers.ts';
import { Work } from '../../work/work.ts';
import { readIsolatedWork } from '../../work/worktree-state.ts';
import { grantedAmong, measureAuthored } from './attribution.ts';
import { isStandIn } from './placeholders.ts';
import type { Recorder } from './recorder.ts';
import { blobsOf, type RecoveryState } from './recovery-state.ts';

/** What counts as judged already: of a thread's turns it gives the others, and of the work below them it says so. */
interface Standard {
  openAmong(turns: TaskRecord[]): TaskRecord[];
  holdsFor(layer: Layer): boolean;
}

const ACCEPTED: Standard = {
  openAmong: (turns) => unprovenAmong(turns),
  holdsFor: ({ isAccepted, isProven }) => isAccepted ?? isProven,
};

function checkedBy(checks: PlannedCheck[]): Standard {
  const commands = checks.map(({ command }) => command);
  return {
    openAmong: (turns) => unprovenAmong(turns, commands),
    holdsFor: ({ isProven }) => isProven,
  };
}

/** A review by others, or at another severity, is no answer to this one. */
function reviewedAs({ by, failOn }: ReviewTerms = {}): Standard {
  const isClean = ({ result, thread: { review } }: TaskRecord): boolean =>
    result.review?.verdict === 'clean' &&
    review?.failOn === failOn &&
    (by ?? []).every((agent) => review?.by?.includes(agent));
  return {
    openAmong: (turns) => turns.slice(turns.findLastIndex(isClean) + 1),
    holdsFor: ({ isProven }) => isProven,
  };
}

/** The work before this task, by paths from the user's folder `top`. */
class EarlierWork {
  private readonly works: Work[];

  constructor(
    private readonly store: Store,
    private readonly record: TaskRecord,
    private readonly top: string,
  ) {
    const turns = tasksOfThread(store, record).filter(({ taskId }) => taskId !== record.taskId);
    this.works = turns.map((turn) => new Work(store, turn));
  }

  get blobFolders(): string[] {
    return [...new Set(this.works.flatMap(({ blobs }) => [blobs.folder, ...blobs.moreFolders]))];
  }

  private isHere(work: Work): boolean {
    return work.isIsolated && work.id === this.record.worktreeId;
  }

  private patchOf(work: Work): Patch {
    const made = work.measuredTurn()?.changes ?? [];
    const present = this.isHere(work) ? made : only(made, pathsOf(work.standing));
    return rebase(present, work.root, this.top);
  }

  /** What the thread stands on counts too, unless a turn of its own has met the standard since. */
  notUpTo({ openAmong, holdsFor }: Standard): Patch {
    const { store, record, works } = this;
    const open = new Set(openAmong(works.map((work) => work.record)));
    const isAllOpen = open.size === works.length;
    const base = record.worktreeId && isAllOpen ? readBase(store, record.worktreeId) : undefined;
    const layers = base?.layers.filter((layer) => !holdsFor(layer)) ?? [];
    const ofBase = only(base?.laid ?? [], pathsOf(layers.flatMap(({ changes }) => changes)));
    const ofTurns = works.filter((work) => open.has(work.record)).map((work) => this.patchOf(work));
    return compose([ofBase, ...ofTurns]);
  }

  /** What someone has edited in the worktree, from how the turns had left it. It has this task's changes too. */
  async editsInWorktree(): Promise<Patch> {
    const here = this.works.filter((work) => this.isHere(work));
    const [first] = here;
    if (!first) return [];
    const { changes } = await first.readWorktree();
    return compose([invert(compose(here.map((work) => this.patchOf(work)))), changes]);
  }
}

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
