import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BridgeError } from '../../base/errors.ts';
import { unlessMissing } from '../../base/files.ts';
import { counted } from '../../base/text.ts';
import type { PlanStep } from '../../tasks/events.ts';
import type { Emit, Turn } from '../agent.ts';
import { isoTime } from '../failures.ts';
import { questionEvent } from '../steers.ts';
import { allowanceIn } from './allowance.ts';
import { stoppedByHook } from './failures.ts';
import type { RateLimits } from './protocol.ts';

export interface ImageOutcome {
  status?: string;
  result?: string;
  savedPath?: string;
  revisedPrompt?: string | null;
  transparentBackground?: boolean | null;
  failure?: { type?: string; resetsAt?: number } | null;
}

export type ToolContent = { type?: string; data?: string; text?: string }[];

export interface HookRun {
  id?: string;
  eventName: string;
  status: string;
  entries?: { text: string }[];
}

export interface Said {
  phase?: string | null;
  questions?: { title: string; options?: string[] | null }[] | null;
}

/** A hook can be at work this long before the news of its start comes. */
const HOOK_NEWS_MS = 30;

const TRANSPARENCY =
  /\btransparent (?:\w+ )?(?:background|backdrop|png)|\b(?:background|backdrop)(?::| is| must be) (?:\w+ )?transparent|透明的?背景|背景透明/i;
const NEGATION = /\b(?:no|not|non|never|avoid|without)\b|n't\b|[不非]/i;

/** `transparentBackground` is the backend's word. What Codex asked for shows only in the prompt. */
function wantsTransparency({ transparentBackground, revisedPrompt }: ImageOutcome): boolean {
  const asksForIt = (clause: string): boolean => {
    const at = clause.search(TRANSPARENCY);
    return at >= 0 && !NEGATION.test(clause.slice(0, at));
  };
  const clauses = revisedPrompt?.split(/[.,;\n。，；]/) ?? [];
  return !!transparentBackground || clauses.some(asksForIt);
}

/** Turns what Codex does into events, whichever transport tells of it. */
export class Reporter {
  /** Set where a hook has ended the turn, which Codex itself calls completed. */
  hookFailure?: BridgeError;
  private isWriting = false;
  private hasAnswered = false;
  private isReplyingToHook = false;
  private readonly totalTokens = new Map<string, number>();
  private readonly commands = new Map<string, string>();
  private imagesBegun = 0;
  private imagesMade = 0;

  constructor(
    private readonly emit: Emit,
    private readonly turn: Turn,
  ) {}

  activity(what: string): void {
    this.emit({ type: 'activity', what: `Codex ${what}` });
  }

  writing(text: string): void {
    if (!this.isWriting) this.activity('is writing');
    this.isWriting = true;
    this.emit({ type: 'writing', text });
  }

  /** Some providers give no phase. Their last message then stands for the answer. */
  said(text: string, { phase, questions }: Said): void {
    this.isWriting = false;
    const role = phase && phase !== 'commentary' ? 'answer' : 'commentary';
    // A schema forces a reply to a hook into the shape of an answer, which would replace the real one.
    const isAside = this.isReplyingToHook && this.turn.outputSchema && !questions;
    this.emit({ type: 'message', text, role: isAside ? 'aside' : role });
    this.hasAnswered ||= !!text;
    for (const { title, options } of questions ?? []) this.asked(title, options ?? undefined);
  }

  asked(question: string, options?: string[]): void {
    this.emit(questionEvent(question, options));
  }

  /** The caller has spoken again, so what follows is for the caller. */
  steered(id: string): void {
    this.isReplyingToHook = false;
    this.emit({ type: 'steered', id });
  }

  hookRan({ id, eventName, status, entries = [] }: HookRun): void {
    this.ended(`hook ${id}`);
    if (status !== 'blocked' && status !== 'stopped') return;
    const event = eventName.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
    const reason = entries.map(({ text }) => text).join(' ') || 'It gave no reason.';
    if (event === 'Stop' && status === 'blocked') this.sentOn(reason);
    else if (
      event === 'UserPromptSubmit' ||
      (status === 'stopped' && !/Stop$|ToolUse$/.test(event))
    )
      this.hookFailure = stoppedByHook(event, reason);
    else if (event === 'PreToolUse')
      this.emit({
        type: 'approval',
        what: `a tool call, which a hook blocked: ${reason}`,
        isApproved: false,
      });
  }

  private sentOn(reason: string): void {
    this.isReplyingToHook = this.hasAnswered;
    const message = `After Codex had answered, a Stop hook of the user's sent it on: ${reason}`;
    this.emit({ type: 'sent_on', reason });
    this.emit({ type: 'warning', code: 'sent_on', message });
  }

  rerouted(asked: string, model: string): void {
    this.emit({ type: 'session', model });
    this.emit({
      type: 'warning',
      code: 'model_rerouted',
      message: `OpenAI answered with ${model}, not ${asked}.`,
    });
  }

  /** Codex drops a tier that it does not know, without a word. */
  gotTier(tier?: string | null): void {
    const { serviceTier } = this.turn;
    if (!serviceTier || tier) return;
    this.emit({
      type: 'warning',
      code: 'tier_ignored',
      message: `This model has no service tier "${serviceTier}", so it ran at the usual one.`,
    });
  }

  limited(limits: RateLimits): void {
    const allowance = allowanceIn(limits);
    if (allowance) this.emit({ type: 'session', allowance });
  }

  planned(plan: { step: string; status: string }[]): void {
    const statusOf = (status: string): PlanStep['status'] => {
      if (status === 'completed') return 'done';
      return status === 'pending' ? 'pending' : 'running';
    };
    this.emit({
      type: 'plan',
      steps: plan.map(({ step, status }) => ({ step, status: statusOf(status) })),
    });
  }

  reasoned(text: string): void {
    if (text) this.emit({ type: 'reasoning', text });
  }

  /** Something that may write has begun, at `from`. */
  began(id: string, from = Date.now()): void {
    this.emit({ type: 'busy', id, from });
  }

  ended(id: string, to = Date.now()): void {
    this.emit({ type: 'busy', id, to });
  }

  hookBegan({ id }: HookRun): void {
    this.began(`hook ${id}`, Date.now() - HOOK_NEWS_MS);
  }

  running(callId: string, command: string): void {
    this.commands.set(callId, command);
    this.emit({ type: 'command_began', command });
    this.activity(`is running: ${command}`);
  }

  ran(callId: string, exitCode?: number | null, output?: string | null): void {
    const command = this.commands.get(callId);
    if (command === undefined) return;
    this.commands.delete(callId);
    this.emit({ type: 'command', command, exitCode: exitCode ?? undefined, output: output ?? '' });
    this.wentOn();
  }

  /** Progress never names what has ended. */
  wentOn(): void {
    const command = [...this.commands.values()].at(-1);
    this.activity(command === undefined ? 'is thinking' : `is running: ${command}`);
  }

  edited(paths: (string | null | undefined)[]): void {
    this.emit({
      type: 'edit',
      paths: paths.flatMap((path) => (path ? resolve(this.turn.access.cwd, path) : [])),
    });
  }

  /** Codex repeats a count when only its rate limits change, and its totals include earlier turns. */
  counted(threadId: string, totalTokens: number, inputTokens = 0, outputTokens = 0): void {
    if (totalTokens !== this.totalTokens.get(threadId))
      this.emit({ type: 'usage', inputTokens, outputTokens });
    this.totalTokens.set(threadId, totalTokens);
  }

  subAgentFailed(reason: string): void {
    this.emit({
      type: 'warning',
      code: 'sub_agent_failed',
      message: `A sub-agent failed after Codex had answered, so its work may be half done: ${reason}`,
    });
  }

  generating(callId: string): void {
    this.imagesBegun++;
    this.emit({ type: 'image_call', callId, isRunning: true });
    this.activity(
      `is generating ${this.imagesBegun === 1 ? 'an image' : `image ${this.imagesBegun}`}`,
    );
  }

  generated(callId: string, outcome: ImageOutcome): void {
    const { status, result, savedPath, revisedPrompt, failure } = outcome;
    this.emit({ type: 'image_call', callId, isRunning: false });
    const bytes = result
      ? Buffer.from(result, 'base64')
      : savedPath && unlessMissing(() => readFileSync(savedPath));
    if (status !== 'failed' && bytes) {
      this.imagesMade++;
      this.emit({
        type: 'image',
        bytes,
        prompt: revisedPrompt || undefined,
        wantsTransparency: wantsTransparency(outcome),
      });
      this.activity(`has made ${counted(this.imagesMade, 'image')}`);
    } else {
      const message = `Codex's image tool failed${failure?.type ? ` (${failure.type})` : ''}.`;
      this.emit({ type: 'image_failed', message, resetsAt: isoTime(failure?.resetsAt) });
    }
  }

  toolReturned(content: ToolContent = []): void {
    for (const { type, data } of content) {
      if (type === 'image' && data)
        this.emit({ type: 'image', bytes: Buffer.from(data, 'base64') });
    }
  }
}
