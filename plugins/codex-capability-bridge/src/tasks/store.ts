import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError, invalid, unlessThrows } from '../base/errors.ts';
import { namesIn, PRIVATE_FOLDER, readText, writeAtomic } from '../base/files.ts';
import { realPath } from '../base/paths.ts';
import type { ProcessId } from '../base/process-tree.ts';
import { isObject, parseOrUndefined } from '../base/schema.ts';
import { oneLine } from '../base/text.ts';
import type { TaskResult } from './result.ts';

export const FORMAT = 1;
const TASK_ID = /^[0-9a-f]{12}$/;

/** What a follow-up takes over from the turn before it. */
export interface ThreadDefaults {
  writablePaths: string[];
  network: boolean;
  model?: string;
  effort?: string;
  capability?: string;
}

export interface TaskRecord {
  format: typeof FORMAT;
  taskId: string;
  createdAt: string;
  /** The start of the task's text. */
  title: string;
  /** The process that runs the task. */
  owner: ProcessId;
  inWorker: boolean;
  cwd: string;
  /** The phase that a running task was last seen in. */
  phase?: string;
  /** The id of the task that made the worktree in which this one runs. */
  worktreeId?: string;
  thread: ThreadDefaults;
  /** What the toolset that started the task wants back with its result. */
  callerData?: Record<string, unknown>;
  /** Whole, but for the answer, which has a file of its own. */
  result: TaskResult;
}

export function newestFirst(one: { createdAt: string }, other: { createdAt: string }): number {
  return one.createdAt < other.createdAt ? 1 : -1;
}

function isRecord(value: unknown, taskId: string): value is TaskRecord {
  if (!isObject(value) || value.taskId !== taskId) return false;
  const { owner, thread, result, cwd, createdAt, title } = value;
  const hasParts =
    isObject(owner) && isObject(thread) && isObject(result) && typeof result.status === 'string';
  return hasParts && [cwd, createdAt, title].every((text) => typeof text === 'string');
}

/** The bridge's home: one folder for each task, and no shared index that two writers could clash on. */
export class Store {
  readonly home: string;

  constructor(home: string) {
    this.home = realPath(home);
  }

  folder(taskId: string, ...parts: string[]): string {
    return join(this.home, 'tasks', taskId, ...parts);
  }

  recordFile(taskId: string): string {
    return this.folder(taskId, 'record.json');
  }

  answerFile(taskId: string): string {
    return this.folder(taskId, 'answer.txt');
  }

  /** Where a settlement is noted while it is under way. */
  journal(taskId: string): string {
    return this.folder(taskId, 'journal.json');
  }

  /** Files that are needed only while the task runs. */
  scratch(taskId: string, ...parts: string[]): string {
    return this.folder(taskId, 'scratch', ...parts);
  }

  /** Copies of the user's bytes that the bridge displaced. They are never pruned. */
  saved(taskId: string, ...parts: string[]): string {
    return join(this.home, 'saved', taskId, ...parts);
  }

  worktree(worktreeId: string, ...parts: string[]): string {
    return join(this.home, 'worktrees', worktreeId, ...parts);
  }

  ids(): string[] {
    return namesIn(join(this.home, 'tasks')).filter((name) => TASK_ID.test(name));
  }

  create(record: TaskRecord): void {
    mkdirSync(this.scratch(record.taskId), PRIVATE_FOLDER);
    this.write(record);
  }

  clearScratch(taskId: string): void {
    rmSync(this.scratch(taskId), { recursive: true, force: true, maxRetries: 3 });
  }

  write(record: TaskRecord): void {
    writeAtomic(this.recordFile(record.taskId), JSON.stringify(record));
  }

  read(taskId: string): TaskRecord {
    const listThem = 'Call get_bridge_task with no taskId to list the tasks.';
    if (!TASK_ID.test(taskId)) {
      throw invalid(
        `"${oneLine(taskId, 80)}" is not a task id, which has 12 hex digits.`,
        listThem,
      );
    }
    const path = this.recordFile(taskId);
    const text = readText(path);
    if (text === undefined)
      throw new BridgeError('not_found', `There is no task ${taskId}.`, listThem);
    const record = parseOrUndefined(text);
    if (isObject(record) && typeof record.format === 'number' && record.format > FORMAT) {
      throw invalid(
        `Task ${taskId} was recorded by a newer bridge.`,
        'Update this copy of the bridge.',
      );
    }
    if (isRecord(record, taskId)) return record;
    throw new BridgeError(
      'not_found',
      `The record of task ${taskId} is damaged: ${path}`,
      'Other tasks are not affected. Its answer may still be in answer.txt beside that file; else run the task again.',
    );
  }

  tryRead(taskId: string): TaskRecord | undefined {
    return unlessThrows(() => this.read(taskId));
  }

  writeAnswer(taskId: string, answer: string): void {
    writeAtomic(this.answerFile(taskId), answer);
  }

  /** The record's result with its answer. */
  resultOf(record: TaskRecord): TaskResult {
    return { ...record.result, answer: readText(this.answerFile(record.taskId)) };
  }

  /** Cancelling is a file that the owner watches, so no pid that might have been reused is signalled. */
  requestCancel(taskId: string): void {
    writeFileSync(this.folder(taskId, 'cancel'), '');
  }

  isCancelRequested(taskId: string): boolean {
    return existsSync(this.folder(taskId, 'cancel'));
  }

  threadPointer(threadId: string): string {
    return join(this.home, 'threads', Buffer.from(threadId).toString('hex').slice(0, 200));
  }

  rememberThread(threadId: string, taskId: string): void {
    mkdirSync(join(this.home, 'threads'), PRIVATE_FOLDER);
    writeAtomic(this.threadPointer(threadId), taskId);
  }

  latestTaskOf(threadId: string): string | undefined {
    return readText(this.threadPointer(threadId));
  }
}

/** Reads one of the bridge's own state files. Missing and damaged both give undefined. */
export function readState<T>(path: string): T | undefined {
  const state = parseOrUndefined(readText(path) ?? '');
  return isObject(state) && state.format === FORMAT ? (state as T) : undefined;
}

export function writeState(path: string, state: object): void {
  writeAtomic(path, JSON.stringify({ format: FORMAT, ...state }));
}
