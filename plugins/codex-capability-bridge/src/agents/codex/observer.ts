import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unlessMissing } from '../../base/files.ts';
import { addUsage, type TurnControl } from '../agent.ts';
import { isoTime } from '../failures.ts';

export interface ImageOutcome {
  status?: string;
  result?: string;
  savedPath?: string;
  failure?: { type?: string; resetsAt?: number } | null;
}

export type ToolContent = { type?: string; data?: string; text?: string }[];

/** Writes what Codex does into the turn's log, whichever transport tells of it. */
export class Observer {
  private message = '';
  private streaming = '';
  private totalTokens?: number;

  constructor(
    private readonly control: TurnControl,
    private readonly cwd: string,
  ) {}

  activity(what: string): void {
    this.control.report(`Codex ${what}`);
  }

  delta(text: string): void {
    const isFirst = !this.streaming;
    this.streaming += text;
    this.control.log.answer = this.message
      ? `${this.message}\n\n${this.streaming}`
      : this.streaming;
    this.control.report(isFirst ? 'Codex is writing' : undefined);
  }

  said(text: string): void {
    this.message = text || this.message;
    this.streaming = '';
    this.control.log.answer = this.message;
    this.control.report();
  }

  wrote(paths: (string | null | undefined)[]): void {
    for (const path of paths) if (path) this.control.log.written.add(resolve(this.cwd, path));
  }

  /** Codex repeats a count when only its rate limits have changed, and its totals include earlier turns. */
  counted(totalTokens: number, input: number, output: number): void {
    if (totalTokens !== this.totalTokens) addUsage(this.control.log, input, output);
    this.totalTokens = totalTokens;
  }

  generated({ status, result, savedPath, failure }: ImageOutcome): void {
    const bytes = result
      ? Buffer.from(result, 'base64')
      : savedPath && unlessMissing(() => readFileSync(savedPath));
    if (status !== 'failed' && bytes) this.control.log.images.push(bytes);
    else {
      const message = `Codex's image tool failed${failure?.type ? ` (${failure.type})` : ''}.`;
      this.control.log.imageErrors.push({ message, resetsAt: isoTime(failure?.resetsAt) });
    }
  }

  toolReturned(content: ToolContent = []): void {
    for (const { type, data } of content) {
      if (type === 'image' && data) this.control.log.images.push(Buffer.from(data, 'base64'));
    }
  }
}
