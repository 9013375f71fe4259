import { BridgeError, toBridgeError, type Warning } from '../../base/errors.ts';
import { relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { CANCELLED, HOST_GONE } from '../../rpc/mcp-server.ts';
import type { TaskResult, Violation } from '../../tasks/result.ts';
import type { TaskRecord } from '../../tasks/store.ts';
import type { Access } from '../../workspace/access.ts';
import { checkInputWarnings } from '../checks/verdict.ts';
import type { Plan } from '../plan/plan.ts';

export function grantOf({ cwd, writable, network }: Access): NonNullable<TaskResult['grant']> {
  return { writablePaths: writable.map(({ path }) => relativePath(cwd, path)), network };
}

/** What is known of a task before it starts. */
export function plannedFields({ agent, cwd, turn, warnings }: Plan): Partial<TaskResult> {
  return {
    threadId: turn.threadId,
    agent,
    model: turn.model,
    cwd,
    grant: grantOf(turn.access),
    warnings,
  };
}

function scopeViolation(violations: Violation[]): BridgeError {
  const left = violations.filter(({ reverted }) => !reverted).map(({ path }) => path);
  return new BridgeError(
    'scope_violation',
    `Files outside the grant were changed: ${listSome(violations.map(({ path }) => path))}.`,
    left.length > 0
      ? `Look at ${listSome(left)}: the bridge could not tell who wrote them, and left them. settle_bridge_task can undo the task.`
      : 'They were restored, and the displaced bytes are at "savedAt". If the task needs them, add them to writablePaths.',
    { phase: 'measure' },
  );
}

function advice(
  plan: Plan,
  { changedFiles, declined = [], grant }: Partial<TaskResult>,
  hasCompleted: boolean,
): Warning[] {
  const warnings = checkInputWarnings(
    changedFiles ?? [],
    plan.checks.map(({ command }) => command),
  );
  if (
    hasCompleted &&
    changedFiles?.length === 0 &&
    grant?.writablePaths.length &&
    !plan.turn.needsImageTool
  ) {
    warnings.push({
      code: 'no_changes',
      message:
        'This was a write task, and it changed no file, whatever the answer says. Ignored folders are not searched.',
    });
  }
  if (declined.length > 0) {
    const howToAllow =
      'To allow it, widen writablePaths or ask for network. Leaving the sandbox can be approved only in an interactive foreground Codex task with writablePaths ["."].';
    warnings.push({
      code: 'declined',
      message: `What "declined" lists was refused, so the work may be incomplete. ${howToAllow}`,
    });
  }
  return warnings;
}

export type Ending = Pick<TaskResult, 'status' | 'failure' | 'next'>;

function howToGoOn({ threadId, agent, changedFiles }: Partial<TaskResult>): string {
  const goOn = threadId ? `go on with continue_${agent}_task` : 'run the task again';
  return changedFiles?.length
    ? `Look at changedFiles, then ${goOn}, or take them back with settle_bridge_task.`
    : `If it is still wanted, ${goOn}.`;
}

export function cancellation(soFar: Partial<TaskResult>): Ending {
  return { status: 'cancelled', next: howToGoOn(soFar) };
}

export function interruption(
  soFar: Partial<TaskResult>,
  phase: string | undefined,
  message: string,
): Ending {
  return {
    status: 'interrupted',
    failure: { kind: 'crashed', message, phase },
    next: howToGoOn(soFar),
  };
}

function endingOf(soFar: Partial<TaskResult>, phase: string | undefined, fault: unknown): Ending {
  if (!fault) return { status: 'completed' };
  if (fault === CANCELLED) return cancellation(soFar);
  if (fault === HOST_GONE)
    return interruption(soFar, phase, 'The bridge was shut down before the task had finished.');
  const { failure, next } = toBridgeError(fault);
  return { status: 'failed', failure: { ...failure, phase: failure.phase ?? phase }, next };
}

/** The final fields of a task. `fault` is why its work stopped early, if it did. */
export function conclude(
  plan: Plan,
  record: TaskRecord,
  fields: Partial<TaskResult>,
  fault: unknown,
): TaskResult {
  const soFar = { ...record.result, ...fields };
  const violated = fields.violations?.length ? scopeViolation(fields.violations) : undefined;
  const warnings = [...(fields.warnings ?? []), ...advice(plan, soFar, !fault)];
  if (violated && fault instanceof BridgeError)
    warnings.push({ code: fault.kind, message: fault.message });
  const ending = endingOf(soFar, record.phase, violated ?? fault);
  const settle =
    record.worktreeId &&
    `The work is isolated in ${plan.turn.access.cwd}. See it with get_bridge_task (detail "diff"), then apply or discard it with settle_bridge_task.`;
  return {
    ...fields,
    ...ending,
    next: [ending.next, settle].filter(Boolean).join(' '),
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    lastActivity: undefined,
    durationMs: Date.now() - Date.parse(record.createdAt),
  };
}
