import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import type { Emit } from '../agent.ts';
import { isoTime } from '../failures.ts';

export interface ImageOutcome {
  status?: string;
  result?: string;
  savedPath?: string;
  revisedPrompt?: string | null;
  transparentBackground?: boolean | null;
  failure?: { type?: string; resetsAt?: number } | null;
}

export type ToolContent = { type?: string; data?: string; text?: string }[];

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
  private isWriting = false;
  private totalTokens?: number;
  private imagesBegun = 0;
  private imagesMade = 0;

  constructor(
    private readonly emit: Emit,
    private readonly cwd: string,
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
  said(text: string, phase?: string | null): void {
    this.isWriting = false;
    this.emit({
      type: 'message',
      text,
      role: phase && phase !== 'commentary' ? 'answer' : 'commentary',
    });
  }

  edited(paths: (string | null | undefined)[]): void {
    this.emit({
      type: 'edit',
      paths: paths.flatMap((path) => (path ? resolve(this.cwd, path) : [])),
    });
  }

  /** Codex repeats a count when only its rate limits change, and its totals include earlier turns. */
  counted(totalTokens: number, inputTokens = 0, outputTokens = 0): void {
    if (totalTokens !== this.totalTokens) this.emit({ type: 'usage', inputTokens, outputTokens });
    this.totalTokens = totalTokens;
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
      this.activity(`has made ${this.imagesMade} ${this.imagesMade === 1 ? 'image' : 'images'}`);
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
