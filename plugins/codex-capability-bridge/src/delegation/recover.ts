import { existsSync, rmSync } from 'node:fs';
import { BridgeError } from '../base/errors.ts';
import { isAlive } from '../base/process-tree.ts';
import { acquire, type Claim, dropClaims } from '../tasks/claims.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store, TaskRecord } from '../tasks/store.ts';
import { stopOrphans } from '../tasks/worker.ts';
import { loadEvidence, windUp } from './evidence.ts';

const RECOVERY_WAIT_MS = 60_000;

export function interruption(record: TaskRecord, message: string): Pick<TaskResult, 'status' | 'failure' | 'next'> {
  const { threadId, agent } = record.result;
  const next = threadId
    ? `Look at changedFiles, then go on with continue_${agent}_task, or undo with settle_bridge_task.`
    : 'Run the task again.';
  return { status: 'interrupted', failure: { kind: 'crashed', message, phase: record.phase }, next };
}

/** An owner that could not write its last record has at least removed the scratch folder. */
export function isAbandoned(store: Store, record: TaskRecord): boolean {
  return record.result.status === 'running' && (!isAlive(record.owner) || !existsSync(store.scratch(record.taskId)));
}

/** Does what the task's owner would have done, had it lived. `isPrompt` says that it has only just died. */
export async function recover(store: Store, taskId: string, isPrompt = false): Promise<TaskRecord> {
  const sameRecovery = (live: Claim[]): Claim | undefined =>
    live.find((other) => other.purpose === 'recover' && other.taskId === taskId);
  const claim = await acquire(store, { purpose: 'recover', taskId }, sameRecovery, RECOVERY_WAIT_MS);
  if ('blocker' in claim)
    throw new BridgeError(
      'project_busy',
      `Another process is still winding up task ${taskId}.`,
      'Ask again in a minute.',
    );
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
    const warnings = [...(record.result.warnings ?? []), ...(found?.warnings ?? [])];
    if (!isPrompt && found?.changedFiles?.length) {
      warnings.push({
        code: 'measured_late',
        message: 'Changes were measured after the task had died, and may include later edits by others.',
      });
    }
    const ending = interruption(
      record,
      `The ${record.inWorker ? 'worker' : 'bridge'} that ran this task ended before the task did.`,
    );
    record.result = { ...record.result, ...found, ...ending, warnings, lastActivity: undefined };
    store.write(record);
    rmSync(store.scratch(taskId), { recursive: true, force: true });
    return record;
  } finally {
    claim.release();
    dropClaims(store, (other) => other.taskId === taskId && !isAlive(other.owner));
  }
}

/** A task's record, which says "running" only while someone really runs it. */
export async function lookAt(store: Store, taskId: string): Promise<TaskRecord> {
  const record = store.read(taskId);
  return isAbandoned(store, record) ? recover(store, taskId) : record;
}
