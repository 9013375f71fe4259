import { isPipeName } from '../base/life-sign.ts';
import type { Next } from '../base/next.ts';
import type { ProcessId } from '../base/process-tree.ts';
import { AGENT_NAMES, type AgentName } from '../base/product.ts';
import {
  anyObject,
  choice,
  flag,
  number,
  optional,
  type Schema,
  withDefault,
} from '../base/schema.ts';
import { SEVERITIES, type Severity } from '../base/severity.ts';
import type { Program } from '../base/shell-line.ts';
import { anyText, many, matching, stored, texts } from '../base/stored.ts';
import { type FORMAT, migrateRecord, upToDate } from './migrate.ts';
import { STATUSES, type TaskResult } from './result.ts';

export function isTaskId(text: string): boolean {
  return /^[0-9a-f]{12}$/.test(text);
}

/** How a task's own work is to be reviewed. */
export interface ReviewTerms {
  by?: AgentName[];
  failOn?: Severity;
  rounds?: number;
}

/** What a follow-up takes over from the turn before it. */
export interface ThreadDefaults {
  writablePaths: string[];
  network: boolean;
  /** Absent where the known folders serve. */
  scratchPaths?: string[];
  /** Its worktrees are cleared after each task, and each follow-up gets a new one. */
  staysIsolated?: boolean;
  checks?: string[][];
  checkIds?: string[];
  repairRounds?: number;
  setup?: string[][];
  review?: ReviewTerms;
  /** For the new worktree of a thread that stays isolated. */
  from?: string[];
  /** Its changes to tests were meant. That holds for this turn alone. */
  changedTests?: boolean;
  imageSize?: string;
  model?: string;
  effort?: string;
  serviceTier?: string;
  capability?: string;
  /** The id of the newest entry of a caller's conversation that the thread has had. */
  conversationMark?: string;
}

export interface TaskRecord {
  format: typeof FORMAT;
  taskId: string;
  createdAt: string;
  /** Its place in its thread, from 1. Clocks can go back. */
  turn: number;
  /** The start of the task's text. */
  title: string;
  /** The process that runs the task. */
  owner: ProcessId;
  inWorker: boolean;
  cwd: string;
  /** Tells that folder from all others, and stays the same when it is renamed. */
  folderId?: string;
  /** It was given checks, whether or not it came to run them. */
  hasChecks?: boolean;
  /** No agent works in it. It only merges what it stands on, and runs the checks. */
  isSum?: boolean;
  /** The phase that a running task was last seen in. */
  phase?: string;
  /** The id of the task that made the worktree in which this one runs. */
  worktreeId?: string;
  thread: ThreadDefaults;
  /** How a person starts the agent that has its thread. */
  program?: Program;
  /** Its events are removed when it ends. */
  dropsHistory?: boolean;
  /** What the toolset that started the task wants back with its result. */
  callerData?: Record<string, unknown>;
  /** What its ending calls for. */
  next?: Next;
  /** Whole, but for `next` and for the answer, which has a file of its own. */
  result: TaskResult;
}

export const taskIdSchema = matching(isTaskId);

export const processIdSchema: Schema<ProcessId> = stored({
  pid: number({ min: 1, whole: true }),
  started: optional(anyText),
  pipe: optional(matching(isPipeName)),
});

export const threadDefaultsSchema: Schema<ThreadDefaults> = stored({
  writablePaths: withDefault(texts, []),
  network: withDefault(flag(), false),
  scratchPaths: optional(texts),
  staysIsolated: optional(flag()),
  checks: optional(many(texts)),
  checkIds: optional(texts),
  repairRounds: optional(number()),
  setup: optional(many(texts)),
  review: optional(
    stored({
      by: optional(many(choice(...AGENT_NAMES))),
      failOn: optional(choice(...SEVERITIES)),
      rounds: optional(number()),
    }),
  ),
  from: optional(many(taskIdSchema)),
  changedTests: optional(flag()),
  imageSize: optional(anyText),
  model: optional(anyText),
  effort: optional(anyText),
  serviceTier: optional(anyText),
  capability: optional(anyText),
  conversationMark: optional(anyText),
});

const paths = optional(many(stored({ path: anyText })));

/** The fields of a result on which the bridge acts. It only passes the others on. */
const resultSchema = stored({
  status: choice(...STATUSES),
  threadId: optional(anyText),
  branch: optional(anyText),
  changedFiles: paths,
  artifacts: paths,
  violations: paths,
  attempts: optional(many(stored({ taskId: taskIdSchema }))),
  winner: optional(taskIdSchema),
  chosen: optional(taskIdSchema),
  raceId: optional(taskIdSchema),
  from: optional(many(taskIdSchema)),
  checks: optional(many(stored({ command: texts }))),
  warnings: optional(many(stored({ code: anyText, message: anyText }))),
  approved: optional(texts),
  declined: optional(texts),
});

const recordSchema = stored({
  taskId: taskIdSchema,
  createdAt: anyText,
  turn: number({ min: 0, whole: true }),
  title: anyText,
  owner: processIdSchema,
  inWorker: withDefault(flag(), false),
  cwd: anyText,
  folderId: optional(anyText),
  worktreeId: optional(taskIdSchema),
  thread: threadDefaultsSchema,
  program: optional(stored({ words: texts, env: anyObject() })),
  callerData: optional(anyObject()),
  result: resultSchema,
});

/** Throws unless `value` is a record. */
export function parseRecord(value: unknown): TaskRecord {
  return recordSchema.parse(upToDate(value, migrateRecord), '') as TaskRecord;
}

export function newestFirst(one: { createdAt: string }, other: { createdAt: string }): number {
  return one.createdAt < other.createdAt ? 1 : -1;
}

/** For the tasks of one thread, oldest first. */
export function byTurn(one: TaskRecord, other: TaskRecord): number {
  return one.turn - other.turn || -newestFirst(one, other);
}

/** The task whose folder keeps the work of `record`: all turns in one worktree settle as one. */
export function holderOf({ taskId, worktreeId }: TaskRecord): string {
  return worktreeId ?? taskId;
}
