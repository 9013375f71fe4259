// Runs a race's checks in a throwaway copy of its snapshot, to see whether they pass with no work at all.

import { mkdirSync } from 'node:fs';
import { PRIVATE_FOLDER } from '../../base/files.ts';
import { whenAborted } from '../../base/time.ts';
import { buildFrame } from '../../checkout/frame.ts';
import { lendHistories } from '../../checkout/git-in-copy.ts';
import { openCheckout, type Snapshot } from '../../checkout/open.ts';
import type { Repository } from '../../git/repository.ts';
import { runWithAllFiles } from '../../judges/checks/lending.ts';
import { hasPassed } from '../../judges/checks/outcome.ts';
import type { CheckRun } from '../../judges/checks/run.ts';
import { prepareCopy } from '../../judges/checks/setup.ts';
import { type Site, worktreeSite } from '../../judges/checks/site.ts';
import type { Plan } from '../../plan/shape.ts';
import { vacate } from '../../tasks/vacancies.ts';
import type { Isolation } from '../../work/worktree-state.ts';
import { inQueue } from '../run/queue.ts';
import { layBase } from '../run/stacking.ts';
import { stopStragglers } from '../run/stragglers.ts';

export interface Track {
  /** The race's own checks. */
  run: CheckRun;
  queue?: string;
  /** The place of the copy. */
  isolation: Isolation;
  user: Repository;
  snapshot: Snapshot;
  plan: Plan;
}

async function layOut({ run, isolation, user, snapshot, plan }: Track): Promise<Site> {
  const { store, access } = run;
  const { root } = isolation;
  await buildFrame(isolation, store.home);
  mkdirSync(access.cwd, PRIVATE_FOLDER);
  const { repositories, missing } = await openCheckout(snapshot, root, {
    excluded: store.home,
    access,
  });
  user.linkFrom(root);
  await lendHistories(isolation, repositories);
  const { stack, setup } = plan;
  if (stack) await layBase({ ...plan, stack }, isolation, store);
  if (setup.length > 0) await prepareCopy(run, isolation, setup);
  return worktreeSite(
    store,
    { ...isolation, taskIds: [], granted: [], linked: [], missing },
    access,
  );
}

async function runTrial(track: Track, signal: AbortSignal): Promise<boolean> {
  const { run, isolation } = track;
  const { store } = run;
  const stopper = new AbortController();
  const stopListening = whenAborted(signal, () => stopper.abort(signal.reason));
  const sweep = (): Promise<void> => stopStragglers(store, isolation.id, false);
  let timer: NodeJS.Timeout | undefined;
  const control = {
    ...run.control,
    signal: stopper.signal,
    report: (what: string) => run.control.report(`On the untouched tree: ${what}`),
    // A trial that hangs ends alone, and the race goes on.
    enterPhase(_name: string, limitMs?: number) {
      clearTimeout(timer);
      if (limitMs) timer = setTimeout(() => stopper.abort(new Error('No answer came.')), limitMs);
    },
  };
  try {
    const site = await layOut({ ...track, run: { ...run, control } });
    stopper.signal.throwIfAborted();
    const round = await runWithAllFiles({ ...run, control }, site, sweep);
    stopper.signal.throwIfAborted();
    return hasPassed(round);
  } finally {
    clearTimeout(timer);
    stopListening();
    await sweep();
    await vacate(store, store.worktreeFolder(isolation.id), isolation.id);
  }
}

/** Whether every check passes. */
export function passesUntouched(track: Track, signal: AbortSignal): Promise<boolean> {
  return inQueue(track.queue, signal, () => runTrial(track, signal));
}
