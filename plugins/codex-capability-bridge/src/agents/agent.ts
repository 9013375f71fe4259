import type { Env, Settings } from '../base/config.ts';
import type { Warning } from '../base/errors.ts';
import type { Command } from '../base/process.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Billing } from '../tasks/result.ts';
import type { Access } from '../workspace/access.ts';

export interface Skill {
  name: string;
  path: string;
  plugin?: string;
}

/** Options that only one agent has. None of them can widen a grant; whoever takes them from a caller sees to that. */
export interface Tuning {
  /** Codex. Default: `on-request`. */
  approvalPolicy?: 'on-request' | 'never' | 'untrusted';
  /** Codex: dotted keys of its config. */
  config?: Record<string, string | number | boolean>;
  /** Claude. */
  fallbackModel?: string;
  systemPrompt?: string;
  appendSystemPrompt?: string;
  env?: Record<string, string>;
}

export interface Turn {
  taskId: string;
  settings: Settings;
  access: Access;
  /** The top of the project that holds `access.cwd`. */
  projectRoot: string;
  /** The bridge's own words, which go before the task. */
  notes: string;
  task: string;
  threadId?: string;
  model?: string;
  effort?: string;
  images: string[];
  outputSchema?: JsonObject;
  skill?: Skill;
  needsImageTool: boolean;
  tuning: Tuning;
  /** Variables that must reach any bridge that the agent starts. */
  chain: Env;
  /** A private folder that is removed when the task ends. */
  scratch: string;
}

/** What an agent has reported so far. It is filled as events arrive, so a turn that is cut short still has it. */
export interface TurnLog {
  threadId?: string;
  transport?: string;
  model?: string;
  billing?: Billing;
  answer: string;
  /** The bytes of each image that a tool returned, unchecked. */
  images: Buffer[];
  imageErrors: { message: string; resetsAt?: string }[];
  /** Absolute paths that the agent's own events say it wrote. */
  written: Set<string>;
  approved: string[];
  declined: string[];
  usage?: { inputTokens: number; outputTokens: number };
  warnings: Warning[];
}

export interface TurnControl {
  signal: AbortSignal;
  log: TurnLog;
  /** The agent may start up before this settles, but must not act. */
  ready: Promise<unknown>;
  onSpawn(pid: number): void;
  /** Names the phase that begins now. With `limitMs`, it has a deadline of its own. */
  enterPhase(name: string, limitMs?: number): void;
  /** Tells that the log has changed, and what the agent is doing if that has changed too. */
  report(activity?: string): void;
  /** Tells that the turn is over, and that only the agent's exit is left. */
  onAnswered(): void;
  /** Whether the agent may do `what` outside its sandbox. */
  approve(what: string): Promise<boolean>;
}

export interface Launch {
  command: Command;
  transport: string;
  model?: string;
  billing?: Billing;
  warnings: Warning[];
}

export interface Agent {
  /** Names that its sandbox may leave behind, empty, in a writable folder. */
  standIns: string[];
  /** What `runTurn` would start. It spends no usage. */
  describe(turn: Turn, signal: AbortSignal): Promise<Launch>;
  /** Runs one turn in a fresh process, which has ended when this settles. */
  runTurn(turn: Turn, control: TurnControl): Promise<void>;
}

export function newTurnLog(): TurnLog {
  return {
    answer: '',
    images: [],
    imageErrors: [],
    written: new Set(),
    approved: [],
    declined: [],
    warnings: [],
  };
}

export function addUsage(log: TurnLog, inputTokens = 0, outputTokens = 0): void {
  log.usage = {
    inputTokens: (log.usage?.inputTokens ?? 0) + inputTokens,
    outputTokens: (log.usage?.outputTokens ?? 0) + outputTokens,
  };
}
