// Who reviews a task's work, and when that sends it back.

import { AGENTS } from '../agents/registry.ts';
import type { Settings } from '../base/config.ts';
import { denied, invalid } from '../base/errors.ts';
import { advise, option } from '../base/next.ts';
import { AGENT_NAMES, type AgentName } from '../base/product.ts';
import type { Severity } from '../base/severity.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import type { ReviewTerms, TaskRecord } from '../tasks/record.ts';
import type { Finding } from '../tasks/result.ts';
import { tasksOfThread } from '../tasks/threads.ts';

const USUAL = { failOn: 'high', rounds: 2 } as const;

export interface Reviewer {
  agent: AgentName;
  settings: Settings;
}

export interface PlannedReview {
  reviewers: Reviewer[];
  failOn: Severity;
  rounds: number;
  /** What the thread's last review left open. */
  earlier: Finding[];
}

/** Whether it is allowed, installed and logged in. It spends no usage, and downloads nothing. */
export async function isAtHand(agent: AgentName, { settings, host }: Caller): Promise<boolean> {
  if (!settings.allowedAgents.includes(agent)) return false;
  const state = await AGENTS[agent]
    .loginState({ ...settings, disableNpx: true }, host.signal)
    .catch(() => 'logged out');
  return state !== 'logged out';
}

export function refuseIfSwitchedOff(
  agent: AgentName,
  role: string,
  { allowedAgents }: Settings,
): void {
  if (allowedAgents.includes(agent)) return;
  const wanted = [...allowedAgents, agent];
  throw denied(
    `${role} needs the agent "${agent}", which is not switched on.`,
    `The user can set "agents": ${JSON.stringify(wanted)} in the bridge's config.json, or start the bridge with --agents ${wanted.join(',')}.`,
  );
}

export function reviewersOf(by: AgentName[], caller: Caller): Reviewer[] {
  return [...new Set(by)].map((agent) => {
    refuseIfSwitchedOff(agent, 'The review', caller.settings);
    return { agent, settings: caller.settingsOf?.(agent) ?? caller.settings };
  });
}

async function usualReviewer(author: AgentName, caller: Caller): Promise<AgentName> {
  const other = AGENT_NAMES.find((name) => name !== author);
  return other && (await isAtHand(other, caller)) ? other : author;
}

export async function planReview(
  terms: ReviewTerms | undefined,
  request: TaskRequest,
  { caller, writes, latest }: { caller: Caller; writes: boolean; latest?: TaskRecord },
): Promise<PlannedReview | undefined> {
  if (!terms || (!writes && !request.reviewOfWork)) return undefined;
  if (!writes)
    throw invalid(
      'This task is read-only, so it has no work to review.',
      advise`Give ${option('writablePaths')}, or leave ${option('review')} out.`,
    );
  // A turn that failed its checks had no review, and has settled nothing.
  const turns = latest ? tasksOfThread(caller.store, latest) : [];
  const earlier = turns.findLast(({ result }) => result.review)?.result;
  const isOpen = earlier && earlier.review?.verdict !== 'clean';
  return {
    reviewers: reviewersOf(terms.by ?? [await usualReviewer(request.agent, caller)], caller),
    failOn: terms.failOn ?? USUAL.failOn,
    rounds: terms.rounds ?? USUAL.rounds,
    earlier: (isOpen && earlier.findings) || [],
  };
}

export function reviewNote({ failOn }: PlannedReview): string {
  return `Your work will be reviewed, and is done only when no finding of severity ${failOn} or above is left.`;
}
