// Notes which tasks a call from Claude Code concerns, and what its result showed of them.
// From that, the plugin's hooks know what is still to be told.

import { callIdIn, isAttended, sessionProject } from '../base/claude-code.ts';
import { isAlive, thisProcess } from '../base/process-tree.ts';
import { trace } from '../base/trace.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { type Call, Notice } from '../tasks/notices.ts';
import { userStore } from '../tasks/store.ts';
import type { Outcome } from './tool.ts';

interface FollowedCall {
  host: Host;
  end(outcome: Outcome): void;
}

/** The ids of the calls under way, by task. Claude can make several about one task at once. */
const openCalls = new Map<string, Set<string>>();

/** A notice is an extra, and no call may fail for it. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    trace('notice', error);
  }
}

function callOf(id: string, state: Call['state']): Call {
  return { id, state, bridge: thisProcess(), project: sessionProject(), isAttended: isAttended() };
}

/** A look from a second session must not cost the first its notice. */
function isOurs(notice: Notice): boolean {
  const bridge = notice.call()?.bridge;
  if (bridge) return bridge.pid === process.pid || !isAlive(bridge);
  // A task that is only about to start has no record.
  const status = notice.store.tryRead(notice.taskId)?.result.status ?? 'running';
  return status === 'running';
}

function begin(notice: Notice, callId: string): void {
  const calls = openCalls.get(notice.taskId) ?? new Set();
  openCalls.set(notice.taskId, calls.add(callId));
  notice.open(callOf(callId, 'open'));
}

/** `outcome` is absent where the call was cancelled. */
function conclude(notice: Notice, callId: string, outcome?: Outcome): void {
  const { store, taskId } = notice;
  const others = openCalls.get(taskId) ?? new Set();
  others.delete(callId);
  if (others.size === 0) openCalls.delete(taskId);

  const results = [outcome, ...((outcome?.tasks ?? []) as Outcome[])];
  const shown = results.find((result) => result?.taskId === taskId);
  const hasShownEnd = !!shown?.status && shown.status !== 'running';
  if (hasShownEnd || !store.has(taskId, 'record')) {
    notice.close();
    return;
  }
  if (shown?.questions?.length)
    notice.setKnownQuestions(shown.questions.map(({ question }) => question));
  if (others.size === 0 && notice.call())
    notice.open(callOf(callId, outcome ? 'answered' : 'dropped'));
}

export function followCall(host: Host): FollowedCall {
  const callId = callIdIn(host.meta);
  if (!callId) return { host, end() {} };
  const notices = new Map<string, Notice>();
  const concerns = (taskId: string): void =>
    attempt(() => {
      const notice = new Notice(userStore(), taskId);
      if (!isOurs(notice)) return;
      notices.set(taskId, notice);
      begin(notice, callId);
    });
  return {
    host: { ...host, concerns },
    end(outcome) {
      const delivered = host.signal.aborted ? undefined : outcome;
      for (const notice of notices.values()) attempt(() => conclude(notice, callId, delivered));
    },
  };
}
