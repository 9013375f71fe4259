// Escape fires no hook, and drops the call's result. So this hook starts before the call, and
// waits beside it. A hook on each prompt would do too, but would slow every turn.

import { isAttended } from '../base/claude-code.ts';
import { isUnderWay, type Notice, noticesWhere } from '../tasks/notices.ts';
import { userStore } from '../tasks/store.ts';
import { isUnaskedCall } from './approve.ts';
import { type Hook, type HookEvent, pause } from './hook.ts';
import { mentions, sizeOf } from './transcript.ts';
import { tellEndQuietly } from './watch.ts';

/** For the person to allow the call. It counts only where no transcript shows a refusal. */
const START_WAIT_MS = 3_600_000;
/** A quick call has its result in the transcript before this hook has started. */
const LOOK_BACK_BYTES = 2_000_000;

/** The notices that the call opens. None, if it is refused or is over at once. */
async function noticesOfCall(event: HookEvent): Promise<Notice[]> {
  const { tool_use_id: callId, transcript_path: transcript = '' } = event;
  const giveUpAt = performance.now() + START_WAIT_MS;
  let searched = 0;
  for (;;) {
    const size = sizeOf(transcript);
    const start = Math.max(0, (searched || size) - LOOK_BACK_BYTES);
    const isOver =
      size !== searched && (await mentions(transcript, `"tool_use_id":"${callId}"`, start));
    searched = size;
    const notices = noticesWhere(userStore(), ({ id }) => id === callId);
    if (notices.length > 0 || isOver || performance.now() > giveUpAt) return notices;
    await pause();
  }
}

async function losesResult(notice: Notice, callId?: string): Promise<boolean> {
  for (;;) {
    const call = notice.call();
    if (!call || call.id !== callId) return false;
    if (!isUnderWay(call)) return call.state !== 'answered';
    await pause();
  }
}

export const interrupted: Hook = async (event) => {
  if (!isAttended() || !event.tool_use_id || isUnaskedCall(event)) return undefined;
  const lost: Notice[] = [];
  for (const notice of await noticesOfCall(event))
    if (await losesResult(notice, event.tool_use_id)) lost.push(notice);
  return tellEndQuietly(lost, event);
};
