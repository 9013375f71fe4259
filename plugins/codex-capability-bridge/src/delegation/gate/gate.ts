// The review gate: the other agent reviews what a host's turn has changed.

import type { AgentName } from '../../base/product.ts';
import { removeTree } from '../../base/removal.ts';
import { isAtLeast, type Severity } from '../../base/severity.ts';
import { oneLine, paragraphs } from '../../base/text.ts';
import { takeTurn } from '../../tasks/gate-turns.ts';
import type { Finding, TaskResult } from '../../tasks/result.ts';
import { readState, writeState } from '../../tasks/store.ts';
import { isDelegated } from '../plan/inheritance.ts';
import type { Caller } from '../request.ts';
import { submit } from '../submit.ts';
import { changesOf, dropTurn, openTurn, type Turn, turnSchema } from './turn.ts';

export const MAX_SEND_BACKS = 2;
/** Well below the hooks' own timeout, after which a host ends the turn without a word. */
const REVIEW_SECONDS = 600;
const TITLE_CHARS = 200;

interface HostTurn {
  sessionId: string;
  turnId?: string;
  /** Where the host is working now. */
  cwd?: string;
}

/** Why the gate decides as it does. A review that failed has no verdict. */
export type Verdict =
  /** No change, or nothing in it that a reviewer may read. */
  | 'unchanged'
  | 'passed'
  | 'sent back'
  /** The author changed nothing after being sent back. */
  | 'unfixed'
  /** The author has been sent back as often as it may be. */
  | 'exhausted';

export type GateResult = Partial<TaskResult> & {
  verdict?: Verdict;
  /** The findings at or above `reviewGate`. */
  blocking?: Finding[];
  sendBacks?: number;
};

function lowestSeverity({ settings, host, store }: Caller): Severity | undefined {
  const { reviewGate } = settings;
  return reviewGate === 'off' || isDelegated(host.meta, store) ? undefined : reviewGate;
}

/** At a prompt. A host may have moved into a linked worktree, or out of the project. */
export async function beginTurn(
  { sessionId, turnId, cwd }: HostTurn,
  caller: Caller,
): Promise<void> {
  const { store, roots } = caller;
  if (!lowestSeverity(caller)) return;
  const earlier = readState(store.gateFile(sessionId), turnSchema);
  if (earlier && turnId && earlier.turnId === turnId) {
    writeState(store.gateFile(sessionId), { ...earlier, hasQueued: true });
    return;
  }
  // A turn that was interrupted has had no end.
  await dropTurn(store, sessionId);
  const { projectRoot } = await roots.workingFolder(cwd).catch(() => roots.workingFolder());
  await openTurn(store, sessionId, projectRoot, { turnId, sendBacks: 0, findings: [] });
}

export function findingLine({ severity, title, file, line }: Finding): string {
  const place = [file, line].filter((part) => part !== undefined).join(':');
  return oneLine(`${severity}: ${title}${place && ` (${place})`}`, TITLE_CHARS);
}

function focusOf({ findings }: Turn): string {
  if (findings.length === 0) return '';
  return paragraphs([
    'the findings of the last review, which these changes answer. Read the files, and report again each that still holds.',
    findings.map((line) => `- ${line}`).join('\n'),
  ]);
}

async function judge(
  turn: Turn,
  reviewer: AgentName,
  lowest: Severity,
  caller: Caller,
): Promise<GateResult> {
  const { taskId, sendBacks, baseline } = turn;
  const { paths, diff } = await changesOf(turn);
  if (paths.length === 0) return { verdict: sendBacks > 0 ? 'unfixed' : 'unchanged', taskId };
  if (sendBacks >= MAX_SEND_BACKS) return { verdict: 'exhausted', taskId };
  const { root } = baseline;
  const subject = "the changes of another agent's turn";
  const review = await submit(
    {
      agent: reviewer,
      task: focusOf(turn),
      review: { change: { subject, description: '', root, diff, paths } },
      label: 'Review gate',
      cwd: root,
      timeoutSeconds: REVIEW_SECONDS,
    },
    caller,
  );
  if (review.status !== 'completed') return review;
  if (!review.taskId) return { ...review, verdict: 'unchanged' };
  const blocking = (review.findings ?? []).filter(({ severity }) => isAtLeast(severity, lowest));
  if (blocking.length === 0) return { ...review, verdict: 'passed' };
  return { ...review, verdict: 'sent back', blocking, sendBacks: sendBacks + 1 };
}

/** When the author stops. After a send-back, only what it changes next is reviewed. */
export async function endTurn(
  sessionId: string,
  reviewer: AgentName,
  caller: Caller,
): Promise<GateResult> {
  const { store } = caller;
  const lowest = lowestSeverity(caller);
  const turn = takeTurn(store, sessionId, turnSchema);
  if (!turn) return {};
  try {
    if (!lowest) return {};
    const result = await judge(turn, reviewer, lowest, caller);
    const { blocking = [], sendBacks = 0, taskId } = result;
    // A message that was typed during the review has opened a turn.
    const hasQueued = (await dropTurn(store, sessionId)) || turn.hasQueued;
    if (sendBacks === 0 && !hasQueued) return result;
    const turnId = sendBacks > 0 ? turn.turnId : undefined;
    const findings = blocking.map(findingLine);
    const next = { turnId, hasQueued, sendBacks, findings, taskId };
    await openTurn(store, sessionId, turn.baseline.root, next);
    return result;
  } finally {
    await removeTree(turn.baseline.folder);
  }
}
