import { invalid } from '../../base/errors.ts';
import { choice, flag, list, number, object, optional, word } from '../../base/schema.ts';
import { runDoctor } from '../../doctor/doctor.ts';
import { applyChecked } from '../../jobs/apply-checked.ts';
import type { Intent } from '../../jobs/forecast.ts';
import { makeBranch } from '../../jobs/make-branch.ts';
import { eventPageOf } from '../../jobs/query/event-pages.ts';
import { listTasks, summaryOf } from '../../jobs/query/list.ts';
import { pageOf } from '../../jobs/query/pages.ts';
import { steerTask } from '../../jobs/query/steer.ts';
import { cancelTask, getFirst, getTask, resultAsItStands } from '../../jobs/query/tasks.ts';
import { settleAny } from '../../jobs/settle/group.ts';
import { settleSeveral } from '../../jobs/settle-several.ts';
import { taskId, taskText } from '../options.ts';
import { defineTool, type Tool } from '../tool.ts';

const SETTLING = object({
  taskId: optional(taskId),
  taskIds: optional(list(taskId, { min: 1, max: 32 }), 'Several, merged and checked together.'),
  action: choice('apply', 'discard', 'undo', 'branch'),
  branch: optional(word({ max: 200 })),
  message: optional(word({ max: 20_000 })),
  paths: optional(list(word(), { min: 1 }), 'Apply or undo only these files or folders.'),
  wholeThread: optional(flag(), 'Undo every turn of the thread.'),
  work: optional(taskText, 'Leave it out.'),
});

function idsOf(id?: string, more: string[] = []): string[] {
  const ids = [...new Set(id === undefined ? more : [id, ...more])];
  if (ids.length === 0) throw invalid('"taskId" is required.', 'Add it, or "taskIds".');
  return ids;
}

/** What a call of settle_bridge_task with these arguments would ask for. */
export function settlingOf(args: unknown): Intent & { ids: string[] } {
  const { taskId: id, taskIds, action, paths, wholeThread } = SETTLING.parse(args, '');
  return { ids: idsOf(id, taskIds), action, paths, wholeThread };
}

export const TASK_TOOLS: Tool[] = [
  defineTool({
    name: 'get_bridge_task',
    toolset: 'core',
    effect: 'read',
    isFree: true,
    showsImages: true,
    description: "Get a task's result or latest activity. With no taskId, list the tasks.",
    input: object({
      taskId: optional(taskId),
      taskIds: optional(list(taskId, { min: 1, max: 32 }), 'Wait for the first of these.'),
      waitSeconds: optional(
        number({ min: 0, max: 86_400 }),
        'Wait up to this long for it to end or ask.',
      ),
      detail: optional(choice('answer', 'diff', 'events'), 'Read it a page at a time.'),
      offset: optional(number({ min: 0, whole: true }), "The last page's nextOffset."),
    }),
    async run({ taskId: id, taskIds, waitSeconds, detail, offset }, caller) {
      if (taskIds && (id !== undefined || detail))
        throw invalid(
          '"taskIds" takes no "taskId" or "detail".',
          'Read each task in a call of its own.',
        );
      if (offset !== undefined && !detail)
        throw invalid('"offset" needs "detail".', 'Add detail: "answer", "diff" or "events".');
      if (id === undefined && detail) {
        throw invalid('"detail" needs a "taskId".', 'Call with no arguments to list the tasks.');
      }
      if (taskIds) return { tasks: (await getFirst(caller, taskIds, waitSeconds)).map(summaryOf) };
      if (id === undefined) return listTasks(caller);
      const record = await getTask(caller, id, waitSeconds);
      if (detail === 'events') return eventPageOf(caller.store, record, offset ?? 0);
      if (detail) return pageOf(caller, record, detail, offset ?? 0);
      return resultAsItStands(caller.store, record);
    },
  }),
  defineTool({
    name: 'steer_bridge_task',
    toolset: 'core',
    effect: 'write',
    description:
      'Send a correction, or the answer to one questionId, to a running task. "delivered" says whether the agent got it.',
    input: object({ taskId, message: taskText, questionId: optional(word({ max: 200 })) }),
    run: (args, caller) => steerTask(caller, args.taskId, args.message, args.questionId),
  }),
  defineTool({
    name: 'cancel_bridge_task',
    toolset: 'core',
    effect: 'control',
    isFree: true,
    onlyStops: true,
    description: 'Stop a task. Its work so far is kept.',
    input: object({ taskId }),
    run: (args, caller) => cancelTask(caller, args.taskId),
  }),
  defineTool({
    name: 'settle_bridge_task',
    toolset: 'core',
    effect: 'write',
    description:
      'apply: merge isolated work into the folder, or bring back undone work. discard: drop it. undo: take work out of the folder. branch: commit it on a new branch from HEAD.',
    input: SETTLING,
    async run({ taskId: id, taskIds, action, branch, message, work: _shown, ...extent }, caller) {
      const ids = idsOf(id, taskIds);
      if (action !== 'branch' && (branch ?? message) !== undefined)
        throw invalid(
          '"branch" and "message" are only for the action "branch".',
          'Leave them out.',
        );
      if (action === 'apply' && !taskIds) return applyChecked(caller, id as string, extent);
      if (action !== 'branch' && !taskIds) return settleAny(caller, id as string, action, extent);
      if (extent.paths || extent.wholeThread)
        throw invalid(
          'A branch, or several tasks, take no "paths" or "wholeThread".',
          'Leave that out, or settle one task.',
        );
      if (action !== 'branch') return settleSeveral(caller, ids, action);
      if (!branch) throw invalid('The branch has no name.', 'Give one in "branch".');
      return makeBranch(caller, ids, { branch, message });
    },
  }),
  defineTool({
    name: 'codex_bridge_doctor',
    toolset: 'core',
    effect: 'read',
    isFree: true,
    description: 'Check the CLI, login and sandbox, with a fix for each fault. Spends no usage.',
    input: object({}),
    run: (_args, caller) => runDoctor(caller),
  }),
];
