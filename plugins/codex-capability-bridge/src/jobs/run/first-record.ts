import { AGENTS } from '../../agents/registry.ts';
import { folderIdOf } from '../../base/files.ts';
import type { ProcessId } from '../../base/process-tree.ts';
import { type Plan, plannedFields } from '../../plan/shape.ts';
import { openInbox } from '../../tasks/inbox.ts';
import { FORMAT } from '../../tasks/migrate.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';

export function createRecord(
  plan: Plan,
  store: Store,
  owner: ProcessId,
  inWorker: boolean,
): TaskRecord {
  const { terms, title, cwd, thread, callerData, group } = plan;
  const isolation = group ? undefined : plan.isolation;
  const { taskId } = terms;
  const createdAt = new Date().toISOString();
  const result: TaskResult = {
    status: 'running',
    taskId,
    ...plannedFields(plan),
    branch: isolation?.branch,
    lastActivity: { at: createdAt, what: 'Starting' },
  };
  const record: TaskRecord = {
    format: FORMAT,
    taskId,
    createdAt,
    turn: plan.turn,
    title,
    owner,
    inWorker,
    cwd,
    folderId: folderIdOf(cwd),
    hasChecks: plan.checks.length > 0 || undefined,
    isSum: plan.isSum,
    worktreeId: isolation?.id,
    thread,
    program: AGENTS[plan.agent].program(terms.settings),
    dropsHistory: terms.settings.keepHistory === false || undefined,
    callerData,
    result,
  };
  store.create(record);
  if (plan.taskText && !record.dropsHistory) store.writeTaskText(taskId, plan.taskText);
  openInbox(store, taskId);
  for (const member of group?.members ?? []) createRecord(member, store, owner, inWorker);
  return record;
}
