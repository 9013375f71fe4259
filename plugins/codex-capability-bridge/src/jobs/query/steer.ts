import { invalid } from '../../base/errors.ts';
import { advise, inTurn, type Next, option } from '../../base/next.ts';
import { listSome, oneLine } from '../../base/text.ts';
import type { Caller } from '../../kinds/request.ts';
import { post } from '../../tasks/inbox.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import { nextStepOf } from '../run/ending.ts';
import { openTask, waitFor } from './tasks.ts';

interface Steered extends Pick<TaskResult, 'taskId' | 'threadId' | 'next'> {
  delivered: boolean;
  /** Not `status`: a task that has failed is no failure of this call. */
  taskStatus: TaskResult['status'];
}

function afterEnd({ result: { agent, threadId } }: TaskRecord): Next {
  const send =
    agent && threadId
      ? advise`Send it with ${{ action: 'continue', agent, threadId }}.`
      : 'Run the task again, with the message in it.';
  return inTurn('The task ended before the agent got the message.', send);
}

function refuseUnknownQuestion({ taskId, result }: TaskRecord, questionId?: string): void {
  const open = (result.questions ?? []).flatMap(({ id }) => id ?? []);
  if (questionId === undefined || result.status !== 'running' || open.includes(questionId)) return;
  throw invalid(
    `Task ${taskId} has no open question "${oneLine(questionId, 80)}", so nothing was sent.`,
    open.length > 0
      ? `Name one of these: ${listSome(open)}.`
      : advise`Leave ${option('questionId')} out to send a plain message.`,
  );
}

/** Sends a message to a running task, and waits until the agent has it or the task has ended. */
export async function steerTask(
  caller: Caller,
  taskId: string,
  message: string,
  questionId?: string,
): Promise<Steered> {
  const { store, host, settings } = caller;
  const before = await openTask(caller, taskId);
  refuseUnknownQuestion(before, questionId);
  const id =
    before.result.status === 'running' ? post(store, taskId, message, questionId) : undefined;
  const isDelivered = ({ result }: TaskRecord): boolean =>
    !!result.steers?.some((steer) => steer.id === id && steer.delivered);
  // A host that cuts long calls would cut this one too.
  const waitMs = (settings.waitSeconds || Number.POSITIVE_INFINITY) * 1000;
  const record = await waitFor(store, taskId, waitMs, host, isDelivered);
  const { status: taskStatus, threadId } = record.result;
  const facts = { taskId, threadId, taskStatus };
  if (isDelivered(record)) return { delivered: true, ...facts, next: nextStepOf(store, record) };
  const next =
    taskStatus === 'running'
      ? 'The message waits for the agent. Do not send it again: "steers" in the task\'s result says whether it arrived.'
      : afterEnd(record);
  return { delivered: false, ...facts, next };
}
