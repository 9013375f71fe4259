// Waits for news of tasks, on behalf of one session.

import { isUnderWay, type Notice } from '../tasks/notices.ts';
import { type Answer, asContext, claudeCodeProcess, type HookEvent, pause } from './hook.ts';
import { isRunning, type PendingNotice, stillPending } from './pending-notices.ts';
import { wordEnds } from './wording.ts';

/** Whether a call's result is about to tell Claude, or has just done so. */
function isLeftToCall({ notice }: PendingNotice): boolean {
  const call = notice.call();
  return !call || isUnderWay(call);
}

/** Keeps the notice until the transcript has it, since the person may quit before the next prompt. */
export function deliver({ notice }: PendingNotice, event: HookEvent): boolean {
  return notice.deliver({ session: claudeCodeProcess(), transcript: event.transcript_path ?? '' });
}

interface Watch {
  /** Whether there can be news of this task still. */
  mayHaveNews(task: PendingNotice): boolean;
  /** Whether there is news. Once it has said so, no other hook gets that news. */
  takeNews(task: PendingNotice): boolean;
}

/** Gives the first tasks with news, and the others. There is no news once there can be none. */
export async function watch(
  notices: Notice[],
  { mayHaveNews, takeNews }: Watch,
): Promise<{ news: PendingNotice[]; rest: PendingNotice[] }> {
  for (;;) {
    const tasks = (await stillPending(notices)).filter(mayHaveNews);
    const news = tasks.filter((task) => !isLeftToCall(task) && takeNews(task));
    const rest = tasks.filter((task) => !news.includes(task));
    if (news.length > 0 || rest.length === 0) return { news, rest };
    await pause();
  }
}

/** Waits for an end, and tells it with the next prompt. A hook that would wake Claude goes first. */
export async function tellEndQuietly(
  notices: Notice[],
  event: HookEvent,
): Promise<Answer | undefined> {
  const { news, rest } = await watch(notices, {
    mayHaveNews: ({ notice }) => !notice.delivery() && !notice.isWatched('endWatcher'),
    takeNews: (task) => !isRunning(task) && deliver(task, event),
  });
  return news.length > 0 ? asContext(event, wordEnds(news, rest)) : undefined;
}
