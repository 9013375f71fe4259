// A task is a log of these events, and its result is a fold over them.

import type { Failure, Warning } from '../base/errors.ts';
import type { Next } from '../base/next.ts';
import type { AgentName } from '../base/product.ts';
import type {
  Allowance,
  Artifact,
  Billing,
  CheckResult,
  Finding,
  Question,
  ReviewOutcome,
  TaskResult,
} from './result.ts';

/** What the agent has told of its thread. Each event adds to the last. */
export interface SessionFacts {
  threadId?: string;
  transport?: string;
  model?: string;
  /** Null takes back an earlier value. */
  billing?: Billing | null;
  allowance?: Allowance;
}

export interface Message {
  type: 'message';
  text: string;
  /**
   * An answer is addressed to the caller. Commentary stands for one where none follows, which an
   * aside never does. An unfinished message was cut short with its turn.
   */
  role: 'answer' | 'commentary' | 'aside' | 'unfinished';
}

export interface ImageFailure {
  type: 'image_failed';
  message: string;
  resetsAt?: string;
}

export interface PlanStep {
  step: string;
  status: 'pending' | 'running' | 'done';
}

/** What an agent reports, in the form in which it is kept. */
export type Report =
  | ({ type: 'session' } & SessionFacts)
  /** In a race's log, `attempt` is the number of the one that does it. */
  | { type: 'activity'; what: string; attempt?: number }
  | Message
  | ({ type: 'question' } & Question)
  /** The agent had finished, and one of the user's hooks sent it on. */
  | { type: 'sent_on'; reason: string }
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'reasoning'; text: string }
  /** A command that has ended, with the end of its output. */
  | { type: 'command'; command: string; exitCode?: number; output: string; isInterrupted?: boolean }
  /** The agent has the steer with this id. */
  | { type: 'steered'; id: string }

  /** Absolute paths that the agent's own editing tools wrote. */
  | { type: 'edit'; paths: string[] }
  | ImageFailure
  | { type: 'usage'; inputTokens: number; outputTokens: number; reviewer?: AgentName }
  /** The agent asked for more than its sandbox allows. */
  | { type: 'approval'; what: string; isApproved: boolean }
  | ({ type: 'warning' } & Warning);

export type Measurement = Pick<
  TaskResult,
  'changedFiles' | 'diffStat' | 'concurrentChanges' | 'violations'
>;

export interface Ending {
  status: TaskResult['status'];
  failure?: Failure;
  next?: Next;
}

/** What the bridge itself did or found. */
type BridgeEvent =
  | { type: 'grant'; grant: TaskResult['grant'] }
  /** `repair` counts from 0, which is the task's first turn. */
  | { type: 'turn'; repair: number; reviewRound?: number }
  /** `of` is the most rounds that it may take. */
  | { type: 'review'; review: ReviewOutcome; findings: Finding[]; of: number }
  | { type: 'steer'; id: string; message: string; questionId?: string }
  | ({ type: 'checks'; checks: CheckResult[] } & Pick<
      TaskResult,
      'changedCheckInputs' | 'passedWithOriginals'
    >)
  /** The bridge wrote this file in the working folder. */
  | { type: 'saved'; path: string }
  | { type: 'artifact'; artifact: Artifact; isOutput: boolean }
  | ({ type: 'interpreted' } & Pick<TaskResult, 'answer' | 'output' | 'findings' | 'variants'>)
  | ({ type: 'standings' } & Pick<TaskResult, 'attempts' | 'winner' | 'questions'>)
  | ({ type: 'measured' } & Measurement)
  | ({ type: 'end'; durationMs?: number } & Ending)
  /** After the end: its work was applied, undone or discarded. Its files have moved, or a group shows another member. */
  | ({ type: 'settled' } & Pick<
      TaskResult,
      | 'settled'
      | 'partlyApplied'
      | 'chosen'
      | 'artifacts'
      | 'attempts'
      | 'changedFiles'
      | 'diffStat'
      | 'checks'
    >)
  /** The log is full. From here on it has only what the result needs. */
  | { type: 'log_full' };

export type EventBody = Report | BridgeEvent;
export type TaskEvent = EventBody & { at: string };
