import { AGENTS } from '../agents/registry.ts';
import { BridgeError } from '../base/errors.ts';
import { type ProcessId, thisProcess } from '../base/process-tree.ts';
import { CANCELLED, type Host } from '../rpc/mcp-server.ts';
import { acquire, type Claim, dropClaims } from '../tasks/claims.ts';
import type { TaskResult } from '../tasks/result.ts';
import { FORMAT, Store, type TaskRecord } from '../tasks/store.ts';
import { startWorker } from '../tasks/worker.ts';
import { type Plan, plan, turnOf } from './plan/plan.ts';
import { cancelAndWait, resultOf, waitFor } from './query/tasks.ts';
import type { Caller, TaskRequest } from './request.ts';
import { plannedFields } from './run/conclusion.ts';
import { execute } from './run/execute.ts';
import { WAIT_OR_CANCEL } from './run/lock.ts';
import { isAbandoned } from './run/recovery.ts';

/** Long enough to get past another call that is only asking for the last slot too. */
const SLOT_WAIT_MS = 300;

function createRecord(
  planned: Plan,
  store: Store,
  owner: ProcessId,
  inWorker: boolean,
): TaskRecord {
  const { turn, title, cwd, isolation, thread, callerData } = planned;
  const { taskId } = turn;
  const createdAt = new Date().toISOString();
  const result: TaskResult = {
    status: 'running',
    taskId,
    ...plannedFields(planned),
    branch: isolation?.branch,
    lastActivity: { at: createdAt, what: 'Starting' },
  };
  const record: TaskRecord = {
    format: FORMAT,
    taskId,
    createdAt,
    title,
    owner,
    inWorker,
    cwd,
    worktreeId: isolation?.id,
    thread,
    callerData,
    result,
  };
  store.create(record);
  return record;
}

async function preview(planned: Plan, { host }: Caller): Promise<TaskResult> {
  const { timeoutMs, checks, repairRounds, outputPath, isolation, turn } = planned;
  // A new worktree does not exist yet, so the agent is asked about the user's own folder.
  const asked = { ...turnOf(planned), projectRoot: planned.cwd };
  const { command, transport, model, billing, warnings } = await AGENTS[planned.agent].describe(
    asked,
    host.signal,
  );
  const fields = plannedFields(planned);
  return {
    status: 'preview',
    ...fields,
    transport,
    model,
    billing,
    warnings: [...planned.warnings, ...warnings],
    plan: {
      command: command.file,
      args: command.args,
      cwd: turn.access.cwd,
      grant: fields.grant,
      model: model ?? "the agent's default",
      effort: turn.effort,
      timeoutSeconds: timeoutMs / 1000,
      sandboxed: turn.access.isSandboxed,
      isolate: !!isolation,
      skill: turn.skill?.path,
      outputPath,
      checks: checks.map((check) => check.command),
      repairRounds,
      promptCharacters: asked.notes.length + asked.task.length,
    },
    next: 'Nothing was started. To run it, call again without "preview".',
  };
}

function nothingToReview({ agent, cwd, title, warnings }: Plan): TaskResult {
  const answer = `Nothing to review: ${title.replace(/^Review/, 'found no content in')} in ${cwd}. No model was called.`;
  const next = 'To review committed work, give "base" or "commit".';
  return { status: 'completed', agent, cwd, answer, changedFiles: [], warnings, next };
}

/** A thread's first turn learns its id too late to lock it. */
function refuseBusyThread({ turn: { threadId } }: Plan, store: Store): void {
  const latest = threadId ? store.tryRead(store.latestTaskOf(threadId) ?? '') : undefined;
  if (latest?.result.status !== 'running' || isAbandoned(store, latest)) return;
  throw new BridgeError(
    'project_busy',
    `Task ${latest.taskId} is still working in this thread.`,
    WAIT_OR_CANCEL,
  );
}

async function handToWorker(planned: Plan, { store, settings }: Caller): Promise<TaskRecord> {
  const { maxBackgroundTasks: limit } = settings;
  // A worker outlives its result by a moment, and whoever has seen that result expects a free slot.
  const isAtWork = ({ purpose, taskId }: Claim): boolean =>
    purpose === 'worker' && (store.tryRead(taskId)?.result.status ?? 'running') === 'running';
  const overLimit = (live: Claim[]): Claim | undefined => live.filter(isAtWork)[limit - 1];
  const slot = await acquire(
    store,
    { purpose: 'worker', taskId: planned.turn.taskId },
    overLimit,
    SLOT_WAIT_MS,
  );
  if ('blocker' in slot) {
    throw new BridgeError(
      'project_busy',
      `The limit of ${limit} running background tasks ("maxBackgroundTasks") is reached.`,
      'Wait for one with get_bridge_task, or stop one with cancel_bridge_task.',
    );
  }
  const worker = await startWorker(store).catch((error) => {
    slot.release();
    throw error;
  });
  try {
    slot.handTo(worker.id);
    const record = createRecord(planned, store, worker.id, true);
    await worker.send(planned);
    return record;
  } catch (error) {
    slot.release();
    await worker.send({});
    throw error;
  }
}

/** The worker's side of `handToWorker`. */
export async function runAsWorker(planned: Plan, host: Host): Promise<void> {
  const { taskId, settings } = planned.turn;
  const store = new Store(settings.home);
  const freeSlot = (): void =>
    dropClaims(store, (claim) => claim.taskId === taskId && claim.purpose === 'worker');
  await execute(planned, store, store.read(taskId), host).finally(freeSlot);
}

/** The one way in for every task: plan it, then preview it, run it here, or hand it to a worker. */
export async function submit(request: TaskRequest, caller: Caller): Promise<TaskResult> {
  const { settings, store, host } = caller;
  const planned = await plan(request, caller);
  if (planned.review && !planned.turn.task) return nothingToReview(planned);
  if (request.preview) return preview(planned, caller);
  host.signal.throwIfAborted();
  refuseBusyThread(planned, store);
  const { waitSeconds } = settings;
  if (request.background) return resultOf(store, await handToWorker(planned, caller));
  if (waitSeconds === undefined) {
    return execute(planned, store, createRecord(planned, store, thisProcess(), false), host);
  }
  const { taskId } = await handToWorker(planned, caller);
  const latest = await waitFor(
    store,
    taskId,
    waitSeconds * 1000 - (Date.now() - caller.calledAt),
    host,
  );
  return resultOf(
    store,
    host.signal.reason === CANCELLED ? await cancelAndWait(store, taskId) : latest,
  );
}
