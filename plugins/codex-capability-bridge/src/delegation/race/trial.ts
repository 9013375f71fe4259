// A trial runs a race's checks in a throwaway copy of its snapshot, so no attempt's work is touched.

import { mkdirSync } from 'node:fs';
import { PRIVATE_FOLDER } from '../../base/files.ts';
import { removeTree } from '../../base/removal.ts';
import { whenAborted } from '../../base/time.ts';
import type { Store } from '../../tasks/store.ts';
import type { Change } from '../../workspace/changes.ts';
import type { Repository } from '../../workspace/git.ts';
import { mirrorTree, type Snapshot } from '../../workspace/mirror.ts';
import { runSteps } from '../../workspace/transaction.ts';
import { failuresOf } from '../checks/outcome.ts';
import { inQueue } from '../checks/queue.ts';
import { runChecks } from '../checks/run.ts';
import { type Site, worktreeSite } from '../checks/site.ts';
import { type Plan, termsOf } from '../plan/shape.ts';
import { type Isolation, readIsolatedWork } from '../run/isolated-work.ts';
import type { RunningTask } from '../run/running-task.ts';
import { stopStragglers } from '../run/stragglers.ts';
import { blobsOf } from '../run/task-changes.ts';

export interface Track {
  /** The race's own plan. Its `isolation` is the place of the copy. */
  plan: Plan;
  isolation: Isolation;
  store: Store;
  task: RunningTask;
  user: Repository;
  snapshot: Snapshot;
}

/** Some of one attempt's changes, by paths from the top of the tree. */
interface Overlay {
  taskId: string;
  changes: Change[];
}

async function layOut(track: Track, overlay?: Overlay): Promise<Site> {
  const { plan, isolation, store, user, snapshot } = track;
  const { access } = plan.terms;
  const { id, root } = isolation;
  mkdirSync(access.cwd, PRIVATE_FOLDER);
  await mirrorTree(user, root, { excluded: store.home, access, denied: access.denied, snapshot });
  user.linkFrom(root);
  const empty = { ...isolation, taskIds: [], granted: [], linked: [] };
  const site = await worktreeSite(store, empty, access);
  if (!overlay) return site;

  const displaced = store.worktreeFile(id, 'displaced');
  await runSteps(root, overlay.changes, blobsOf(store, overlay.taskId), displaced);
  // As for the attempt's own checks, whatever reaches for the user's copy must fail.
  const work = readIsolatedWork(store, overlay.taskId);
  const attempts = work && (await worktreeSite(store, work, access));
  return { ...site, access: { ...site.access, hidden: attempts?.access.hidden } };
}

async function runTrial(track: Track, signal: AbortSignal, overlay?: Overlay): Promise<boolean> {
  const { plan, store, task: race, isolation } = track;
  const stopper = new AbortController();
  const stopListening = whenAborted(signal, () => stopper.abort(signal.reason));
  let timer: NodeJS.Timeout | undefined;
  const subject = overlay ? 'With the original tests' : 'On the untouched tree';
  const task = {
    signal: stopper.signal,
    onSpawn: race.onSpawn,
    recorder: race.recorder,
    append: race.append,
    acceptUnenforced: race.acceptUnenforced,
    warn: race.warn.bind(race),
    report: (what: string) => race.report(`${subject}: ${what}`),
    // A trial that hangs ends alone, and the race goes on.
    enterPhase(_name: string, limitMs?: number) {
      clearTimeout(timer);
      if (limitMs) timer = setTimeout(() => stopper.abort(new Error('No answer came.')), limitMs);
    },
  };
  try {
    const site = await layOut(track, overlay);
    stopper.signal.throwIfAborted();
    const round = await runChecks({ plan, terms: termsOf(plan), task, store }, site);
    stopper.signal.throwIfAborted();
    return failuresOf(round).length === 0;
  } finally {
    clearTimeout(timer);
    stopListening();
    await stopStragglers(store, isolation.id, false);
    await removeTree(store.worktreeFolder(isolation.id));
  }
}

/** Whether every check passes. Trials have one folder, so they always take turns. */
export function passesTrial(
  track: Track,
  signal: AbortSignal,
  overlay?: Overlay,
): Promise<boolean> {
  const queue = track.plan.checkQueue ?? track.isolation.id;
  return inQueue(queue, signal, () => runTrial(track, signal, overlay));
}
