import { statSync } from 'node:fs';
import { sleep } from '../base/time.ts';
import type { TaskEvent } from '../tasks/events.ts';
import { userStore } from '../tasks/store.ts';
import type { Outcome } from '../tools/tool.ts';
import { printable, printableJson } from '../tools/wording/printable.ts';
import type { TerminalClient } from './terminal-client.ts';

const POLL_MS = 50;
/** A task whose process was killed logs nothing more. Only a call finds that out. */
const QUIET_MS = 3000;

function logSize(taskId: string): number | undefined {
  const log = userStore().taskFile(taskId, 'events');
  return statSync(log, { throwIfNoEntry: false })?.size;
}

/** Each call reads the settings and may write an audit line, so one is made only for a log that has grown. */
async function waitForNews(taskId: string, size: number | undefined, signal: AbortSignal) {
  const giveUpAt = performance.now() + QUIET_MS;
  while (logSize(taskId) === size && performance.now() < giveUpAt && !signal.aborted)
    await sleep(POLL_MS, signal);
}

/** Hands on a task's events, until it ends or the person leaves. */
async function follow(
  { call, host: { signal } }: TerminalClient,
  taskId: string,
  onEvents: (events: TaskEvent[]) => void,
): Promise<void> {
  let offset: unknown = 0;
  let isEnding = false;
  while (offset !== undefined && !signal.aborted) {
    const size = logSize(taskId);
    const page = await call('get_bridge_task', { taskId, detail: 'events', offset });
    const events = (page.events ?? []) as TaskEvent[];
    onEvents(events);
    offset = page.nextOffset;
    isEnding ||= events.some(({ type }) => type === 'end');
    if (offset === undefined) return;
    if (isEnding || events.length > 0) await sleep(POLL_MS, signal);
    else await waitForNews(taskId, size, signal);
  }
}

function printEvents(events: TaskEvent[]): void {
  for (const event of events) console.log(printableJson(event, 0));
}

/** Shows a task from its start, and gives its result. Ctrl-C leaves it running. */
export async function watchTask(
  session: TerminalClient,
  taskId: string,
  asJson: boolean,
): Promise<Outcome> {
  const { view } = session.host;
  const result = () => session.call('get_bridge_task', { taskId });
  const first = await result();
  if (!first.taskId) return first;
  if (asJson) return follow(session, taskId, printEvents).then(result);

  const isRunning = first.status === 'running';
  if (isRunning) {
    const name = first.label ? `${taskId} (${printable(first.label)})` : taskId;
    const text = `Watching ${name}. Ctrl-C leaves it running.`;
    view.note({ text, colour: 'dim', isWhole: true });
    view.startClock(Date.now() - (first.durationMs ?? 0));
    view.setActivity(first.lastActivity?.what ?? 'Starting');
  }
  await follow(session, taskId, (events) => {
    for (const event of events) view.add(event);
    const lastExchange = events.findLast(({ type }) => type === 'question' || type === 'steer');
    if (!isRunning || lastExchange?.type !== 'question') return;
    view.note({
      text: `Answer with "codex-bridge steer ${taskId} MESSAGE --question ${lastExchange.id}".`,
      colour: 'yellow',
    });
  });
  return result();
}
