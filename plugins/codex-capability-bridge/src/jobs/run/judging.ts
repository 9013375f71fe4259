// Holds a task's work to its checks and then to its review, for as long as sending it back can help.

import type { BridgeError } from '../../base/errors.ts';
import { checkInPlace } from '../../judges/checks/in-place.ts';
import type { CheckRun } from '../../judges/checks/run.ts';
import { judgeUntilDone } from '../../judges/loop.ts';
import { aboutChecks } from '../../judges/review/prompt.ts';
import type { Plan } from '../../plan/shape.ts';
import { type Judged, type TaskVerdict, WorkChecks } from './checking.ts';
import { WorkReview } from './reviewing.ts';
import type { Sideline } from './side-reviews.ts';
import { markersJudge } from './stacking.ts';

/** Gives the last failure. */
export async function judgeWork(
  plan: Plan,
  run: CheckRun,
  judged: Judged,
  sideline: Sideline,
): Promise<BridgeError | undefined> {
  const { turns } = judged;
  const checks =
    plan.checks.length > 0 && !plan.checksComeFirst ? new WorkChecks(plan, run, judged) : undefined;
  const review = plan.review && new WorkReview(plan, plan.review, judged, sideline);
  const [first, ...rest] = [markersJudge(plan, run.store), checks, review].filter(
    (judge) => judge !== undefined,
  );
  if (!first) return undefined;
  const { verdict } = await judgeUntilDone<TaskVerdict>([first, ...rest], async () => {
    if (!turns.isSteered) return false;
    await turns.run({ task: '', images: [] });
    return true;
  });
  await checks?.conclude();
  return verdict.failure;
}

/** Runs a review's checks. Gives what the reviewer is told of them. */
export async function checksForReviewer(run: CheckRun, { task, sweep }: Judged): Promise<string> {
  task.enterPhase('checks');
  const round = await checkInPlace(run, sweep);
  const checks = round.outcomes.map(({ result }) => result);
  task.append({ type: 'checks', checks });
  return aboutChecks(checks);
}
