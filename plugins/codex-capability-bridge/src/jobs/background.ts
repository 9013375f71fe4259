// Hands a plan to a worker, which is another process and may be another build.

import { AGENTS } from '../agents/registry.ts';
import { BridgeError } from '../base/errors.ts';
import { readText, writeAtomic } from '../base/files.ts';
import { advise } from '../base/next.ts';
import { BUILD_ID } from '../base/product.ts';
import type { Caller } from '../kinds/request.ts';
import type { Plan } from '../plan/shape.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { acquire, type Claim, dropClaims } from '../tasks/claims.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { type TaskResult, withWarning } from '../tasks/result.ts';
import { Store } from '../tasks/store.ts';
import { clearLiveFiles } from '../tasks/vacancies.ts';
import { startWorker } from '../tasks/worker.ts';
import { runRace } from './race/run.ts';
import { execute } from './run/execute.ts';
import { createRecord } from './run/first-record.ts';

/** Long enough to get past another call that is only asking for the last slot too. */
const SLOT_WAIT_MS = 300;

/** What a worker reads on stdin. Every release must be able to read the first three fields. */
export interface Job {
  build: string;
  home: string;
  taskId: string;
  plan: Plan;
}

/** The result that a task in a worker starts with says so, if the task cannot outlive its host. */
export function withHostWarning(result: TaskResult, { meta }: Host): TaskResult {
  const host = Object.values(AGENTS).find((agent) => agent.asCaller?.(meta).endsWorkers);
  if (!host || result.status !== 'running') return result;
  return withWarning(result, {
    code: 'ends_with_host',
    message: `On Windows this task ends when this ${host.product} session does.`,
    next: 'Wait for it before the session ends. A task that the user starts in a terminal of their own outlives the session.',
  });
}

export async function handToWorker(plan: Plan, { store, settings }: Caller): Promise<TaskRecord> {
  const { taskId } = plan.terms;
  const { maxBackgroundTasks: limit } = settings;
  // A worker outlives its result by a moment, and whoever has seen that result expects a free slot.
  const isAtWork = (claim: Claim): boolean =>
    claim.purpose === 'worker' &&
    (store.tryRead(claim.taskId)?.result.status ?? 'running') === 'running';
  const overLimit = (live: Claim[]): Claim | undefined => live.filter(isAtWork)[limit - 1];
  const slot = await acquire(store, { purpose: 'worker', taskId }, overLimit, SLOT_WAIT_MS);
  if ('blocker' in slot) {
    throw new BridgeError(
      'project_busy',
      `The limit of ${limit} running background tasks ("maxBackgroundTasks") is reached.`,
      advise`Wait for one with ${{ action: 'wait' }}, or stop one with ${{ action: 'cancel' }}.`,
    );
  }
  const worker = await startWorker(store).catch((error) => {
    slot.release();
    throw error;
  });
  try {
    slot.handTo(worker.id);
    const record = createRecord(plan, store, worker.id, true);
    await worker.send({ build: BUILD_ID, home: store.home, taskId, plan } satisfies Job);
    return record;
  } catch (error) {
    slot.release();
    await worker.send({});
    throw error;
  }
}

/** The server that waits for this task is another build, so its record stays in the format that it reads. */
function refuseOtherBuild(store: Store, taskId: string): Promise<void> {
  const file = store.taskFile(taskId, 'record');
  const record: TaskRecord = JSON.parse(readText(file) ?? '');
  const isFirstInWorktree = record.worktreeId === taskId;
  const message = 'The bridge was updated while it was running, so the task was not started.';
  const refused: TaskRecord = {
    ...record,
    worktreeId: isFirstInWorktree ? undefined : record.worktreeId,
    next: 'Restart the session that runs the bridge, then send the task again.',
    result: {
      ...record.result,
      status: 'failed',
      failure: { kind: 'agent_unavailable', message },
      branch: isFirstInWorktree ? undefined : record.result.branch,
      lastActivity: undefined,
    },
  };
  writeAtomic(file, JSON.stringify(refused));
  return clearLiveFiles(store, taskId);
}

/** Runs a recorded plan, of one task or of a group, to a final state. */
export function runPlan(
  plan: Plan,
  store: Store,
  record: TaskRecord,
  host: Host,
): Promise<TaskResult> {
  return (plan.group ? runRace : execute)(plan, store, record, host);
}

/** The worker's side of `handToWorker`. An empty job tells it to exit. */
export async function runAsWorker(job: Partial<Job>, host: Host): Promise<void> {
  const { home, taskId } = job;
  if (!home || !taskId) return;
  const store = new Store(home);
  try {
    if (job.plan && job.build === BUILD_ID)
      await runPlan(job.plan, store, store.read(taskId), host);
    else await refuseOtherBuild(store, taskId);
  } finally {
    dropClaims(store, (claim) => claim.taskId === taskId && claim.purpose === 'worker');
  }
}
