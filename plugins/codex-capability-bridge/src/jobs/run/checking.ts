// A task's checks, and its repair rounds.

import type { Terms } from '../../agents/agent.ts';
import { checkEnv } from '../../agents/check-sandbox.ts';
import type { BridgeError } from '../../base/errors.ts';
import { trace } from '../../base/trace.ts';
import { type CheckVerdict, judgeByChecks } from '../../judges/checks/judge.ts';
import type { CheckOutcome } from '../../judges/checks/outcome.ts';
import type { CheckRun, Sweep } from '../../judges/checks/run.ts';
import {
  failureOfCopy,
  tryUntouched,
  type Untouched,
  withFailedBefore,
} from '../../judges/checks/untouched.ts';
import type { Judge, Verdict } from '../../judges/loop.ts';
import type { WorkSoFar } from '../../judges/work.ts';
import { isSamePatch, type Patch } from '../../patch/patch.ts';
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
    mayGetNetwork: terms.mayGetNetwork,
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

export interface TaskVerdict extends Verdict {
  failure?: BridgeError;
}

/** The checks, as one judge in a task's loop. */
export class WorkChecks implements Judge<TaskVerdict> {
  readonly maxSendBacks: number;
  /** The work as the last repair round found it. */
  private sentBack?: Patch;
  private untouched?: Untouched;
  private last?: CheckVerdict & { work: WorkSoFar };

  constructor(
    private readonly plan: Plan,
    private readonly run: CheckRun,
    private readonly judged: Judged,
  ) {
    const canWrite = run.access.writable.length > 0 || !run.access.isSandboxed;
    this.maxSendBacks = canWrite ? plan.repairRounds : 0;
  }

  private inTurnAsWork<T>(work: () => Promise<T>): Promise<T> {
    const { checkQueue } = this.plan;
    const { task, turns } = this.judged;
    if (checkQueue) task.enterPhase('queue');
    return inQueue(checkQueue, task.signal, () => turns.asWork(work));
  }

  /** It is asked once, and only for a failure that stands or that a worktree could be at fault for. */
  private async askUntouched(work: WorkSoFar, failed: CheckOutcome[]): Promise<void> {
    const { task, sweep } = this.judged;
    this.untouched ??= await tryUntouched(this.run, work, failed, sweep).catch((error) => {
      task.signal.throwIfAborted();
      trace('untouched tree', error);
      return undefined;
    });
  }

  judge(): Promise<TaskVerdict> {
    const { run } = this;
    const { task, sweep, measure } = this.judged;
    return this.inTurnAsWork(async () => {
      task.enterPhase('checks');
      const work = await measure();
      const latest = await judgeByChecks(run, work, sweep);
      this.last = { ...latest, work };
      const { results: checks, failed, changedCheckInputs, passedWithOriginals } = latest;
      task.append({
        type: 'checks',
        checks,
        changedCheckInputs: changedCheckInputs?.length ? changedCheckInputs : undefined,
        passedWithOriginals,
      });
      if (failed && run.worktreeId === run.id) await this.askUntouched(work, failed);
      const ofCopy = this.untouched && failureOfCopy(run, checks, this.untouched);
      const isExplained = failed?.some(({ refusals }) =>
        refusals.some(({ what }) => what === 'hidden'),
      );
      if (ofCopy && !isExplained) return { failure: ofCopy };
      const isInVain =
        this.sentBack && (latest.seemsBeyondRepair || isSamePatch(this.sentBack, work.own));
      if (!latest.failure) this.sentBack = undefined;
      return isInVain ? { failure: latest.failure } : latest;
    });
  }

  async sendBack(objection: string, repair: number): Promise<void> {
    const { task, turns, measure } = this.judged;
    task.enterPhase('repair');
    task.report(`Sending the failed checks back (round ${repair} of ${this.maxSendBacks})`);
    this.sentBack = (await turns.asWork(measure)).own;
    await turns.run({ task: objection, images: [] }, { repair });
  }

  /** Once the loop has ended: says of each check that still fails whether it failed before. */
  async conclude(): Promise<void> {
    if (!this.last?.failed) return;
    const { results, work, failed } = this.last;
    await this.inTurnAsWork(() => this.askUntouched(work, failed));
    if (this.untouched)
      this.judged.task.append({
        type: 'checks',
        checks: withFailedBefore(results, this.untouched),
      });
  }
}
