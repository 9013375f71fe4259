// A task's checks, and its repair rounds.

import type { Terms } from '../../agents/agent.ts';
import { checkEnv } from '../../agents/check-sandbox.ts';
import type { BridgeError } from '../../base/errors.ts';
import { trace } from '../../base/trace.ts';
import { judgeByChecks } from '../../judges/checks/judge.ts';
import type { CheckOutcome } from '../../judges/checks/outcome.ts';
import type { CheckRun, Sweep } from '../../judges/checks/run.ts';
import type { WorkSoFar } from '../../judges/checks/suspects.ts';
import {
  failureOfCopy,
  tryUntouched,
  type Untouched,
  withFailedBefore,
} from '../../judges/checks/untouched.ts';
import { judgeUntilDone } from '../../judges/loop.ts';
import { compose, invert, type Patch } from '../../patch/patch.ts';
import type { Plan } from '../../plan/shape.ts';
import type { Store } from '../../tasks/store.ts';
import { inQueue } from './queue.ts';
import type { RunningTask } from './running-task.ts';
import type { Turns } from './turn.ts';

export function checkRunOf(plan: Plan, terms: Terms, store: Store, task: RunningTask): CheckRun {
  const { taskId, settings, access, projectRoot, usersProject } = terms;
  return {
    id: taskId,
    checks: plan.checks,
    settings,
    store,
    access,
    projectRoot,
    worktreeId: plan.isolation?.id,
    env: checkEnv(terms),
    // A read-only caller has no shared temp folder to pass on.
    hasSharedTemp: access.writable.length > 0 || !plan.inherited.limit,
    usersProject,
    changesTests: plan.thread.changedTests,
    control: {
      signal: task.signal,
      onSpawn: task.onSpawn,
      enterPhase: task.enterPhase,
      acceptUnenforced: task.acceptUnenforced,
      report: (what) => task.report(what),
      warn: (code, message) => task.warn(code, message),
      mask: (output) => task.recorder.maskCheckOutput(output),
    },
  };
}

/** What the checks need of the task that they judge. */
export interface Judged {
  task: RunningTask;
  turns: Turns;
  sweep: Sweep;
  measure(): Promise<WorkSoFar>;
}

function isSamePatch(one: Patch, other: Patch): boolean {
  return compose([invert(one), other]).length === 0;
}

/** Runs the checks, and sends failures back for as long as that can help. Gives the last failure. */
export async function checkAndRepair(
  plan: Plan,
  run: CheckRun,
  judged: Judged,
): Promise<BridgeError | undefined> {
  const { checkQueue, repairRounds } = plan;
  const { task, turns, sweep, measure } = judged;
  const canWrite = run.access.writable.length > 0 || !run.access.isSandboxed;
  const inTurnAsWork = <T>(work: () => Promise<T>): Promise<T> => {
    if (checkQueue) task.enterPhase('queue');
    return inQueue(checkQueue, task.signal, () => turns.asWork(work));
  };
  /** The work as the last repair round found it. */
  let sentBack: Patch | undefined;
  let untouched: Untouched | undefined;
  /** It is asked once, and only for a failure that stands or that a worktree could be at fault for. */
  const askUntouched = async (work: WorkSoFar, failed: CheckOutcome[]): Promise<void> => {
    untouched ??= await tryUntouched(run, work, failed, sweep).catch((error) => {
      task.signal.throwIfAborted();
      trace('untouched tree', error);
      return undefined;
    });
  };
  const { verdict } = await judgeUntilDone({
    judge: () =>
      inTurnAsWork(async () => {
        task.enterPhase('checks');
        const work = await measure();
        const latest = await judgeByChecks(run, work, sweep);
        const { results: checks, changedCheckInputs, passedWithOriginals } = latest;
        task.append({
          type: 'checks',
          checks,
          changedCheckInputs: changedCheckInputs?.length ? changedCheckInputs : undefined,
          passedWithOriginals,
        });
        if (latest.failed && run.worktreeId === run.id) await askUntouched(work, latest.failed);
        const ofCopy = untouched && failureOfCopy(run, checks, untouched);
        if (ofCopy) return { ...latest, work, failure: ofCopy, objection: undefined };
        const isInVain = sentBack && (latest.seemsBeyondRepair || isSamePatch(sentBack, work.own));
        return { ...latest, work, objection: isInVain ? undefined : latest.objection };
      }),
    async answer(objection, repairs) {
      if (!objection && !turns.isSteered) return false;
      if (objection) {
        task.enterPhase('repair');
        task.report(`Sending the failed checks back (round ${repairs} of ${repairRounds})`);
        sentBack = (await turns.asWork(measure)).own;
      }
      await turns.run({ task: objection ?? '', images: [] }, repairs);
      return true;
    },
    sendBacks: 0,
    maxSendBacks: canWrite ? repairRounds : 0,
  });
  const { results, work, failed, failure } = verdict;
  if (!failed) return failure;
  await inTurnAsWork(() => askUntouched(work, failed));
  if (untouched) task.append({ type: 'checks', checks: withFailedBefore(results, untouched) });
  return failure;
}
