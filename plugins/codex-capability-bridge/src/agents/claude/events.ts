import type { BridgeError } from '../../base/errors.ts';
import { deferred } from '../../base/time.ts';
import type { Billing } from '../../tasks/result.ts';
import type { TurnControl } from '../agent.ts';
import { allowanceOf } from '../allowance.ts';
import { isoTime, rateLimited } from '../failures.ts';
import { CANARY_TOOL } from './confinement.ts';
import { rulesIgnored, sandboxUnavailable, turnFailure } from './failures.ts';
import type { ClaudeLaunch } from './launch.ts';
import { type Block, ToolUses } from './tool-uses.ts';

/** A longer wait is a limit that the caller should hear of. */
const MAX_RETRY_DELAY_MS = 20_000;

const WINDOW_MINUTES: Record<string, number> = { five_hour: 300, seven_day: 10_080 };

interface RateLimit {
  status?: string;
  resetsAt?: number;
  unifiedWindows?: Record<string, { utilization: number; resetsAt?: number }>;
}

interface ClaudeEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  model?: string;
  apiKeySource?: string;
  sandbox_enabled?: boolean;
  tools?: string[];
  uuid?: string;
  timestamp?: string;
  user_message_uuids?: string[];
  tool_use_result?: unknown;
  retry_delay_ms?: number;
  message?: { content?: Block[] | string; model?: string };
  error?: string;
  error_status?: number | null;
  rate_limit_info?: RateLimit;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  api_error_status?: number | null;
  structured_output?: unknown;
  usage?: Record<string, number>;
  permission_denials?: { tool_use_id: string }[];
}

/** A cloud wraps the name in a prefix and a version, and Claude Code adds the size of the context. */
function isSameModel(asked: string, answered: string): boolean {
  const plain = asked.replace(/\[.*\]$/, '').replace('@', '-');
  // An ARN, or a gateway's alias, says nothing of the model behind it.
  if (![plain, answered].every((name) => name.includes('claude'))) return true;
  return plain.includes(answered) || answered.includes(plain);
}

/** Follows the events of one `claude -p`. */
export class ClaudeEvents {
  hasResult = false;
  threadId?: string;
  private readonly ending = deferred<void>();
  readonly finished = this.ending.promise;
  private readonly start = deferred<void>();
  readonly started = this.start.promise;
  private readonly uses: ToolUses;
  /** A steer that comes during the final answer gets a turn and a result of its own. */
  private readonly awaitedSteers = new Set<string>();
  private model?: string;
  private isAtLimit = false;
  private errorName?: string;
  private resetsAt?: string;
  private billing?: Billing;
  private readonly tools: string[];
  private readonly hasLentShell: boolean;

  constructor(
    cwd: string,
    launch: ClaudeLaunch,
    private readonly control: TurnControl,
    private readonly ranLent: ReadonlySet<unknown>,
  ) {
    this.hasLentShell = launch.hasLentShell;
    this.tools = launch.tools;
    this.uses = new ToolUses(cwd, launch.tools, control.emit);
    this.billing = launch.billing;
  }

  follow(event: ClaudeEvent): void {
    const blocks = Array.isArray(event.message?.content) ? event.message.content : [];
    const at = Date.parse(event.timestamp ?? '') || Date.now();
    if (event.subtype === 'init') this.begin(event);
    if (event.subtype === 'api_retry') this.retrying(event);
    if (event.rate_limit_info) this.limited(event.rate_limit_info);
    if (event.type === 'assistant' && event.error) this.errorName = event.error;
    else if (event.type === 'assistant') this.answered(event.message?.model, blocks, at);
    if (event.type === 'user') {
      this.received(event.uuid);
      if (blocks.some((block) => this.wentPastShell(block)))
        this.finish(
          sandboxUnavailable(
            'Claude Code ran a command without asking the bridge, so the task was stopped.',
          ),
        );
      for (const block of blocks) this.uses.returned(block, event.tool_use_result, at);
    }
    if (event.type === 'result') this.end(event);
  }

  /** Keeps the turn open for a steer. False where it is too late. */
  expect(id: string): boolean {
    if (!this.hasResult) this.awaitedSteers.add(id);
    return !this.hasResult;
  }

  /** Settles `finished`. The first call counts. */
  finish(failure?: BridgeError): void {
    if (failure) this.ending.reject(failure);
    else this.ending.resolve();
  }

  private begin({
    session_id: threadId,
    model,
    apiKeySource = 'none',
    sandbox_enabled: isSandboxed,
    tools = [],
  }: ClaudeEvent): void {
    // An organisation's managed settings win over ours. This event comes before the model is asked.
    if (isSandboxed === false && this.tools.includes('Bash') && !this.hasLentShell) {
      this.finish(sandboxUnavailable('Claude Code has its sandbox switched off.'));
    }
    if (tools.includes(CANARY_TOOL)) this.finish(rulesIgnored());
    this.threadId = threadId;
    this.model = model;
    this.start.resolve();
    if (apiKeySource !== 'none' && this.billing === 'subscription') this.billing = 'api-key';
    this.control.emit({ type: 'session', threadId, model, billing: this.billing });
    this.control.enterPhase('turn');
    this.activity('is thinking');
  }

  private wentPastShell({ tool_use_id: id, is_error: isError }: Block): boolean {
    return (
      this.hasLentShell && !isError && this.uses.nameOf(id) === 'Bash' && !this.ranLent.has(id)
    );
  }

  private activity(what: string): void {
    this.control.emit({ type: 'activity', what: `Claude ${what}` });
  }

  private received(id = ''): void {
    if (this.awaitedSteers.delete(id)) this.control.emit({ type: 'steered', id });
  }

  private limited({ status, resetsAt, unifiedWindows = {} }: RateLimit): void {
    this.isAtLimit = status === 'rejected';
    if (this.isAtLimit) this.resetsAt = isoTime(resetsAt);
    const windows = Object.entries(unifiedWindows).map(([name, window]) => ({
      usedPercent: Math.round(window.utilization * 100),
      windowMinutes: WINDOW_MINUTES[name],
      resetsAt: isoTime(window.resetsAt),
    }));
    this.control.emit({ type: 'session', allowance: allowanceOf(windows) });
  }

  private retrying({
    error,
    error_status: status,
    retry_delay_ms: delayMs = 0,
  }: ClaudeEvent): void {
    const isWorthWaiting =
      !this.isAtLimit && delayMs < Math.min(MAX_RETRY_DELAY_MS, this.control.remainingMs());
    if (status === 429 && !isWorthWaiting)
      this.finish(rateLimited('Claude is rate-limited (HTTP 429).', this.resetsAt));
    else this.activity(`is retrying after ${error ?? 'an error'}`);
  }

  private answered(model: string | undefined, blocks: Block[], at: number): void {
    const { emit } = this.control;
    if (model && this.model && !isSameModel(this.model, model)) {
      emit({ type: 'session', model });
      emit({
        type: 'warning',
        code: 'model_rerouted',
        message: `${model} answered, not ${this.model}.`,
      });
      this.model = model;
    }
    for (const block of blocks) {
      if (block.type === 'text' && block.text)
        emit({ type: 'message', text: block.text, role: 'commentary' });
      if (block.thinking) emit({ type: 'reasoning', text: block.thinking });
      if (block.type === 'tool_use') this.uses.called(block, at);
    }
  }

  /** Only `is_error` tells a failure: a logged-out run has the subtype "success". */
  private end(event: ClaudeEvent): void {
    const { emit } = this.control;
    const { usage = {}, structured_output: output } = event;
    const input =
      (usage.input_tokens ?? 0) +
      (usage.cache_read_input_tokens ?? 0) +
      (usage.cache_creation_input_tokens ?? 0);
    emit({ type: 'usage', inputTokens: input, outputTokens: usage.output_tokens ?? 0 });
    for (const { tool_use_id: id } of event.permission_denials ?? []) this.uses.deny(id);
    const text = output === undefined ? event.result : JSON.stringify(output);
    if (!event.is_error && text) emit({ type: 'message', text, role: 'answer' });
    for (const id of event.user_message_uuids ?? []) this.received(id);
    if (!event.is_error && this.awaitedSteers.size > 0) return;
    this.hasResult = true;
    this.finish(event.is_error ? this.failureOf(event) : undefined);
  }

  private failureOf({
    result,
    errors,
    subtype,
    api_error_status: status,
  }: ClaudeEvent): BridgeError {
    const { errorName, resetsAt } = this;
    // A run with no login at all fails before any request, and nobody pays.
    if (errorName === 'authentication_failed' && !status) {
      this.billing = undefined;
      this.control.emit({ type: 'session', billing: null });
    }
    const text = result ?? errors?.join(' ') ?? String(subtype);
    return turnFailure({ text, errorName, status, resetsAt, billing: this.billing });
  }
}
