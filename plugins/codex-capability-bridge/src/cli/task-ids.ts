// Finds the task that a person means by the start of an id, or by none.

import { BridgeError, invalid } from '../base/errors.ts';
import type { JsonObject } from '../base/schema.ts';
import { listSome } from '../base/text.ts';
import { type Forecast, forecastsOf } from '../jobs/forecast.ts';
import type { TaskSummary } from '../jobs/query/list.ts';
import { userStore } from '../tasks/store.ts';
import { settlingOf } from '../tools/core/tasks.ts';
import { forecastFacts, forecastLine } from '../tools/wording/forecast-line.ts';
import { localTime } from '../tools/wording/times.ts';
import type { Call } from './command.ts';
import type { Values } from './flags.ts';
import { fit } from './layout.ts';
import type { TerminalClient } from './terminal-client.ts';

const PREFIX = /^[0-9a-f]{1,11}$/;
const LIST_THEM = 'Run "codex-bridge tasks" to list them.';

async function tasksOf({ call }: TerminalClient): Promise<TaskSummary[]> {
  const { tasks = [], failure, next = '' } = await call('get_bridge_task', {});
  if (failure) throw new BridgeError(failure.kind, failure.message, next);
  return tasks as TaskSummary[];
}

async function latestTask(session: TerminalClient, prefersRunning = false): Promise<TaskSummary> {
  // A race is meant, and not the attempt that it happened to start last.
  const tasks = (await tasksOf(session)).filter(({ raceId }) => !raceId);
  const running = prefersRunning ? tasks.find(({ status }) => status === 'running') : undefined;
  const task = running ?? tasks[0];
  if (task) return task;
  const next = 'Start one with "codex-bridge run TASK".';
  throw new BridgeError('not_found', 'This project has no tasks.', next);
}

/** What is no prefix stays as it is, so that the tool's own error names it. */
async function wholeId(session: TerminalClient, word: string): Promise<string> {
  if (!PREFIX.test(word)) return word;
  const ids = (await tasksOf(session)).map(({ taskId }) => taskId);
  const matches = ids.filter((id) => id.startsWith(word));
  const [match] = matches;
  if (!match) {
    const message = `No task of this project has an id that starts with "${word}".`;
    throw new BridgeError('not_found', message, LIST_THEM);
  }
  if (matches.length > 1)
    throw invalid(`"${word}" could be ${listSome(matches, 5)}.`, 'Give more of the id.');
  return match;
}

export async function findTaskId(
  session: TerminalClient,
  words: string[],
  { prefersRunning = false } = {},
): Promise<string> {
  if (words.length > 1) throw invalid('Give one task id.', LIST_THEM);
  const [word] = words;
  if (word !== undefined) return wholeId(session, word);
  return (await latestTask(session, prefersRunning)).taskId;
}

/** The latest task is settled only after a yes, and only as it was described. Undefined is a no. */
export async function confirmLatest(
  session: TerminalClient,
  args: JsonObject,
): Promise<Call | undefined> {
  const { ask, signal } = session.host;
  const { action } = args;
  if (!ask) {
    const message = `Give one task id. With no terminal, nobody can be asked whether to ${action} the latest.`;
    throw invalid(message, LIST_THEM);
  }
  const { taskId, label, title, createdAt, settled, status } = await latestTask(session);
  const { ids, ...intent } = settlingOf({ ...args, taskId });
  const forecasts = await forecastsOf(userStore(), ids, intent);
  const [own, ...others] = forecasts as [Forecast, ...Forecast[]];
  const lines = [
    `The latest task is ${taskId}: ${fit(label ?? title, 45)}`,
    `  started ${localTime(createdAt)}, ${settled ?? status}, ${forecastFacts(own)}`,
    ...others.map((other) => `  with ${forecastLine(other)}`),
    `Do you want to ${action} it?`,
  ];
  if ((await ask(lines.join('\n'), signal)) !== 'approved') return undefined;
  // A discard lands nothing, and is of all the attempts of a race.
  if (action === 'discard') return ['settle_bridge_task', { ...args, taskId }];
  // A race may have another winner by now, so the attempt itself is named.
  const described = own.attempt ? own.taskId : taskId;
  return [
    'settle_bridge_task',
    { ...args, taskId: described },
    forecasts.map(({ shown }) => shown),
  ];
}

/** For a flag that can be repeated. */
export async function findTaskIds(
  session: TerminalClient,
  starts: Values[string],
): Promise<string[] | undefined> {
  if (!Array.isArray(starts)) return undefined;
  return Promise.all(starts.map((start) => findTaskId(session, [String(start)])));
}
