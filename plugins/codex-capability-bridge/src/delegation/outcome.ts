import { BridgeError, toBridgeError, type Warning } from '../base/errors.ts';
import { relativePath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { CANCELLED, HOST_GONE } from '../rpc/mcp-server.ts';
import type { TaskResult, Violation } from '../tasks/result.ts';
import type { TaskRecord } from '../tasks/store.ts';
import type { Access } from '../workspace/access.ts';
import { checkInputWarnings } from './check-verdict.ts';
import type { Plan } from './plan.ts';
import { interruption } from './recover.ts';

export function grantOf({ cwd, writable, network }: Access): NonNullable<TaskResult['grant']> {
  return { writablePaths: writable.map(({ path }) => relativePath(cwd, path)), network };
}

/** What is known of a task before it starts. */
export function plannedFields({ agent, cwd, turn, warnings }: Plan): Partial<TaskResult> {
  return { threadId: turn.threadId, agent, model: turn.model, cwd, grant: grantOf(turn.access), warnings };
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
  if (hasCompleted && changedFiles?.length === 0 && grant?.writablePaths.length && !plan.turn.needsImageTool) {
    warnings.push({
      code: 'no_changes',
      message: 'This was a write task, and it changed no file, whatever the answer says.',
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

/** The final fields of a task. `fault` is why its work stopped early, if it did. */
export function conclude(plan: Plan, record: TaskRecord, fields: Partial<TaskResult>, fault: unknown): TaskResult {
  const violated = fields.violations?.length ? scopeViolation(fields.violations) : undefined;
  const warnings = [...(fields.warnings ?? []), ...advice(plan, { ...record.result, ...fields }, !fault)];
  let ending: Pick<TaskResult, 'status' | 'failure' | 'next'> = { status: 'completed' };
  if (violated || (fault && fault !== CANCELLED && fault !== HOST_GONE)) {
    const { failure, next } = violated ?? toBridgeError(fault);
    ending = { status: 'failed', failure: { ...failure, phase: failure.phase ?? record.phase }, next };
    if (violated && fault instanceof BridgeError) warnings.push({ code: fault.kind, message: fault.message });
  } else if (fault === HOST_GONE)
    ending = interruption(record, 'The bridge was shut down before the task had finished.');
  else if (fault === CANCELLED) {
    ending = {
      status: 'cancelled',
      next:
        record.result.threadId &&
        `What it had done is kept. Go on with continue_${plan.agent}_task, or undo with settle_bridge_task.`,
    };
  }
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
