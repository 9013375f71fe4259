import { deferred, settlesWithin } from '../../base/time.ts';
import type { News } from '../protocol.ts';
import type { Board } from './board.ts';
import { postJson, remindServiceWorker } from './connection.ts';
import { type Changes, EVERYTHING } from './view.ts';

const RETRY_MS = 1000;
/** A browser has six connections for all its tabs, so a hidden one holds none open. */
const HIDDEN_MS = 15_000;

interface Listener {
  onNews(changes: Changes): void;
  onConnection(isUp: boolean): void;
}

async function pause(ms: number): Promise<void> {
  const shown = deferred<unknown>();
  document.addEventListener('visibilitychange', shown.resolve);
  await settlesWithin(shown.promise, ms);
  document.removeEventListener('visibilitychange', shown.resolve);
}

/** Asks for news for as long as the tab is open, and starts afresh after each break. */
export async function follow(board: Board, { onNews, onConnection }: Listener): Promise<never> {
  let since: number | undefined;
  let isUp = true;
  for (;;) {
    try {
      since ??= await board.load(false);
      const waits: boolean = isUp && !document.hidden;
      const news: News = await postJson('news', { since, waits });
      const { version, records, logs, hasNewSettings } = news;
      since = version;
      const isAllNew = !isUp || hasNewSettings;
      board.refresh(isAllNew ? undefined : records);
      const changes: Changes = {
        record: (taskId) => records.includes(taskId),
        log: (taskId) => logs.includes(taskId),
      };
      onNews(isAllNew ? EVERYTHING : changes);
      isUp = true;
    } catch {
      isUp = false;
    }
    onConnection(isUp);
    remindServiceWorker();
    if (document.hidden) await pause(HIDDEN_MS);
    else if (!isUp) await pause(RETRY_MS);
  }
}
