import { type Failure, toBridgeError, type Warning } from '../base/errors.ts';
import type { Next } from '../base/next.ts';
import type { AgentName } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Severity } from '../base/severity.ts';

export const STATUSES = [
  'running',
  'completed',
  'failed',
  'cancelled',
  'interrupted',
  'preview',
] as const;
type Status = (typeof STATUSES)[number];
export type Billing = 'subscription' | 'api-key' | 'other';

export interface ChangedFile {
  path: string;
  change: 'added' | 'modified' | 'deleted';
}

export interface DiffStat {
  files: number;
  added: number;
  removed: number;
}

export interface Artifact {
  path: string;
  mimeType: string;
  bytes: number;
  width?: number;
  height?: number;
  /** Whether any pixel is less than opaque. Absent where that is not known. */
  transparent?: boolean;
  /** What the image tool was asked. */
  prompt?: string;
  previousSavedAt?: string;
  /** The image as it was made. The files of one picture share it. */
  originalSavedAt?: string;
  /** The start of its SHA-256. */
  digest?: string;
  /** The `number` of its entry in `variants`. */
  variant?: number;
}

/** An image of pixels, which an SVG is not. */
export function isPicture({ mimeType }: Artifact): boolean {
  return /^image\/(png|jpeg|webp|gif|x-icon)$/.test(mimeType);
}

/** The files of each picture. */
export function byPicture(artifacts: Artifact[]): Artifact[][] {
  const pictures = new Map<string, Artifact[]>();
  for (const artifact of artifacts.filter(isPicture)) {
    const original = artifact.originalSavedAt ?? artifact.path;
    pictures.set(original, [...(pictures.get(original) ?? []), artifact]);
  }
  return [...pictures.values()];
}

/** It stands for the other files of its picture. */
export function largestOf(files: Artifact[]): Artifact {
  return files.reduce((one, other) => ((other.width ?? 0) > (one.width ?? 0) ? other : one));
}

export interface CheckResult {
  /** The check's name in the user's config, where it has one. */
  id?: string;
  command: string[];
  passed: boolean;
  exitCode: number;
  /** Only present, as false, for a check that ran with no sandbox. */
  sandboxed?: boolean;
  /** Of a check that failed its task: whether it fails without the task's changes too. */
  failedBefore?: boolean;
  output: string;
}

export interface Finding {
  /** It stays the same across rounds. An old record lacks these three. */
  id?: string;
  by?: AgentName[];
  state?: 'open' | 'fixed' | 'disputed';
  severity: Severity;
  title: string;
  file?: string;
  line?: number;
  detail: string;
  located: boolean;
  /** That line, as it is in the file. */
  code?: string;
}

export interface ReviewOutcome {
  verdict: 'clean' | 'open' | 'stalled' | 'unavailable';
  /** How often the findings were sent back. */
  rounds: number;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface Violation {
  path: string;
  reverted: boolean;
  savedAt?: string;
}

export interface Question {
  /** An old record lacks it. */
  id?: string;
  question: string;
  options?: string[];
}

/** A message that was sent to the task while it ran. */
export interface SteerReceipt {
  id: string;
  message: string;
  delivered: boolean;
}

export interface AllowanceWindow {
  usedPercent: number;
  windowMinutes?: number;
  resetsAt?: string;
}

/** How much of the plan is used. The fields at the top are those of the fullest window. */
export interface Allowance extends AllowanceWindow {
  windows: AllowanceWindow[];
}

/** How much of the caller's conversation went along. */
export interface SentConversation {
  from: AgentName;
  messages: number;
  toolCalls: number;
  characters: number;
  masked: number;
  /** The thread had the earlier part already, so the counts are of the rest. */
  isSequel?: boolean;
  /** Only what is above zero. */
  leftOut: {
    messages?: number;
    toolCalls?: number;
    thinking?: number;
    attachments?: number;
    cutCharacters?: number;
    deniedCalls?: number;
  };
}

/** What a race measured of one attempt. */
export interface Attempt
  extends Pick<TaskResult, 'status' | 'agent' | 'model' | 'threadId' | 'diffStat' | 'usage'>,
    Pick<TaskResult, 'repairs' | 'durationMs' | 'failure' | 'settled'>,
    Pick<TaskResult, 'changedCheckInputs' | 'passedWithOriginals'> {
  taskId: string;
  /** Its place in the request, from 1. */
  number: number;
  /** Absent where no check ran. */
  checksPassed?: boolean;
  /** The lines that it added or removed outside tests. */
  sourceLines?: number;
  /** Why it stands where it does. */
  reason?: string;
}

/** One of several pictures that were made side by side. A follow-up can go on in its thread. */
export interface Variant extends Pick<TaskResult, 'status' | 'threadId' | 'failure'> {
  number: number;
}

/** The public result of a task. A refusal has the same shape. */
export interface TaskResult {
  status: Status;
  taskId?: string;
  threadId?: string;
  /** The caller's short name for the task. */
  label?: string;
  agent?: AgentName;
  transport?: string;
  model?: string;
  cwd?: string;
  billing?: Billing;
  grant?: {
    writablePaths: string[];
    network: boolean;
    scratchPaths?: string[];
    readOnlyPaths?: string[];
  };
  conversation?: SentConversation;
  /** The command that opens the thread in the agent's own terminal. It is never stored. */
  resume?: string;
  answer?: string;
  output?: unknown;
  /** What the agent has asked, and nobody has answered. */
  questions?: Question[];
  steers?: SteerReceipt[];
  /** Empty means none; absent means not measured. */
  changedFiles?: ChangedFile[];
  diffStat?: DiffStat;
  artifacts?: Artifact[];
  checks?: CheckResult[];
  /** The existing tests, and the files that define a check, which it changed. */
  changedCheckInputs?: string[];
  /** Whether the checks passed with those files as they were. Absent where that was not tried. */
  passedWithOriginals?: boolean;
  /** The repair rounds that were used. */
  repairs?: number;
  findings?: Finding[];
  review?: ReviewOutcome;
  /** The tasks on whose work it stands. */
  from?: string[];
  /** The task for which this one reviews, or makes a variant. */
  partOf?: string;
  variants?: Variant[];
  /** Of a race, best first once it has ended. */
  attempts?: Attempt[];
  winner?: string;
  /** The attempt that was applied last. */
  chosen?: string;
  /** The race of which this task is an attempt. */
  raceId?: string;
  approved?: string[];
  declined?: string[];
  concurrentChanges?: string[];
  violations?: Violation[];
  branch?: string;
  settled?: 'applied' | 'discarded' | 'undone';
  /** Some of its files are in the user's folder, and some are not. */
  partlyApplied?: boolean;
  warnings?: Warning[];
  omitted?: Record<string, number>;
  lastActivity?: { at: string; what: string };
  plan?: JsonObject;
  usage?: Usage;
  /** Where reviewers have a share in `usage`. */
  usageByAgent?: Partial<Record<AgentName, Usage>>;
  allowance?: Allowance;
  durationMs?: number;
  failure?: Failure;
  next?: Next;
}

/** Fields that name things which the caller will use again, and so are never masked. */
export const NAMING_FIELDS: ReadonlySet<string> = new Set([
  'taskId',
  'threadId',
  'cwd',
  'path',
  'paths',
  'file',
  'grant',
  'savedAt',
  'previousSavedAt',
  'originalSavedAt',
  'concurrentChanges',
  'changedCheckInputs',
]);

export function failedWith(error: unknown): TaskResult {
  const { failure, next } = toBridgeError(error);
  return { status: 'failed', failure, next };
}

export function isErrorStatus(status: unknown): boolean {
  return status === 'failed' || status === 'interrupted';
}

export function withWarning<T extends Pick<TaskResult, 'warnings'>>(
  result: T,
  warning: Warning,
): T {
  return { ...result, warnings: [...(result.warnings ?? []), warning] };
}
