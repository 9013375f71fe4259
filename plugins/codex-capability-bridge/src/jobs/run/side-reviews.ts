// Reviews that are a part of another task. Each runs as a task of its own, which nobody sees.

import { AGENTS } from '../../agents/registry.ts';
import { thisProcess } from '../../base/process-tree.ts';
import type { AgentName } from '../../base/product.ts';
import { paragraphs } from '../../base/text.ts';
import { trace } from '../../base/trace.ts';
import { carriedOver, merged } from '../../judges/review/matching.ts';
import type { Plan } from '../../plan/shape.ts';
import type { Host } from '../../rpc/mcp-server.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import { removeTask } from '../../tasks/remove.ts';
import { failedWith, type TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { createRecord } from './first-record.ts';
import type { RunningTask } from './running-task.ts';

type Execute = (plan: Plan, store: Store, record: TaskRecord, host: Host) => Promise<TaskResult>;

/** What a task needs in order to start one. */
export interface Sideline {
  task: RunningTask;
  store: Store;
  host: Host;
  execute: Execute;
}

/** Its activity, usage and warnings become the task's. */
export async function runSideReview(
  plan: Plan,
  { task, store, host, execute }: Sideline,
): Promise<TaskResult> {
  const { agent, terms } = plan;
  const progress = (what: string): void => task.report(`Review: ${what}`);
  const ownHost = {
    ...host,
    signal: task.signal,
    progress,
    watch: undefined,
    askForText: undefined,
  };
  const result = await execute(
    plan,
    store,
    createRecord(plan, store, thisProcess(), false),
    ownHost,
  );
  await removeTask(store, terms.taskId).catch((error) => trace('review', error));
  if (result.usage) task.append({ type: 'usage', ...result.usage, reviewer: agent });
  for (const { code, message } of result.warnings ?? [])
    if (code.startsWith('review_')) task.warn(code, message);
  return result;
}

/** Why a review gave no findings, as a sentence. */
export function faultOf(agent: AgentName, { status, failure }: TaskResult): string {
  const resets = failure?.resetsAt ? ` It resets at ${failure.resetsAt}.` : '';
  return `${AGENTS[agent].label} could not review: ${failure?.message ?? `its review was ${status}.`}${resets}`;
}

/**
 * Runs the task's own review and its `coReviews` side by side, and merges their findings.
 * It fails only where all of them do.
 */
export async function withCoReviews(
  plan: Plan,
  sideline: Sideline,
  own: () => Promise<void>,
): Promise<void> {
  const { coReviews = [], agent } = plan;
  if (coReviews.length === 0) return own();
  const { task } = sideline;
  const running = Promise.all(
    coReviews.map((each) => runSideReview(each, sideline).catch(failedWith)),
  );
  const fault = await own().then(
    () => undefined,
    (error: unknown) => error,
  );
  const others = await running;
  task.signal.throwIfAborted();
  const all = [
    { agent, result: fault ? failedWith(fault) : task.recorder.result },
    ...others.map((result, index) => ({ agent: (coReviews[index] as Plan).agent, result })),
  ];
  const done = all.filter(({ result }) => !result.failure && result.status !== 'cancelled');
  if (done.length === 0) throw fault;
  for (const each of all.filter((one) => !done.includes(one)))
    task.warn(
      'review_partial',
      `${faultOf(each.agent, each.result)} The findings are the other reviewer's alone.`,
    );
  for (const each of done.filter(({ result }) => !result.findings))
    task.warn(
      'review_partial',
      `${AGENTS[each.agent].label} answered in prose, so its findings are only in the answer.`,
    );
  const lists = done.map(({ result }) =>
    (result.findings ?? []).map((finding) => ({ ...finding, id: undefined })),
  );
  task.append({
    type: 'interpreted',
    answer: paragraphs(done.map((each) => `${AGENTS[each.agent].label}: ${each.result.answer}`)),
    findings: carriedOver([], merged(lists)),
  });
}
