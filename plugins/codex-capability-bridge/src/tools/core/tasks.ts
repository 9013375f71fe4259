import { invalid } from '../../base/errors.ts';
import { choice, number, object, optional } from '../../base/schema.ts';
import { pageOf } from '../../delegation/query/pages.ts';
import { cancelTask, getTask, listTasks, resultOf } from '../../delegation/query/tasks.ts';
import { settle } from '../../delegation/settle/settle.ts';
import { runDoctor } from '../../doctor/doctor.ts';
import { taskId } from '../options.ts';
import { defineTool, type Tool } from '../tool.ts';

export const TASK_TOOLS: Tool[] = [
  defineTool({
    name: 'get_bridge_task',
    toolset: 'core',
    effect: 'read',
    isFree: true,
    showsImages: true,
    description:
      "Get a task's result or its latest activity, from any session. With no taskId, list this project's tasks, newest first.",
    input: object({
      taskId: optional(taskId),
      waitSeconds: optional(number({ min: 0, max: 86_400 }), 'Wait up to this long for it to end.'),
      detail: optional(
        choice('answer', 'diff'),
        'Read the whole answer or diff, a page at a time.',
      ),
      offset: optional(number({ min: 0, whole: true }), "The last page's nextOffset."),
    }),
    async run({ taskId: id, waitSeconds, detail, offset }, caller) {
      if (offset !== undefined && !detail)
        throw invalid('"offset" needs "detail".', 'Add detail: "answer" or "diff".');
      if (id === undefined && detail) {
        throw invalid('"detail" needs a "taskId".', 'Call with no arguments to list the tasks.');
      }
      if (id === undefined) return listTasks(caller);
      const record = await getTask(caller, id, waitSeconds);
      return detail ? pageOf(caller, record, detail, offset ?? 0) : resultOf(caller.store, record);
    },
  }),
  defineTool({
    name: 'cancel_bridge_task',
    toolset: 'core',
    effect: 'control',
    isFree: true,
    description: 'Stop a running task. Its thread, partial answer and changed files are kept.',
    input: object({ taskId }),
    run: (args, caller) => cancelTask(caller, args.taskId),
  }),
  defineTool({
    name: 'settle_bridge_task',
    toolset: 'core',
    effect: 'write',
    description:
      "apply: merge a thread's isolated work into the folder, uncommitted. discard: drop it. undo: take back work that was done in place or applied. Each is all or nothing, and saves what it removes.",
    input: object({ taskId, action: choice('apply', 'discard', 'undo') }),
    run: (args, caller) => settle(caller, args.taskId, args.action),
  }),
  defineTool({
    name: 'codex_bridge_doctor',
    toolset: 'core',
    effect: 'read',
    isFree: true,
    description:
      'Check the CLI, transport, login, sandbox and image tool, with a fix for each fault. Spends no usage.',
    input: object({}),
    run: (_args, caller) => runDoctor(caller),
  }),
];
