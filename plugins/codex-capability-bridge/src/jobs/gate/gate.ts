// The review gate: the other agent reviews what a host's turn has changed.

import { AGENTS } from '../../agents/registry.ts';
import type { AgentName } from '../../base/product.ts';
import { removeTree } from '../../base/removal.ts';
import { isAtLeast, type Severity } from '../../base/severity.ts';
import { paragraphs } from '../../base/text.ts';
import { judgeUntilDone } from '../../judges/loop.ts';
import { filesOfChange, havePassed } from '../../judges/review/memory.ts';
import { findingLine } from '../../judges/review/rounds.ts';
import type { Caller, ReviewTarget, TaskRequest } from '../../kinds/request.ts';
import { isDelegated } from '../../plan/inheritance.ts';
import { takeTurn } from '../../tasks/gate-turns.ts';
import { pruneGateTurns } from '../../tasks/remove.ts';
import type { Finding, TaskResult } from '../../tasks/result.ts';
import { readState, writeState } from '../../tasks/store.ts';
import { submit } from '../submit.ts';
import {
  changeOf,
  dropTurn,
  type GateTurn,
  openTurn,
  type ReadActivity,
  turnSchema,
} from './turn.ts';
import { startOfNewWorktree } from './worktrees.ts';

export const MAX_SEND_BACKS = 2;
/** Well below the hooks' own timeout, after which a host ends the turn without a word. */
const REVIEW_SECONDS = 600;

interface HostTurn {
  sessionId: string;
  turnId?: string;
  /** Where the host is working now. */
  cwd?: string;
}

interface Stop extends HostTurn {
  author: AgentName;
  /** A hook made the turn go on after an earlier stop. */
  isContinued?: boolean;
  /** They may have been started in an earlier turn, and may write at any time. */
  hasBackgroundTasks?: boolean;
}

/** Why the gate decides as it does. A review that failed has no verdict. */
type Verdict =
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
  /** A folder that the session worked in too, and that was not reviewed. */
  unseen?: string;
};

export function lowestSeverity(
  { settings, host, store }: Caller,
  gate: 'reviewGate' | 'planGate' = 'reviewGate',
): Severity | undefined {
  const level = settings[gate];
  return level === 'off' || isDelegated(store, host.meta) ? undefined : level;
}

/** A gate's review, with its verdict where it ran. */
export async function reviewForGate(
  request: TaskRequest,
  lowest: Severity,
  caller: Caller,
): Promise<GateResult> {
  const { gateModel: model, gateEffort: effort } = caller.settings;
  const review = await submit(
    { ...request, model, effort, isAutomatic: true, timeoutSeconds: REVIEW_SECONDS },
    caller,
  );
  if (review.status !== 'completed' || !review.taskId) return review;
  const blocking = (review.findings ?? []).filter(({ severity }) => isAtLeast(severity, lowest));
  return blocking.length === 0
    ? { ...review, verdict: 'passed' }
    : { ...review, verdict: 'sent back', blocking };
}

/** A host may have moved into a linked worktree, or out of the project. */
export async function projectAt(cwd: string | undefined, { roots }: Caller): Promise<string> {
  const { projectRoot } = await roots.workingFolder(cwd).catch(() => roots.workingFolder());
  return projectRoot;
}

/** At a prompt. */
export async function beginTurn(
  { sessionId, turnId, cwd }: HostTurn,
  caller: Caller,
): Promise<void> {
  const { store } = caller;
  if (!lowestSeverity(caller)) return;
  const earlier = readState(store.gateFile(sessionId), turnSchema);
  if (earlier && turnId && earlier.turnId === turnId) {
    writeState(store.gateFile(sessionId), { ...earlier, hasQueued: true });
    return;
  }
  await dropTurn(store, sessionId);
  await pruneGateTurns(store);
  await openTurn(caller, sessionId, await projectAt(cwd, caller), {
    turnId,
    sendBacks: 0,
    findings: [],
  });
}

export function focusOf(findings: string[]): string {
  if (findings.length === 0) return '';
  return paragraphs([
    'the findings of the last review, which these changes answer. Read the files, and report again each that still holds.',
    findings.map((line) => `- ${line}`).join('\n'),
  ]);
}

interface Subject {
  root: string;
  /** Absent where there is nothing to read. */
  target?: ReviewTarget;
  unseen?: string;
}

/** `here` is the project that the session is in now. One review covers one folder. */
async function subjectOf(
  turn: GateTurn,
  here: string,
  readActivity: ReadActivity,
): Promise<Subject> {
  const { root } = turn.baseline;
  const change = await changeOf(turn, readActivity);
  const target = change && { change };
  if (here === root) return { root, target };
  const base = await startOfNewWorktree(here, turn.baseline);
  if (!base || target) return { root, target, unseen: here };
  return { root: here, target: { base } };
}

async function judge(
  turn: GateTurn,
  { root, target }: Subject,
  reviewer: AgentName,
  lowest: Severity,
  caller: Caller,
): Promise<GateResult> {
  const { taskId, sendBacks, findings } = turn;
  const unchanged: GateResult = { verdict: findings.length > 0 ? 'unfixed' : 'unchanged', taskId };
  if (!target) return unchanged;
  if (target.change && havePassed(caller.store, filesOfChange(target.change), lowest))
    return { verdict: 'unchanged', taskId };
  if (sendBacks >= MAX_SEND_BACKS) return { verdict: 'exhausted', taskId };
  const request = {
    agent: reviewer,
    task: focusOf(findings),
    review: target,
    label: 'Review gate',
    cwd: root,
  };
  const review = await reviewForGate(request, lowest, caller);
  return review.status === 'completed' && !review.taskId ? unchanged : review;
}

/** The author is the host, which goes on by itself once the hook has answered. So each stop is one round of the loop. */
export async function runOneRound(
  earlierSendBacks: number,
  review: () => Promise<GateResult>,
): Promise<GateResult> {
  const { verdict, sendBacks } = await judgeUntilDone([
    {
      judge: async () => {
        const result = await review();
        return { result, objection: result.blocking?.map(findingLine).join('\n') };
      },
      sendBacks: earlierSendBacks,
      maxSendBacks: MAX_SEND_BACKS,
    },
  ]);
  return verdict.objection ? { ...verdict.result, sendBacks } : verdict.result;
}

/** What the gate follows after a stop. */
function sequelOf(
  turn: GateTurn,
  result: GateResult,
  hasQueued?: boolean,
): Omit<GateTurn, 'baseline'> {
  const { blocking, sendBacks = turn.sendBacks, taskId = turn.taskId } = result;
  const { turnId } = turn;
  if (blocking)
    return { turnId, hasQueued, sendBacks, findings: blocking.map(findingLine), taskId };
  if (hasQueued) return { hasQueued, sendBacks: 0, findings: [] };
  return { turnId, hasEnded: true, sendBacks, findings: [], taskId };
}

/** When the author stops. If it goes on, only what it changes next is reviewed. */
export async function endTurn(
  { sessionId, cwd, author, isContinued, hasBackgroundTasks }: Stop,
  reviewer: AgentName,
  caller: Caller,
): Promise<GateResult> {
  const { store } = caller;
  const lowest = lowestSeverity(caller);
  const turn = takeTurn(store, sessionId, turnSchema);
  if (!turn) return {};
  try {
    if (!lowest || (turn.hasEnded && !isContinued && !turn.hasQueued)) return {};
    const here = await projectAt(cwd, caller);
    const { transcript } = caller.host;
    const readActivity: ReadActivity = async (since) => {
      if (!transcript || hasBackgroundTasks) return undefined;
      return AGENTS[author].activityIn?.(transcript, since, cwd ?? here).catch(() => undefined);
    };
    const subject = await subjectOf(turn, here, readActivity);
    const result = await runOneRound(turn.sendBacks, () =>
      judge(turn, subject, reviewer, lowest, caller),
    );
    // A message that was typed during the review has opened a turn.
    const hasQueued = (await dropTurn(store, sessionId)) || turn.hasQueued;
    // An author who is sent back works where the findings are.
    const root = result.blocking ? subject.root : here;
    if (result.verdict || hasQueued)
      await openTurn(caller, sessionId, root, sequelOf(turn, result, hasQueued));
    return { ...result, unseen: subject.unseen };
  } finally {
    await removeTree(turn.baseline.folder);
  }
}
