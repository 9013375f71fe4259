import type { Access } from '../access/access.ts';
import { scratchVariables, withoutWatchman } from '../access/scratch/variables.ts';
import type { Terms, TurnInput } from '../agents/agent.ts';
import type { Warning } from '../base/errors.ts';
import { Masker } from '../base/masker.ts';
import { realPath, relativePath } from '../base/paths.ts';
import type { AgentName } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import { paragraphs } from '../base/text.ts';
import type { Mirrored } from '../checkout/frame.ts';
import type { Snapshot } from '../checkout/open.ts';
import { mirrorVariables } from '../checkout/variables.ts';
import type { PlannedKind } from '../kinds/kind.ts';
import type { ThreadDefaults } from '../tasks/record.ts';
import type { SentConversation, TaskResult } from '../tasks/result.ts';
import type { Isolation } from '../work/worktree-state.ts';
import { scopeNote, scratchNote, shownScratch, shownUnsaved, unsavedNote } from './briefing.ts';
import type { PlannedCheck } from './checks.ts';
import { chainVariables, type Inherited } from './inheritance.ts';
import type { PlannedReview } from './review.ts';
import type { PlannedStack } from './stack.ts';

/** An authorised task. It is plain JSON, so that a worker can be handed it. */
export interface Plan {
  agent: AgentName;
  /** The lock and the worktree can still narrow `terms.access`. */
  terms: Omit<Terms, 'chain' | 'commandEnv'>;
  /** Of the first turn. */
  input: TurnInput;
  /** What `input` holds of the caller's conversation. */
  conversation?: SentConversation;
  title: string;
  /** Its place in its thread. */
  turn: number;
  /** The caller's own words, masked. */
  taskText?: string;
  label?: string;
  /** The user's folder. The agent works in `terms.access.cwd`, which differs under isolation. */
  cwd: string;
  thread: ThreadDefaults;
  timeoutMs: number;
  /** Neither the request nor the settings chose it. */
  hasDefaultTimeout: boolean;
  isolation?: Isolation;
  checks: PlannedCheck[];
  /** Commands that run in a new worktree before the turn. */
  setup: string[][];
  /** A copy that is gone when the task ends. What the agent says names the user's own files instead. */
  passingCopy?: Mirrored;
  repairRounds: number;
  /** They run before the turn, and the agent is shown their results. */
  checksComeFirst?: boolean;
  review?: PlannedReview;
  stack?: PlannedStack;
  /** These three have no turn: a sum of other work, an export, and a task whose variants make its pictures. */
  isSum?: boolean;
  isExport?: boolean;
  variants?: Plan[];
  /** Of a review: the others that look at the same material, side by side with it. */
  coReviews?: Plan[];
  /** Of a review or a variant that another task has started: that task. */
  partOf?: string;
  kinds: PlannedKind[];
  outputPaths: string[];
  hasFullAccess: boolean;
  /** Whether a request to leave the sandbox may go to the user. */
  mayAskUser: boolean;
  /** Rather than wait for the project's lock, the task gives up its grant. */
  yieldsGrant: boolean;
  inherited: Inherited;
  warnings: Warning[];
  callerData?: JsonObject;
  /** Masked in all that the task records. A plan is never stored. */
  secretValues: string[];
  /** Of a group, which runs these plans and has no agent or worktree of its own. */
  group?: { members: Plan[]; firstToPass: boolean };
  /** Of a member. */
  groupId?: string;
  /** What a new worktree is made from, in place of the user's tree as it is by then. */
  snapshot?: Snapshot;
  /** Tasks of one process that name the same queue take turns at their checks. */
  checkQueue?: string;
}

/** The variables for commands under `access`, with those that lead into a copy of the user's tree. */
export function commandEnvOf(
  access: Access,
  inCopy: Record<string, string> = {},
): Record<string, string> {
  return withoutWatchman(access, { ...scratchVariables(access), ...inCopy });
}

/** The terms as the agent gets them, under the access that the task really has. */
export function termsOf(
  { terms, inherited, isolation }: Plan,
  access: Access = terms.access,
): Terms {
  const self = { home: realPath(terms.settings.home), taskId: terms.taskId };
  const notes = paragraphs([
    scopeNote(access),
    unsavedNote(access),
    scratchNote(access),
    terms.notes,
  ]);
  const commandEnv = commandEnvOf(access, isolation && mirrorVariables(isolation));
  return { ...terms, access, notes, commandEnv, chain: chainVariables(inherited, self, access) };
}

export function grantOf(access: Access): TaskResult['grant'] {
  const { cwd, writable, network } = access;
  const scratchPaths = shownScratch(access);
  const writablePaths = writable.map(({ path }) => relativePath(cwd, path));
  const readOnlyPaths = shownUnsaved(access);
  return {
    writablePaths,
    network,
    ...(scratchPaths.length > 0 && { scratchPaths }),
    ...(readOnlyPaths.length > 0 && { readOnlyPaths }),
  };
}

/** What is known of a task before it starts. */
export function plannedFields(plan: Plan): Partial<TaskResult> {
  const { agent, label, cwd, terms, warnings, group, groupId: raceId, conversation } = plan;
  const { threadId, model, access } = terms;
  const grant = grantOf(access);
  const { partOf } = plan;
  const from = plan.stack?.from;
  if (!group)
    return {
      threadId,
      label,
      agent: plan.isExport ? undefined : agent,
      model,
      cwd,
      grant,
      conversation,
      warnings,
      raceId,
      partOf,
      from,
    };
  const attempts = group.members.map((attempt, index) => ({
    taskId: attempt.terms.taskId,
    number: index + 1,
    agent: attempt.agent,
    status: 'running' as const,
  }));
  return { label, cwd, grant, conversation, warnings, attempts, from };
}

export function maskerOf({ terms, secretValues }: Plan): Masker {
  return new Masker(terms.settings.redactEmails, secretValues);
}
