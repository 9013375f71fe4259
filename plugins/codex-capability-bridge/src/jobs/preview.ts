import { AGENTS } from '../agents/registry.ts';
import { advise, option } from '../base/next.ts';
import type { Caller } from '../kinds/request.ts';
import { type Plan, plannedFields, termsOf } from '../plan/shape.ts';
import type { TaskResult } from '../tasks/result.ts';

/** Of all agents together, if nobody steers. */
function mostTurnsOf({ repairRounds, review, coReviews = [], variants }: Plan): number {
  if (variants) return variants.length;
  const reviews = review ? review.reviewers.length * (review.rounds + 1) : coReviews.length;
  return 1 + repairRounds + (review?.rounds ?? 0) + reviews;
}

/** The plan, printed. It spends no usage. */
export async function preview(plan: Plan, { host }: Caller): Promise<TaskResult> {
  const {
    timeoutMs,
    checks,
    repairRounds,
    outputPaths,
    isolation,
    terms,
    input,
    review,
    coReviews,
  } = plan;
  const reviewers = review?.reviewers ?? (coReviews && [plan, ...coReviews]);
  // A new worktree does not exist yet, so the agent is asked about the user's own folder.
  const asked = { ...termsOf(plan), ...input, projectRoot: plan.cwd };
  const { command, transport, model, billing, warnings } = await AGENTS[plan.agent].describe(
    asked,
    host.signal,
  );
  const fields = plannedFields(plan);
  return {
    status: 'preview',
    ...fields,
    transport,
    model,
    billing,
    warnings: [...plan.warnings, ...warnings],
    plan: {
      command: command.file,
      args: command.args,
      cwd: terms.access.cwd,
      grant: fields.grant,
      model: model ?? "the agent's default",
      effort: terms.effort,
      timeoutSeconds: timeoutMs / 1000,
      sandboxed: terms.access.isSandboxed,
      isolate: !!isolation,
      skill: input.skill?.path,
      outputPath: outputPaths[0],
      checks: checks.map((check) => check.command),
      repairRounds,
      reviewers: reviewers?.map(({ agent }) => agent),
      review: review && { failOn: review.failOn, rounds: review.rounds },
      mostTurns: mostTurnsOf(plan),
      promptCharacters: asked.notes.length + asked.task.length + (input.conversation?.length ?? 0),
    },
    next: advise`Nothing was started. To run it, do the same without ${option('preview')}.`,
  };
}
