import type { DenialGap } from '../../access/denials/rules.ts';
import { AGENTS } from '../../agents/registry.ts';
import { BridgeError, unlessThrows, type Warning } from '../../base/errors.ts';
import { advise, DOCTOR, type Next, option } from '../../base/next.ts';
import { withPathMoved } from '../../base/paths.ts';
import { isAlive } from '../../base/process-tree.ts';
import { Countdown, whenAborted } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { waits } from '../../base/waits.ts';
import { approvalOfGap, askUser, obtainApproval } from '../../plan/approval.ts';
import { maskerOf, type Plan } from '../../plan/shape.ts';
import { CANCELLED, HOST_GONE, type Host } from '../../rpc/mcp-server.ts';
import type { EventBody } from '../../tasks/events.ts';
import { post } from '../../tasks/inbox.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Question } from '../../tasks/result.ts';
import { Store } from '../../tasks/store.ts';
import { noteChild } from '../../tasks/worker.ts';
import { ImagePauses } from './image-pauses.ts';
import { Recorder } from './recorder.ts';
import { Steering } from './steering.ts';

const TICK_MS = 100;

/** Whether masking took more from a command than plain words. Nobody may be asked to approve what they cannot see. */
function hidesCode(command: string, masked: string): boolean {
  const syntaxOf = (text: string): string => text.replace(/[^\s$`;|&<>()]/g, '');
  return syntaxOf(command) !== syntaxOf(masked);
}

/** A task while it runs: its deadlines, its progress, its questions to the user, and the ways in which it is stopped. */
export class RunningTask {
  readonly signal: AbortSignal;
  readonly deadline: Countdown;
  /** Absent where someone chose the deadline, which then holds as it is. */
  readonly imagePauses?: ImagePauses;
  readonly recorder: Recorder;
  readonly steering: Steering;

  private readonly stopper = new AbortController();
  private readonly ticker: NodeJS.Timeout;
  private readonly stopFollowingHost: () => void;
  private phaseTimer?: NodeJS.Timeout;
  /** A person is asked one thing at a time. */
  private questions = Promise.resolve();
  /** The turn, its repairs and its checks meet the same gap, and the user is asked once. */
  private hasAcceptedGap = false;

  constructor(
    private readonly plan: Plan,
    private readonly store: Store,
    readonly record: TaskRecord,
    private readonly host: Host,
  ) {
    this.signal = this.stopper.signal;
    this.recorder = new Recorder(store, record, maskerOf(plan));
    this.steering = new Steering(
      store,
      record.taskId,
      this.append,
      () => this.recorder.result.questions,
    );
    this.deadline = new Countdown(plan.timeoutMs, () =>
      this.expire(
        `The task passed its deadline of ${plan.timeoutMs / 1000} s`,
        advise`Give a smaller task, or more time with ${option('timeoutSeconds')} or CODEX_BRIDGE_TIMEOUT_MS. Where there is a threadId, it can be continued.`,
      ),
    );
    if (plan.hasDefaultTimeout) this.imagePauses = new ImagePauses(this.deadline);
    this.stopFollowingHost = whenAborted(host.signal, () =>
      this.stopper.abort(host.signal.reason === CANCELLED ? CANCELLED : HOST_GONE),
    );
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  /** Whether a request to leave the sandbox would reach a person. */
  get canAsk(): boolean {
    return this.plan.mayAskUser && !!this.host.ask;
  }

  /** Whether anyone could answer a question: by a steer in the background, and else through the host. */
  get canAnswer(): boolean {
    return this.record.inWorker || !!this.host.askForText;
  }

  readonly remainingMs = (): number => this.deadline.remainingMs;

  readonly onSpawn = (pid: number): void => noteChild(this.store, this.record.taskId, pid);

  readonly enterPhase = (name: string, limitMs?: number): void => {
    trace('phase', name);
    this.recorder.notePhase(name);
    clearTimeout(this.phaseTimer);
    if (limitMs === undefined) return;
    this.phaseTimer = setTimeout(
      () =>
        this.expire(
          `No answer came within ${limitMs / 1000} s`,
          advise`Run ${DOCTOR}, then try again.`,
        ),
      limitMs,
    );
  };

  readonly append = (body: EventBody): void => {
    const { passingCopy } = this.plan;
    const isAnswer = body.type === 'message' || body.type === 'interpreted';
    const told =
      passingCopy && isAnswer ? withPathMoved(body, passingCopy.root, passingCopy.source) : body;
    const isUnkept = told.type === 'session' && this.plan.terms.isEphemeral;
    const event = this.recorder.append(isUnkept ? { ...told, threadId: undefined } : told);
    this.host.watch?.(event);
    if (event.type === 'activity') this.host.progress(event.what);
    if (event.type === 'question')
      this.questions = this.questions
        .then(() => this.putToUser(event))
        .catch((error) => trace('question', error));
  };

  report(what: string): void {
    this.append({ type: 'activity', what });
  }

  warn(code: Warning['code'], message: string): void {
    this.append({ type: 'warning', code, message });
  }

  readonly approve = async (what: string): Promise<boolean> => {
    const shown = this.recorder.masker.text(what);
    let isApproved = false;
    if (this.canAsk) {
      this.report('Waiting for your approval');
      const question = `${AGENTS[this.plan.agent].label} asks to go outside its sandbox, in ${this.plan.cwd}, to ${hidesCode(what, shown) ? what : shown}`;
      isApproved =
        (await this.deadline.holding(() => askUser(this.host, question, this.signal))) ===
        'approved';
    }
    this.append({ type: 'approval', what, isApproved });
    this.report(`${isApproved ? 'Approved' : 'Declined'}: ${shown}`);
    return isApproved;
  };

  readonly acceptUnenforced = async (gap: DenialGap): Promise<void> => {
    if (this.hasAcceptedGap) return;
    const need = approvalOfGap(gap, this.plan.cwd, this.plan.terms.settings);
    const { phase = 'approval' } = this.record;
    clearTimeout(this.phaseTimer);
    await this.deadline.holding(() => obtainApproval(need, { ...this.host, signal: this.signal }));
    this.enterPhase(phase, 2 * waits().startupMs);
    this.hasAcceptedGap = true;
    this.warn('denial_not_enforced', gap.message);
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

  /** The agent works on meanwhile, and the task's end withdraws the question. */
  private async putToUser({ id, question, options }: Question): Promise<void> {
    const isOpen = this.recorder.result.questions?.some((open) => open.id === id);
    if (this.signal.aborted || !isOpen) return;
    const text = `${AGENTS[this.plan.agent].label} asks: ${question}`;
    const answer = await this.host.askForText?.(text, options ?? [], this.signal);
    if (answer) post(this.store, this.record.taskId, answer, id);
  }

  private expire(message: string, next: Next): void {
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
    unlessThrows(() => this.steering.pending());
    this.recorder.saveIfDue();
  }
}
