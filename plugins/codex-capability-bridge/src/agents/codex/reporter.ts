import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import type { Emit } from '../agent.ts';
import { isoTime } from '../failures.ts';

export interface ImageOutcome {
  status?: string;
  result?: string;
  savedPath?: string;
  failure?: { type?: string; resetsAt?: number } | null;
}

export type ToolContent = { type?: string; data?: string; text?: string }[];

/** Turns what Codex does into events, whichever transport tells of it. */
export class Reporter {
  private isWriting = false;
  private totalTokens?: number;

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

  generated({ status, result, savedPath, failure }: ImageOutcome): void {
    const bytes = result
      ? Buffer.from(result, 'base64')
      : savedPath && unlessMissing(() => readFileSync(savedPath));
    if (status !== 'failed' && bytes) this.emit({ type: 'image', bytes });
    else {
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
