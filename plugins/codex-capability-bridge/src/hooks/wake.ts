// Wakes Claude. A hook can do that only once, so a task's end and its questions have a hook each.

import { isAttended } from '../base/claude-code.ts';
import { type Notice, noticesWhere, type Watcher } from '../tasks/notices.ts';
import { userStore } from '../tasks/store.ts';
import type { Hook, HookEvent } from './hook.ts';
import { runningOrphans } from './missed.ts';
import { isRunning, type PendingNotice } from './pending-notices.ts';
import { watch } from './watch.ts';
import { wordEnds, wordQuestions } from './wording.ts';

/** After a call, its tasks. In a resumed session, those that were left running. */
async function noticesFor(event: HookEvent): Promise<Notice[]> {
  // `claude -p` would wait for this hook.
  if (!isAttended()) return [];
  if (event.hook_event_name === 'SessionStart') return runningOrphans(event);
  return noticesWhere(userStore(), ({ id }) => id === event.tool_use_id);
}

/** Each look at a task starts these hooks again, and one of each is enough. */
async function takeOn(event: HookEvent, watcher: Watcher): Promise<Notice[]> {
  const notices = (await noticesFor(event)).filter((notice) => !notice.isWatched(watcher));
  for (const notice of notices) notice.watch(watcher);
  return notices;
}

export const ends: Hook = async (event) => {
  const { news, rest } = await watch(await takeOn(event, 'endWatcher'), {
    mayHaveNews: ({ notice }) => !notice.delivery(),
    takeNews: (task) => !isRunning(task) && task.notice.close(),
  });
  return news.length > 0 ? { wake: wordEnds(news, rest) } : undefined;
};

/** An answered question is forgotten, so that it is news if it is asked again. */
function takeQuestions({ notice, record }: PendingNotice): boolean {
  const open = (record.result.questions ?? []).map(({ question }) => question);
  const known = notice.knownQuestions();
  const hasNew = open.some((question) => !known.includes(question));
  if (hasNew || open.length < known.length) notice.setKnownQuestions(open);
  return hasNew;
}

export const asks: Hook = async (event) => {
  const { news } = await watch(await takeOn(event, 'questionWatcher'), {
    mayHaveNews: isRunning,
    takeNews: takeQuestions,
  });
  return news.length > 0 ? { wake: wordQuestions(news) } : undefined;
};
