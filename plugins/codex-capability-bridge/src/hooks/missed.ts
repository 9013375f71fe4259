// Tells a session of the tasks that earlier sessions in its project left behind.

import { isAttended, sessionProject } from '../base/claude-code.ts';
import { isAlive } from '../base/process-tree.ts';
import { type Notice, noticesWhere } from '../tasks/notices.ts';
import { userStore } from '../tasks/store.ts';
import { asContext, type Hook, type HookEvent } from './hook.ts';
import { isRunning, stillPending } from './pending-notices.ts';
import { mentions } from './transcript.ts';
import { deliver, tellEndQuietly } from './watch.ts';
import { endMark, wordEnds } from './wording.ts';

function orphans({ source }: HookEvent): Notice[] {
  const project = sessionProject();
  // A script that starts afresh must not use up what is meant for the person.
  const isScript = !isAttended() && source !== 'resume';
  return noticesWhere(
    userStore(),
    (call) => call.project === project && !isAlive(call.bridge) && !(isScript && call.isAttended),
  );
}

export async function runningOrphans(event: HookEvent): Promise<Notice[]> {
  const tasks = await stillPending(orphans(event));
  return tasks.filter(isRunning).map(({ notice }) => notice);
}

/** Closes a notice that an ended session showed to Claude, and frees one that it did not. */
async function settleDelivery(notice: Notice): Promise<void> {
  const delivery = notice.delivery();
  if (!delivery || isAlive(delivery.session)) return;
  if (await mentions(delivery.transcript, endMark(notice.taskId))) notice.close();
  else notice.takeBack();
}

/** What has ended, and what still runs, as the session starts. */
export const missed: Hook = async (event) => {
  const notices = orphans(event);
  for (const notice of notices) await settleDelivery(notice);
  const tasks = await stillPending(notices);
  const running = tasks.filter(isRunning);
  const ended = tasks
    .filter((task) => !isRunning(task) && !task.notice.isWatched('endWatcher'))
    .filter((task) => deliver(task, event));
  if (ended.length === 0 && running.length === 0) return undefined;
  return asContext(event, wordEnds(ended, running));
};

/** What ends later. A new conversation did not ask for it, and so is not woken. */
export const inherited: Hook = async (event) => {
  if (!isAttended()) return undefined;
  return tellEndQuietly(await runningOrphans(event), event);
};
