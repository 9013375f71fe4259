import { BridgeError } from '../../base/errors.ts';
import { isAlive } from '../../base/process-tree.ts';
import { trace } from '../../base/trace.ts';
import { acquire, type Claim, dropClaims } from '../../tasks/claims.ts';
import type { Ending } from '../../tasks/events.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import { removeHalfWritten } from '../../tasks/remove.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { clearLiveFiles, removeVacated } from '../../tasks/vacancies.ts';
import { stopOrphans } from '../../tasks/worker.ts';
import { measureAndCommit } from './conclusion.ts';
import { cancellation, interruption } from './ending.ts';
import { Recorder } from './recorder.ts';
import { loadRecoveryState } from './recovery-state.ts';
import { clearIfEmpty } from './worktree.ts';

const RECOVERY_WAIT_MS = 60_000;

/** An owner that could not write its last record has at least removed the live files. */
export function isAbandoned(store: Store, { taskId, owner, result }: TaskRecord): boolean {
  return result.status === 'running' && (!isAlive(owner) || !store.has(taskId, 'live'));
}

/** Its owner died after it had recorded the end, and before it had cleared up. */
export function hasLeftovers(store: Store, { taskId, owner, result }: TaskRecord): boolean {
  return result.status !== 'running' && store.has(taskId, 'live') && !isAlive(owner);
}

export function abandonment(store: Store, record: TaskRecord, soFar: TaskResult): Ending {
  const { taskId, inWorker, phase } = record;
  if (store.isCancelRequested(taskId)) return cancellation(soFar);
  const what = store.has(taskId, 'live')
    ? 'ended before the task did'
    : `could not record its result. The disk of ${store.home} may have been full`;
  return interruption(
    soFar,
    phase,
    `The ${inWorker ? 'worker' : 'bridge'} that ran this task ${what}.`,
  );
}

/** `isPrompt`: its owner has only just died. */
export async function windUpTask(
  store: Store,
  recorder: Recorder,
  isPrompt = false,
): Promise<void> {
  const { record } = recorder;
  const { taskId } = record;
  const recoveryState = loadRecoveryState(store, taskId);
  if (recoveryState) await measureAndCommit(store, recorder, recoveryState);
  // With its recovery state damaged, the baseline may still hold the only copy of a file.
  else if (store.has(taskId, 'recoveryState') && store.has(taskId, 'baseline'))
    store.keepBaseline(taskId);
  const neverMadeWorktree = record.worktreeId === taskId && !store.hasWorktree(taskId);
  if (neverMadeWorktree) recorder.forgetWorktree();
  await clearIfEmpty(store, recorder, true);
  if (recoveryState && !isPrompt && recorder.result.changedFiles?.length) {
    const message =
      'Changes were measured after the task had died, and may include later edits by others.';
    recorder.append({ type: 'warning', code: 'measured_late', message });
  }
  await recorder.finish(abandonment(store, record, recorder.result));
}

/** Does what the task's owner would have done, had it lived. */
export async function recover(
  store: Store,
  taskId: string,
  windUp: (recorder: Recorder) => Promise<void>,
): Promise<TaskRecord> {
  const sameRecovery = (live: Claim[]): Claim | undefined =>
    live.find((other) => other.purpose === 'recover' && other.taskId === taskId);
  const claim = await acquire(
    store,
    { purpose: 'recover', taskId },
    sameRecovery,
    RECOVERY_WAIT_MS,
  );
  if ('blocker' in claim) {
    throw new BridgeError(
      'project_busy',
      `Another process is still winding up task ${taskId}.`,
      'Ask again in a minute.',
    );
  }
  try {
    const record = store.read(taskId);
    if (hasLeftovers(store, record))
      await clearLiveFiles(store, taskId).catch((error) => trace('clear', error));
    if (!isAbandoned(store, record)) return record;
    await stopOrphans(store, taskId);
    removeHalfWritten(store, taskId, record.owner.pid);
    await windUp(Recorder.resume(store, record));
    return record;
  } finally {
    claim.release();
    removeVacated(store);
    dropClaims(store, (other) => other.taskId === taskId && !isAlive(other.owner));
  }
}
