// Runs a race's attempts side by side in this process, each as the ordinary task that it is.

import { messageOf, unlessThrows } from '../../base/errors.ts';
import { whenAborted } from '../../base/time.ts';
import { rootInFrame } from '../../checkout/frame.ts';
import { takeSnapshot } from '../../checkout/open.ts';
import { isolatableRepository } from '../../checkout/worktree.ts';
import { RepositoryLookup } from '../../git/repository-lookup.ts';
import { withWorktreeAt } from '../../plan/isolation.ts';
import { type Plan, termsOf } from '../../plan/shape.ts';
import { CANCELLED, type Host } from '../../rpc/mcp-server.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Attempt, TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { startGuardian } from '../../tasks/worker.ts';
import { Work } from '../../work/work.ts';
import type { Isolation } from '../../work/worktree-state.ts';
import { checkRunOf } from '../run/checking.ts';
import { endingOf } from '../run/ending.ts';
import { execute } from '../run/execute.ts';
import { finalResult } from '../run/final-result.ts';
import { nameOf, RELAY_MS, Relay } from '../run/relay.ts';
import { RunningTask } from '../run/running-task.ts';
import { awaitBases } from '../run/stacking.ts';
import { endRace } from './ending.ts';
import { sourceLinesOf, withResult } from './facts.ts';
import { passesUntouched, type Track } from './trial.ts';
import { isHonestPass } from './verdict.ts';

/** The bug may be that the checks hang, so they get only this long once an attempt is ready. */
const UNTOUCHED_GRACE_MS = 30_000;

class Race {
  private readonly task: RunningTask;
  private readonly plans: Plan[];
  private readonly records: TaskRecord[];
  private readonly relay: Relay;
  /** Stops the attempts that still run, and their trials. */
  private readonly field = new AbortController();
  private readonly untouched = new AbortController();
  private graceTimer?: NodeJS.Timeout;

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    record: TaskRecord,
    private readonly host: Host,
  ) {
    this.plans = plan.group?.members ?? [];
    this.records = this.plans.map(({ terms }) => store.read(terms.taskId));
    this.task = new RunningTask(plan, store, record, host);
    this.relay = new Relay(store, this.task, this.records);
    const { signal } = this.task;
    whenAborted(signal, () => {
      this.field.abort(signal.reason);
      this.untouched.abort(signal.reason);
    });
  }

  async run(): Promise<TaskResult> {
    const { task, store, relay } = this;
    const disarm = startGuardian(store, task.record.taskId);
    const ticker = setInterval(() => this.tick(), RELAY_MS);
    const fault = await task.steering
      .during(relay.passDown, () => this.work())
      .catch((error: unknown) => error);
    clearInterval(ticker);
    clearTimeout(this.graceTimer);
    const stoppedBy = task.close();
    try {
      return await this.finish(fault ?? stoppedBy);
    } finally {
      disarm();
    }
  }

  private async work(): Promise<void> {
    let track: Track;
    try {
      track = await this.prepare();
    } catch (error) {
      // The attempts are on record already, so each must still come to an end.
      this.field.abort(CANCELLED);
      await Promise.all(this.plans.map((plan, index) => this.execute(plan, index)));
      throw error;
    }
    this.task.enterPhase('attempts');
    const attempts = this.plans.map((plan, index) => this.runAttempt(track, plan, index));
    const all = Promise.allSettled(attempts).finally(() => this.hurryUntouched());
    const [outcomes] = await Promise.all([all, this.tryUntouched(track)]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async prepare(): Promise<Track> {
    const { store, task } = this;
    const planned = this.plan.isolation as Isolation;
    // The race's own copy is no worktree, so the place of the link can hold its frame.
    const plan = withWorktreeAt(this.plan, planned, rootInFrame(planned.root, planned.source));
    const isolation = plan.isolation as Isolation;
    if (plan.stack) await awaitBases(plan.stack, store, task);
    task.enterPhase('isolate');
    task.append({ type: 'standings', attempts: task.recorder.result.attempts });
    task.report('Taking a snapshot');
    const user = await isolatableRepository(new RepositoryLookup(isolation.source));
    const snapshot = await takeSnapshot(user, store.taskFile(isolation.id, 'snapshot'), {
      excluded: store.home,
      denied: plan.terms.access.denied,
    });
    const run = checkRunOf(plan, termsOf(plan), store, task);
    return { run, queue: plan.checkQueue, isolation, user, snapshot, plan };
  }

  private execute(plan: Plan, index: number): Promise<TaskResult> {
    const record = this.records[index] as TaskRecord;
    const progress = (what: string): void =>
      this.task.append({
        type: 'activity',
        what: `${nameOf(record, index)}: ${what}`,
        attempt: index + 1,
      });
    const host = { ...this.host, signal: this.field.signal, progress, watch: undefined };
    return execute(plan, this.store, record, host);
  }

  private async runAttempt(track: Track, plan: Plan, index: number): Promise<void> {
    const { taskId } = plan.terms;
    const result = await this.execute({ ...plan, snapshot: track.snapshot }, index);
    this.update(taskId, (attempt) => withResult(attempt, result));
    if (result.changedFiles) await this.measure(taskId);
    const hasPass = this.task.recorder.result.attempts?.some(isHonestPass);
    if (hasPass && this.plan.group?.firstToPass) this.field.abort(CANCELLED);
  }

  private async measure(taskId: string): Promise<void> {
    try {
      const sourceLines = await sourceLinesOf(new Work(this.store, this.store.read(taskId)));
      this.update(taskId, (attempt) => ({ ...attempt, sourceLines }));
    } catch (error) {
      this.task.warn(
        'trial_unfinished',
        `Attempt ${taskId} could not be measured: ${messageOf(error)}`,
      );
    }
  }

  private async tryUntouched(track: Track): Promise<void> {
    const { task } = this;
    try {
      if (!(await passesUntouched(track, this.untouched.signal))) return;
      const message =
        'The checks pass on the untouched tree too, so a pass proves little. Read the diffs.';
      task.warn('checks_already_pass', message);
    } catch (error) {
      const message = `It is not known whether the checks pass on the untouched tree. ${messageOf(error)}`;
      if (!task.signal.aborted) task.warn('trial_unfinished', message);
    }
  }

  private hurryUntouched(): void {
    const late = new Error('They were still running long after an attempt was ready.');
    this.graceTimer ??= setTimeout(() => this.untouched.abort(late), UNTOUCHED_GRACE_MS);
  }

  private update(taskId: string, change: (attempt: Attempt) => Attempt): void {
    const attempts = this.task.recorder.result.attempts?.map((attempt) =>
      attempt.taskId === taskId ? change(attempt) : attempt,
    );
    this.task.append({ type: 'standings', attempts });
  }

  private tick(): void {
    this.relay.update();
    const isReady = ({ phase, result }: TaskRecord): boolean =>
      phase === 'queue' || !!result.checks;
    if (this.records.some(isReady)) this.hurryUntouched();
  }

  private async finish(fault: unknown): Promise<TaskResult> {
    const { store } = this;
    const { recorder, record, steering } = this.task;
    unlessThrows(() => steering.pending());
    this.relay.update();
    const cutShort = fault ? endingOf(recorder.result, record.phase, fault) : undefined;
    return finalResult(store, recorder, (durationMs) =>
      endRace(store, recorder, cutShort, durationMs),
    );
  }
}

export function runRace(
  plan: Plan,
  store: Store,
  record: TaskRecord,
  host: Host,
): Promise<TaskResult> {
  return new Race(plan, store, record, host).run();
}
