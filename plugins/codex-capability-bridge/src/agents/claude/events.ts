import { resolve } from 'node:path';
import type { BridgeError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/schema.ts';
import { deferred } from '../../base/time.ts';
import type { Billing } from '../../tasks/result.ts';
import type { TurnControl } from '../agent.ts';
import { isoTime, rateLimited } from '../failures.ts';
import { sandboxUnavailable, turnFailure } from './failures.ts';
import type { ClaudeLaunch } from './launch.ts';

interface Block {
  type: string;
  id?: string;
  name?: string;
  text?: string;
  input?: JsonObject;
  tool_use_id?: string;
  is_error?: boolean;
}

interface ClaudeEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  model?: string;
  apiKeySource?: string;
  sandbox_enabled?: boolean;
  message?: { content?: Block[] | string };
  error?: string;
  error_status?: number | null;
  rate_limit_info?: { status?: string; resetsAt?: number };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  api_error_status?: number | null;
  structured_output?: unknown;
  usage?: Record<string, number>;
  permission_denials?: { tool_use_id: string }[];
}

function describeUse({ name, input = {} }: Block): string {
  const subject = input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.query;
  return subject === undefined ? String(name) : `${name}: ${subject}`;
}

/** Follows the events of one `claude -p`. */
export class ClaudeEvents {
  hasResult = false;
  threadId?: string;
  private readonly ending = deferred<void>();
  readonly finished = this.ending.promise;
  private readonly uses = new Map<unknown, Block>();
  private readonly denied = new Set<unknown>();
  private errorName?: string;
  private resetsAt?: string;
  private billing?: Billing;
  private readonly tools: string[];

  constructor(
    private readonly cwd: string,
    launch: ClaudeLaunch,
    private readonly control: TurnControl,
  ) {
    this.tools = launch.tools;
    this.billing = launch.billing;
  }

  follow(event: ClaudeEvent): void {
    const blocks = Array.isArray(event.message?.content) ? event.message.content : [];
    if (event.subtype === 'init') this.begin(event);
    if (event.subtype === 'api_retry') this.retrying(event);
    if (event.rate_limit_info?.status === 'rejected')
      this.resetsAt = isoTime(event.rate_limit_info.resetsAt);
    if (event.type === 'assistant' && event.error) this.errorName = event.error;
    else if (event.type === 'assistant') for (const block of blocks) this.acted(block);
    if (event.type === 'user') for (const block of blocks) this.returned(block);
    if (event.type === 'result') this.end(event);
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
  }: ClaudeEvent): void {
    // An organisation's managed settings win over ours. This event comes before the model is asked.
    if (isSandboxed === false && this.tools.includes('Bash')) {
      this.finish(sandboxUnavailable('Claude Code has its sandbox switched off.'));
    }
    this.threadId = threadId;
    if (apiKeySource !== 'none' && this.billing === 'subscription') this.billing = 'api-key';
    this.control.emit({ type: 'session', threadId, model, billing: this.billing });
    this.control.enterPhase('turn');
    this.activity('is thinking');
  }

  private activity(what: string): void {
    this.control.emit({ type: 'activity', what: `Claude ${what}` });
  }

  private retrying({ error, error_status: status }: ClaudeEvent): void {
    if (status === 429)
      this.finish(rateLimited('Claude is rate-limited (HTTP 429).', this.resetsAt));
    else this.activity(`is retrying after ${error ?? 'an error'}`);
  }

  private acted(block: Block): void {
    if (block.type === 'text' && block.text)
      this.control.emit({ type: 'message', text: block.text, role: 'commentary' });
    if (block.type !== 'tool_use') return;
    this.uses.set(block.id, block);
    this.activity(`is using ${describeUse(block)}`);
  }

  private returned({ tool_use_id: id, is_error: isError }: Block): void {
    const use = this.uses.get(id);
    if (!use?.name) return;
    // Claude's own list of denials leaves out calls to tools that it was never given.
    if (isError && !this.tools.includes(use.name) && use.name !== 'StructuredOutput') this.deny(id);
    const path = use.input?.file_path;
    if (!isError && ['Edit', 'Write'].includes(use.name) && typeof path === 'string') {
      this.control.emit({ type: 'edit', paths: [resolve(this.cwd, path)] });
    }
  }

  private deny(id: unknown): void {
    const use = this.uses.get(id);
    if (use && !this.denied.has(id)) {
      this.control.emit({ type: 'approval', what: describeUse(use), isApproved: false });
    }
    this.denied.add(id);
  }

  /** Only `is_error` tells a failure: a logged-out run has the subtype "success". */
  private end(event: ClaudeEvent): void {
    const { emit } = this.control;
    this.hasResult = true;
    const { usage = {}, structured_output: output } = event;
    const input =
      (usage.input_tokens ?? 0) +
      (usage.cache_read_input_tokens ?? 0) +
      (usage.cache_creation_input_tokens ?? 0);
    emit({ type: 'usage', inputTokens: input, outputTokens: usage.output_tokens ?? 0 });
    for (const { tool_use_id: id } of event.permission_denials ?? []) this.deny(id);
    const text = output === undefined ? event.result : JSON.stringify(output);
    if (!event.is_error && text) emit({ type: 'message', text, role: 'answer' });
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
