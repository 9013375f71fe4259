// The commands that act on a task which exists already.

import { invalid } from '../base/errors.ts';
import { type CliCommand, numeric } from './command.ts';
import { many, one, toggle } from './flags.ts';
import { readStandardInput } from './standard-input.ts';
import { confirmLatest, findTaskId, findTaskIds } from './task-ids.ts';

const RUNNING = { prefersRunning: true };
const LATEST_RUNNING = 'With no ID, it is the latest task that still runs.';
const ASKS_FIRST = 'With no ID, it names the latest task and asks first.';
const ONLY_PATHS = "PATH, from the task's folder, limits it to those files.";
const WITH = many('ID', 'Another task, merged and checked together with it.');
const STEER_FORM = 'Write it as: codex-bridge steer [ID] "MESSAGE"';

/** A message that is not in quotes must not lose its first word, such as "a" or "add", to the id. */
function idAndMessage(words: string[]): { id: string[]; message: string } {
  const [first = '', ...rest] = words;
  if (rest.length === 0) {
    const isOnlyId = /^[0-9a-f]{6,12}$/.test(first) && /[a-f]/.test(first);
    if (!first || isOnlyId) throw invalid('There is no message.', STEER_FORM);
    return { id: [], message: first };
  }
  const idForm = rest.length === 1 ? /^[0-9a-f]+$/ : /^[0-9a-f]{4,}$/;
  if (!idForm.test(first)) throw invalid('Put the message in quotes.', STEER_FORM);
  return { id: [first], message: rest.join(' ') };
}

/** With no `action` of its own, the command takes it after the id. */
function settling(action?: string): Pick<CliCommand, 'options' | 'toCall'> {
  return {
    options: {
      'whole-thread': toggle('For undo: take back every turn of the thread.'),
      with: WITH,
    },
    async toCall(values, words, _agent, session) {
      const chosen = action ?? words[1];
      if (!chosen)
        throw invalid('Give a task id and an action.', 'The actions are apply, discard and undo.');
      const paths = words.slice(action ? 1 : 2);
      const args = {
        taskIds: await findTaskIds(session, values.with),
        action: chosen,
        paths: paths.length > 0 ? paths : undefined,
        wholeThread: values['whole-thread'],
      };
      if (words.length === 0) return confirmLatest(session, args);
      const taskId = await findTaskId(session, words.slice(0, 1));
      return ['settle_bridge_task', { ...args, taskId }];
    },
  };
}

export const TASK_COMMANDS: Record<string, CliCommand> = {
  tasks: {
    usage: '',
    summary: "List this project's tasks.",
    notes: 'The newest is first.',
    options: {},
    async toCall(_values, words) {
      if (words.length > 0)
        throw invalid('"tasks" takes no argument.', 'For one task, run "codex-bridge show ID".');
      return ['get_bridge_task', {}];
    },
  },
  watch: {
    usage: '[ID]',
    summary: 'Follow a task until it ends.',
    notes: `Ctrl-C leaves it running. ${LATEST_RUNNING} With --json, each event is a line, and the result is the last.`,
    options: {},
    follows: true,
    toCall: async (_values, words, _agent, session) => [
      'get_bridge_task',
      { taskId: await findTaskId(session, words, RUNNING) },
    ],
  },
  steer: {
    usage: '[ID] MESSAGE',
    summary: 'Correct a running task, or answer it.',
    notes: `It waits until the agent has the message, and exits with 1 if the task ends first. "-" reads the message from stdin. ${LATEST_RUNNING}`,
    options: { question: one('ID', 'The one question that this answers.') },
    exitCode: ({ delivered }) => Number(!delivered),
    async toCall({ question }, words, _agent, session) {
      const { id, message } = idAndMessage(words);
      const taskId = await findTaskId(session, id, RUNNING);
      const text = message === '-' ? await readStandardInput() : message;
      return ['steer_bridge_task', { taskId, message: text, questionId: question }];
    },
  },
  show: {
    usage: '[ID]',
    summary: "Show a task's result, or what it does now.",
    options: {
      wait: one('SECONDS', 'Wait up to this long for it to end or ask.'),
      diff: toggle('The same as "codex-bridge diff".'),
    },
    async toCall({ wait, diff }, words, _agent, session) {
      const taskId = await findTaskId(session, words);
      const detail = diff ? 'diff' : undefined;
      return ['get_bridge_task', { taskId, waitSeconds: numeric(wait), detail }];
    },
  },
  branch: {
    usage: 'ID NAME',
    summary: "Commit a task's work on a new branch.",
    notes: 'It starts at HEAD, and is made once the checks pass on it. Your folder stays as it is.',
    options: {
      message: { ...one('TEXT', "Of the commit. Default: the task's label."), short: 'm' },
      with: WITH,
    },
    async toCall({ message, with: others }, [id, branch, ...more], _agent, session) {
      if (!id || !branch || more.length > 0)
        throw invalid('Give a task and a name.', 'Write it as: codex-bridge branch ID NAME');
      const taskId = await findTaskId(session, [id]);
      return [
        'settle_bridge_task',
        { taskId, taskIds: await findTaskIds(session, others), action: 'branch', branch, message },
      ];
    },
  },
  diff: {
    usage: '[ID]',
    summary: "Show a task's changes, also while it runs.",
    options: {},
    toCall: async (_values, words, _agent, session) => [
      'get_bridge_task',
      { taskId: await findTaskId(session, words), detail: 'diff' },
    ],
  },
  cancel: {
    usage: '[ID]',
    summary: 'Stop a task, and keep what it has done.',
    notes: LATEST_RUNNING,
    options: {},
    // It has done its job once the task has ended, in whatever way.
    exitCode: ({ status }) => Number(status === 'running'),
    toCall: async (_values, words, _agent, session) => [
      'cancel_bridge_task',
      { taskId: await findTaskId(session, words, RUNNING) },
    ],
  },
  apply: {
    usage: '[ID] [PATH…]',
    summary: 'Merge isolated work into the folder.',
    notes: `It also brings back what was undone or discarded. ${ONLY_PATHS} ${ASKS_FIRST}`,
    ...settling('apply'),
  },
  discard: {
    usage: '[ID]',
    summary: 'Drop isolated work.',
    notes: `"apply" brings it back. ${ASKS_FIRST}`,
    ...settling('discard'),
  },
  undo: {
    usage: '[ID] [PATH…]',
    summary: 'Take back work that is in the folder.',
    notes: `${ONLY_PATHS} ${ASKS_FIRST}`,
    ...settling('undo'),
  },
  settle: {
    usage: 'ID ACTION [PATH…]',
    summary: 'Apply, discard or undo, as ACTION says.',
    ...settling(),
  },
};
