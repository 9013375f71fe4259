import { resolve } from 'node:path';
import { isObject, type JsonObject } from '../../base/schema.ts';
import type { PlanStep } from '../../tasks/events.ts';
import type { Emit } from '../agent.ts';
import { mayWriteFiles } from './activity.ts';

export interface Block {
  type: string;
  id?: string;
  name?: string;
  text?: string;
  thinking?: string;
  input?: JsonObject;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | { text?: string }[];
}

const STEP_STATUSES: Record<string, PlanStep['status']> = {
  pending: 'pending',
  in_progress: 'running',
  completed: 'done',
};

function describeUse({ name, input = {} }: Block): string {
  const subject = input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.query;
  return subject === undefined ? String(name) : `${name}: ${subject}`;
}

function textOf({ content = '' }: Block): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('');
}

/** Turns Claude's tool calls and their results into events. */
export class ToolUses {
  private readonly uses = new Map<unknown, Block>();
  private readonly running = new Set<Block>();
  private readonly denied = new Set<unknown>();
  private readonly steps = new Map<string, PlanStep>();

  constructor(
    private readonly cwd: string,
    private readonly offered: string[],
    private readonly emit: Emit,
  ) {}

  called(use: Block, at: number): void {
    if (mayWriteFiles(use.name)) this.emit({ type: 'busy', id: String(use.id), from: at });
    if (use.name === 'Bash' && this.offered.includes('Bash'))
      this.emit({ type: 'command_began', command: String(use.input?.command) });
    this.uses.set(use.id, use);
    this.running.add(use);
    this.tellActivity();
  }

  /** `details` is the tool's own form of its result. */
  returned(result: Block, details: unknown, at: number): void {
    const { tool_use_id: id, is_error: isError } = result;
    const use = this.uses.get(id);
    if (!use?.name) return;
    this.emit({ type: 'busy', id: String(id), to: at });
    const { name, input = {} } = use;
    const isOffered = this.offered.includes(name);
    // Claude's own list of denials leaves out calls to tools that it was never given.
    if (isError && !isOffered && name !== 'StructuredOutput') this.deny(id);
    if (name === 'Bash' && isOffered) this.ran(String(input.command), result);
    if (!isError && ['Edit', 'Write'].includes(name) && typeof input.file_path === 'string')
      this.emit({ type: 'edit', paths: [resolve(this.cwd, input.file_path)] });
    if (!isError && name.startsWith('Task')) this.planned(input, details);
    this.running.delete(use);
    this.tellActivity();
  }

  nameOf(id: unknown): string | undefined {
    return this.uses.get(id)?.name;
  }

  deny(id: unknown): void {
    const use = this.uses.get(id);
    if (use && !this.denied.has(id))
      this.emit({ type: 'approval', what: describeUse(use), isApproved: false });
    this.denied.add(id);
  }

  private tellActivity(): void {
    const use = [...this.running].at(-1);
    this.emit({
      type: 'activity',
      what: use ? `Claude is using ${describeUse(use)}` : 'Claude is thinking',
    });
  }

  /** Claude Code gives the exit code only in words, and only where it is not 0. */
  private ran(command: string, result: Block): void {
    const text = textOf(result);
    const [heading = '', code] =
      (result.is_error && /^(?:Error: )?Exit code (\d+)\n?/.exec(text)) || [];
    const failureCode = code === undefined ? undefined : Number(code);
    const exitCode = result.is_error ? failureCode : 0;
    this.emit({ type: 'command', command, exitCode, output: text.slice(heading.length) });
  }

  private planned({ taskId, subject, status }: JsonObject, details: unknown): void {
    const created = isObject(details) && isObject(details.task) ? details.task.id : undefined;
    const id = String(created ?? taskId);
    const known = this.steps.get(id);
    const step = String(subject ?? known?.step ?? `Step ${id}`);
    if (status === 'deleted') this.steps.delete(id);
    else
      this.steps.set(id, {
        step,
        status: STEP_STATUSES[String(status)] ?? known?.status ?? 'pending',
      });
    this.emit({ type: 'plan', steps: [...this.steps.values()] });
  }
}
