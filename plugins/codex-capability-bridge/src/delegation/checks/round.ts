// One round of checks, at the site that suits it.

import { oneLine } from '../../base/text.ts';
import { readIsolatedWork } from '../run/isolated-work.ts';
import { checkInPlace } from './in-place.ts';
import { checkInWorktree } from './in-worktree.ts';
import type { CheckRound } from './outcome.ts';
import type { CheckRun, Sweep } from './run.ts';

const COMPLAINT_CHARS = 300;

function warnOfLimits({ outcomes, limitation }: CheckRound, { task }: CheckRun): void {
  if (limitation) task.warn('checks_no_loopback', `Checks had no loopback, because ${limitation}.`);
  for (const { check, unheeded } of outcomes) {
    const [complaint] = unheeded;
    if (!complaint) continue;
    const message = `${check.command.join(' ')} passed although a write was refused, so it may have tested an old build: ${oneLine(complaint, COMPLAINT_CHARS)}`;
    task.warn('check_write_refused', message);
  }
}

export async function runRound(checks: CheckRun, sweep: Sweep): Promise<CheckRound> {
  const { plan, store, task } = checks;
  task.enterPhase('checks');
  const work = plan.isolation && readIsolatedWork(store, plan.isolation.id);
  const round = await (work ? checkInWorktree(checks, work, sweep) : checkInPlace(checks, sweep));
  task.append({ type: 'checks', checks: round.outcomes.map(({ result }) => result) });
  warnOfLimits(round, checks);
  return round;
}
