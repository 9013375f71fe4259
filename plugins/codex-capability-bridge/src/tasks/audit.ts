import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, type Warning } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { oneLine } from '../base/text.ts';
import { isErrorStatus, type TaskResult } from './result.ts';

/** Appends one line for a call. `task` and `result` are masked already. A log that cannot be written is a warning. */
export function appendAudit(
  file: string,
  tool: string,
  task: string | undefined,
  result: Partial<TaskResult>,
): Warning | undefined {
  const line = {
    timestamp: new Date().toISOString(),
    tool,
    status: result.status ?? 'completed',
    success: !isErrorStatus(result.status),
    failure: result.failure?.kind,
    task_id: result.taskId,
    direction: result.agent,
    cwd: result.cwd,
    task_summary: task && oneLine(task, 200),
    write_granted: result.grant && result.grant.writablePaths.length > 0,
    effective_writable: result.grant?.writablePaths,
    files_changed: result.changedFiles?.map(({ path }) => path),
  };
  try {
    mkdirSync(dirname(file), PRIVATE_FOLDER);
    appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    return undefined;
  } catch (error) {
    return {
      code: 'audit_failed',
      message: `This call is not in the audit log: ${messageOf(error)}. Check "auditLog".`,
    };
  }
}
