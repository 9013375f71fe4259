import { BridgeError, invalid } from '../base/errors.ts';
import { type Action, advise, LIST_TASKS } from '../base/next.ts';
import { oneLine } from '../base/text.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { readThread, type Thread } from '../tasks/threads.ts';

/** The thread that a request goes on with, and its latest task. */
interface FollowUp {
  thread: Thread;
  latest: TaskRecord;
}

export async function followUpOf(
  request: TaskRequest,
  { store, roots }: Caller,
  latestOf: (store: Store, taskId: string) => Promise<TaskRecord>,
): Promise<FollowUp | undefined> {
  const { agent, threadId, cwd } = request;
  if (threadId === undefined) return undefined;
  const thread = readThread(store, threadId);
  const latestId = thread?.taskIds.at(-1);
  if (!thread || !latestId) {
    throw new BridgeError(
      'not_found',
      `The bridge has no record of the thread "${oneLine(threadId, 80)}".`,
      advise`Use the threadId, not the taskId, of an earlier result; ${LIST_TASKS} lists them. Or start a new task.`,
    );
  }
  await roots.rootOf(thread.cwd, "The thread's folder");
  if (thread.agent !== agent) {
    const rightWay: Action = { action: 'continue', agent: thread.agent, threadId };
    throw invalid(`That thread is ${thread.agent}'s.`, advise`Use ${rightWay}.`);
  }
  if (cwd !== undefined && (await roots.workingFolder(cwd)).cwd !== thread.cwd) {
    throw invalid(
      `A follow-up stays in its thread's folder, ${thread.cwd}.`,
      'Leave "cwd" out, or start a new task.',
    );
  }
  return { thread, latest: await latestOf(store, latestId) };
}
