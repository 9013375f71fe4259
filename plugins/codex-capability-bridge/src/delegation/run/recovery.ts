import { existsSync } from 'node:fs';
import { BridgeError, toBridgeError } from '../../base/errors.ts';
import { isAlive } from '../../base/process-tree.ts';
import { acquire, type Claim, dropClaims } from '../../tasks/claims.ts';
import type { Store, TaskRecord } from '../../tasks/store.ts';
import { stopOrphans } from '../../tasks/worker.ts';
import { loadEvidence, windUp } from './attribution.ts';
import { cancellation, type Ending, interruption } from './conclusion.ts';

const RECOVERY_WAIT_MS = 60_000;

/** An owner that could not write its last record has at least removed the scratch folder. */
export function isAbandoned(store: Store, record: TaskRecord): boolean {
  return (
    record.result.status === 'running' &&
    (!isAlive(record.owner) || !existsSync(store.scratch(record.taskId)))
  );
}

function endingOf(store: Store, { taskId, inWorker, result, phase }: TaskRecord): Ending {
  if (store.isCancelRequested(taskId)) return cancellation(result);
  const what = existsSync(store.scratch(taskId))
    ? 'ended before the task did'
    : `could not record its result. The disk of ${store.home} may have been full`;
  return interruption(
    result,
    phase,
    `The ${inWorker ? 'worker' : 'bridge'} that ran this task ${what}.`,
  );
}

/** Does what the task's owner would have done, had it lived. `isPrompt` says that it has only just died. */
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
    if (!isAbandoned(store, record)) return record;
    await stopOrphans(store, taskId);
    const evidence = loadEvidence(store, taskId);
    const found =
      evidence &&
      (await windUp(store, record, evidence, {
        written: new Set(),
        ownWrites: new Set(),
        wasLetOut: !!record.result.approved?.length,
      }));
    if (record.worktreeId === taskId && !existsSync(store.worktree(taskId))) {
      // It died before it had made the worktree that its record promises.
      record.worktreeId = undefined;
      record.result.branch = undefined;
    }
    const warnings = [...(record.result.warnings ?? []), ...(found?.warnings ?? [])];
    if (!isPrompt && found?.changedFiles?.length) {
      warnings.push({
        code: 'measured_late',
        message:
          'Changes were measured after the task had died, and may include later edits by others.',
      });
    }
    record.result = { ...record.result, ...found, warnings, lastActivity: undefined };
    Object.assign(record.result, endingOf(store, record));
    store.write(record);
    store.clearScratch(taskId);
    return record;
  } finally {
    claim.release();
    dropClaims(store, (other) => other.taskId === taskId && !isAlive(other.owner));
  }
}

/** A task's record, which says "running" only while someone really runs it. */
export async function lookAt(store: Store, taskId: string): Promise<TaskRecord> {
  const record = store.read(taskId);
  if (!isAbandoned(store, record)) return record;
  return recover(store, taskId).catch((error) => {
    if (error instanceof BridgeError) throw error;
    // Winding up needs room on the disk. Knowing that the task is over does not.
    const { message, next } = toBridgeError(error);
    const notYet = {
      code: 'not_recorded',
      message: `The task could not be wound up yet. ${message}. ${next}`,
    };
    const warnings = [...(record.result.warnings ?? []), notYet];
    return {
      ...record,
      result: { ...record.result, ...endingOf(store, record), warnings, lastActivity: undefined },
    };
  });
}
