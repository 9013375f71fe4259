import { existsSync, mkdirSync } from 'node:fs';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { AGENT_NAMES, type AgentName } from '../base/product.ts';
import { removeFile } from '../base/removal.ts';
import { choice, type Schema } from '../base/schema.ts';
import { anyText, many, stored } from '../base/stored.ts';
import { formerThreadFile } from './migrate.ts';
import {
  byTurn,
  type TaskRecord,
  type ThreadDefaults,
  taskIdSchema,
  threadDefaultsSchema,
} from './record.ts';
import { readState, type Store, writeState } from './store.ts';

/** A conversation with one agent, in one folder. Each of its tasks is a turn, with any repairs. */
export interface Thread {
  threadId: string;
  agent: AgentName;
  cwd: string;
  /** Oldest first. */
  taskIds: string[];
  defaults: ThreadDefaults;
}

const threadSchema: Schema<Thread> = stored({
  threadId: anyText,
  agent: choice(...AGENT_NAMES),
  cwd: anyText,
  taskIds: many(taskIdSchema),
  defaults: threadDefaultsSchema,
});

function withTask(threadId: string, earlier: string[], record: TaskRecord): Thread {
  const { taskId, cwd, thread: defaults, result } = record;
  const taskIds = [...new Set([...earlier, taskId])];
  return { threadId, agent: result.agent as AgentName, cwd, taskIds, defaults };
}

/** The task records say all that a thread's own record does. */
function rebuild(store: Store, threadId: string): Thread | undefined {
  const records = store.ids().flatMap((taskId) => store.tryRead(taskId) ?? []);
  const own = records.filter(({ result }) => result.threadId === threadId).sort(byTurn);
  const latest = own.at(-1);
  const taskIds = own.map(({ taskId }) => taskId);
  return latest && withTask(threadId, taskIds, latest);
}

export function readThread(store: Store, threadId: string): Thread | undefined {
  const file = store.threadFile(threadId);
  const thread = readState(file, threadSchema);
  if (thread) return thread;
  const wasKnown = existsSync(file) || existsSync(formerThreadFile(file));
  return wasKnown ? rebuild(store, threadId) : undefined;
}

/** The tasks of the thread that `record` is in, itself included, oldest first. */
export function tasksOfThread(store: Store, record: TaskRecord): TaskRecord[] {
  const { threadId } = record.result;
  const ids = threadId ? (readThread(store, threadId)?.taskIds ?? []) : [];
  const others = ids.filter((id) => id !== record.taskId).flatMap((id) => store.tryRead(id) ?? []);
  return [...others, record].sort(byTurn);
}

export function latestTaskOf(store: Store, threadId: string): string | undefined {
  return readThread(store, threadId)?.taskIds.at(-1);
}

export function addToThread(store: Store, threadId: string, record: TaskRecord): void {
  const earlier = readThread(store, threadId)?.taskIds ?? [];
  mkdirSync(store.threadsFolder, PRIVATE_FOLDER);
  writeState(store.threadFile(threadId), withTask(threadId, earlier, record));
}

export function forgetThread(store: Store, threadId: string): void {
  removeFile(store.threadFile(threadId));
  removeFile(formerThreadFile(store.threadFile(threadId)));
}
