import { existsSync } from 'node:fs';
import { BridgeError, toBridgeError } from '../../base/errors.ts';
import { isAlive } from '../../base/process-tree.ts';
import { trace } from '../../base/trace.ts';
import { acquire, type Claim, dropClaims } from '../../tasks/claims.ts';
import type { Ending } from '../../tasks/events.ts';
import { removeHalfWritten } from '../../tasks/prune.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import { type TaskResult, withWarning } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { stopOrphans } from '../../tasks/worker.ts';
import { endRace } from '../race/ending.ts';
import { measureAndCommit } from './conclusion.ts';
import { cancellation, interruption } from './ending.ts';
import { loadEvidence } from './evidence.ts';
import { Recorder } from './recorder.ts';

const RECOVERY_WAIT_MS = 60_000;

/** An owner that could not write its last record has at least removed the live files. */
export function isAbandoned(store: Store, { taskId, owner, result }: TaskRecord): boolean {
  return result.status === 'running' && (!isAlive(owner) || !store.has(taskId, 'live'));
}

function abandonment(store: Store, record: TaskRecord, soFar: TaskResult): Ending {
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

async function finishAbandoned(store: Store, record: TaskRecord, isPrompt: boolean): Promise<void> {
  const { taskId } = record;
  await stopOrphans(store, taskId);
  removeHalfWritten(store, taskId, record.owner.pid);
  const recorder = Recorder.resume(store, record);
  const { attempts } = recorder.result;
  if (attempts) {
    for (const attempt of attempts)
      await currentRecord(store, attempt.taskId).catch((error) => trace('attempt', error));
    return endRace(store, recorder, abandonment(store, record, recorder.result));
  }
  const evidence = loadEvidence(store, taskId);
  if (evidence) await measureAndCommit(store, recorder, evidence);
  // With its evidence damaged, the baseline may still hold the only copy of a file.
  else if (store.has(taskId, 'evidence') && store.has(taskId, 'baseline'))
    store.keepBaseline(taskId);
  const neverMadeWorktree =
    record.worktreeId === taskId && !existsSync(store.worktreeFolder(taskId));
  if (neverMadeWorktree) recorder.forgetWorktree();
  if (evidence && !isPrompt && recorder.result.changedFiles?.length) {
    const message =
      'Changes were measured after the task had died, and may include later edits by others.';
    recorder.append({ type: 'warning', code: 'measured_late', message });
  }
  await recorder.finish(abandonment(store, record, recorder.result));
}

/** Does what the task's owner would have done, had it lived. `isPrompt`: it has only just died. */
export async function recover(store: Store, taskId: string, isPrompt = false): Promise<TaskRecord> {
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
    if (isAbandoned(store, record)) await finishAbandoned(store, record, isPrompt);
    return record;
  } finally {
    claim.release();
    dropClaims(store, (other) => other.taskId === taskId && !isAlive(other.owner));
  }
}

/** A task's record, which says "running" only while someone really runs it. */
export async function currentRecord(store: Store, taskId: string): Promise<TaskRecord> {
  const record = store.read(taskId);
  if (!isAbandoned(store, record)) return record;
  return recover(store, taskId).catch((error) => {
    if (error instanceof BridgeError) throw error;
    // A recovery needs room on the disk. Knowing that the task is over does not.
    const cause = toBridgeError(error);
    const message = `The task could not be wound up yet. ${cause.message}.`;
    const { next, ...ending } = abandonment(store, record, record.result);
    const result = { ...record.result, ...ending, lastActivity: undefined };
    return {
      ...record,
      next,
      result: withWarning(result, { code: 'not_recorded', message, next: cause.next }),
    };
  });
}
