import { BridgeError } from '../base/errors.ts';
import { waitOrCancel } from '../base/next.ts';
import { thisProcess } from '../base/process-tree.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import { obtainApproval } from '../plan/approval.ts';
import type { Planned } from '../plan/plan.ts';
import type { Plan } from '../plan/shape.ts';
import { CANCELLED } from '../rpc/mcp-server.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { latestTaskOf } from '../tasks/threads.ts';
import { handToWorker, runPlan, withHostWarning } from './background.ts';
import { planVariants } from './plan-variants.ts';
import { planWithCoReviews } from './planning.ts';
import { preview } from './preview.ts';
import { cancelAndWait, isAsking, resultOf, waitFor } from './query/tasks.ts';
import { withReviewedTask } from './reviewed-task.ts';
import { createRecord } from './run/first-record.ts';
import { isAbandoned } from './run/recovery.ts';

/** A thread's first turn learns its id too late to lock it. */
function refuseBusyThread({ terms: { threadId } }: Plan, store: Store): void {
  const taskId = threadId && latestTaskOf(store, threadId);
  const latest = taskId ? store.tryRead(taskId) : undefined;
  if (latest?.result.status !== 'running' || isAbandoned(store, latest)) return;
  throw new BridgeError(
    'project_busy',
    `Task ${latest.taskId} is still working in this thread.`,
    waitOrCancel(latest.taskId),
  );
}

/** The one way in for every task: plan it, then preview it, run it here, or hand it to a worker. */
export async function submit(request: TaskRequest, caller: Caller): Promise<TaskResult> {
  const planner = request.variants ? planVariants : planWithCoReviews;
  const planned = await planner(await withReviewedTask(request, caller), caller);
  const { plan, shortcut } = planned;
  const { agent, cwd, warnings } = plan;
  if (shortcut) return { status: 'completed', agent, cwd, changedFiles: [], warnings, ...shortcut };
  if (request.preview) return preview(plan, caller);
  return start(planned, caller);
}

/** Gets the approvals that a plan needs, then runs it here or in a worker. */
export async function start({ plan, approvals }: Planned, caller: Caller): Promise<TaskResult> {
  const { settings, store, host } = caller;
  for (const approval of approvals) await obtainApproval(approval, host);
  host.signal.throwIfAborted();
  refuseBusyThread(plan, store);
  host.concerns?.(plan.terms.taskId);

  if (plan.terms.isBackground)
    return withHostWarning(resultOf(store, await handToWorker(plan, caller)), host);
  if (settings.waitSeconds === undefined)
    return runPlan(plan, store, createRecord(plan, store, thisProcess(), false), host);
  const { taskId } = await handToWorker(plan, caller);
  const leftMs = settings.waitSeconds * 1000 - (Date.now() - caller.calledAt);
  const latest = await waitFor(store, taskId, leftMs, host, isAsking);
  const record = host.signal.reason === CANCELLED ? await cancelAndWait(store, taskId) : latest;
  return withHostWarning(resultOf(store, record), host);
}
