// A task's checks, and its repair rounds.

import type { Terms } from '../../agents/agent.ts';
import { checkEnv } from '../../agents/check-sandbox.ts';
import type { BridgeError } from '../../base/errors.ts';
import { judgeByChecks } from '../../judges/checks/judge.ts';
import type { CheckRun, Sweep } from '../../judges/checks/run.ts';
import { judgeUntilDone } from '../../judges/loop.ts';
import type { Plan } from '../../plan/shape.ts';
import type { Store } from '../../tasks/store.ts';
import { inQueue } from './queue.ts';
import type { RunningTask } from './running-task.ts';
import type { Turns } from './turn.ts';

export function checkRunOf(plan: Plan, terms: Terms, store: Store, task: RunningTask): CheckRun {
  const { taskId, settings, access, projectRoot } = terms;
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
    // With no scratch at all, the caller wants checks to write the grant or nothing.
    mayCopy: plan.thread.scratchPaths?.length !== 0,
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

/** Runs the checks, and sends failures back for as long as rounds are left. Gives the last failure. */
export async function checkAndRepair(
  { checkQueue, repairRounds }: Plan,
  run: CheckRun,
  task: RunningTask,
  turns: Turns,
  sweep: Sweep,
): Promise<BridgeError | undefined> {
  const { verdict } = await judgeUntilDone({
    async judge() {
      if (checkQueue) task.enterPhase('queue');
      const latest = await inQueue(checkQueue, task.signal, () =>
        turns.asWork(() => judgeByChecks(run, sweep)),
      );
      task.append({ type: 'checks', checks: latest.results });
      return latest;
    },
    async answer(objection, repairs) {
      if (!objection && !turns.isSteered) return false;
      if (objection) {
        task.enterPhase('repair');
        task.report(`Sending the failed checks back (round ${repairs} of ${repairRounds})`);
      }
      await turns.run({ task: objection ?? '', images: [] }, repairs);
      return true;
    },
    sendBacks: 0,
    maxSendBacks: repairRounds,
  });
  return verdict.failure;
}
