import { newTurnLog, type TurnControl, type TurnLog } from '../../agents/agent.ts';
import { BridgeError } from '../../base/errors.ts';
import { isAlive } from '../../base/process-tree.ts';
import { redact } from '../../base/redact.ts';
import { oneLine } from '../../base/text.ts';
import { Countdown, whenAborted } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { CANCELLED, HOST_GONE, type Host } from '../../rpc/mcp-server.ts';
import { Store, type TaskRecord } from '../../tasks/store.ts';
import { noteChild } from '../../tasks/worker.ts';
import { askUser } from '../plan/approval.ts';
import type { Plan } from '../plan/plan.ts';
import { Recorder } from './recorder.ts';

const TICK_MS = 100;

/** Whether masking took more from a command than plain words. Nobody may be asked to approve what they cannot see. */
function hidesCode(command: string, masked: string): boolean {
  const syntaxOf = (text: string): string => text.replace(/[^\s$`;|&<>()]/g, '');
  return syntaxOf(command) !== syntaxOf(masked);
}

/** A task while it runs: its deadlines, its progress, its questions to the user, and the ways in which it is stopped. */
export class RunningTask implements TurnControl {
  readonly log: TurnLog = newTurnLog();
  readonly signal: AbortSignal;
  readonly deadline: Countdown;
  readonly recorder: Recorder;
  ready: Promise<unknown> = Promise.resolve();
  onAnswered = (): void => {};
  private readonly stopper = new AbortController();
  private readonly ticker: NodeJS.Timeout;
  private readonly stopFollowingHost: () => void;
  private phaseTimer?: NodeJS.Timeout;

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    readonly record: TaskRecord,
    private readonly host: Host,
  ) {
    this.signal = this.stopper.signal;
    this.recorder = new Recorder(store, record, this.log, plan.turn.settings.redactEmails);
    this.deadline = new Countdown(plan.timeoutMs, () =>
      this.expire(
        `The task passed its deadline of ${plan.timeoutMs / 1000} s`,
        'Give a smaller task, or more time with "timeoutSeconds" or CODEX_BRIDGE_TIMEOUT_MS. Where there is a threadId, it can be continued.',
      ),
    );
    this.stopFollowingHost = whenAborted(host.signal, () =>
      this.stopper.abort(host.signal.reason === CANCELLED ? CANCELLED : HOST_GONE),
    );
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  readonly onSpawn = (pid: number): void => noteChild(this.store, this.record.taskId, pid);

  readonly enterPhase = (name: string, limitMs?: number): void => {
    trace('phase', name);
    this.record.phase = name;
    this.recorder.noteChange();
    clearTimeout(this.phaseTimer);
    if (limitMs === undefined) return;
    this.phaseTimer = setTimeout(
      () =>
        this.expire(
          `No answer came within ${limitMs / 1000} s`,
          'Run codex_bridge_doctor, then try again.',
        ),
      limitMs,
    );
  };

  readonly report = (activity?: string): void => {
    if (activity !== undefined) {
      const what = oneLine(redact(activity, this.plan.turn.settings.redactEmails), 200);
      this.record.result.lastActivity = { at: new Date().toISOString(), what };
      this.host.progress(what);
    }
    this.recorder.noteChange();
  };

  readonly approve = async (what: string): Promise<boolean> => {
    const shown = redact(what, this.plan.turn.settings.redactEmails);
    let isApproved = false;
    if (this.plan.mayAskUser && this.host.ask) {
      this.report('Waiting for your approval');
      const question = `Codex asks to go outside its sandbox, in ${this.plan.cwd}, to ${hidesCode(what, shown) ? what : shown}`;
      isApproved =
        (await this.deadline.holding(() => askUser(this.host, question, this.signal))) ===
        'approved';
    }
    (isApproved ? this.log.approved : this.log.declined).push(oneLine(shown, 500));
    this.report(`${isApproved ? 'Approved' : 'Declined'}: ${shown}`);
    return isApproved;
  };

  /** Ends the timers and any question to the user. Gives the reason for which the task was stopped, if it was. */
  close(): unknown {
    const { reason } = this.signal;
    clearInterval(this.ticker);
    clearTimeout(this.phaseTimer);
    this.stopFollowingHost();
    this.stopper.abort(CANCELLED);
    return reason;
  }

  private expire(message: string, next: string): void {
    const { phase } = this.record;
    this.stopper.abort(
      new BridgeError('timeout', `${message}, in the phase "${phase}".`, next, { phase }),
    );
  }

  private hasLostParent(): boolean {
    const parent = this.plan.inherited.parents.at(-1);
    const record = parent && new Store(parent.home).tryRead(parent.taskId);
    return !!record && (record.result.status !== 'running' || !isAlive(record.owner));
  }

  private tick(): void {
    if (this.store.isCancelRequested(this.record.taskId) || this.hasLostParent())
      this.stopper.abort(CANCELLED);
    this.recorder.saveIfDue();
  }
}
