// Planning, with every kind of task that the bridge knows.

import type { Caller, TaskRequest } from '../kinds/request.ts';
import { type Planned, planTask } from '../plan/plan.ts';
import { type Reviewer, reviewersOf } from '../plan/review.ts';
import { currentRecord } from './current-record.ts';
import { prepareKinds } from './run/kinds.ts';

export function planRequest(request: TaskRequest, caller: Caller): Promise<Planned> {
  return planTask(request, caller, { prepareKinds, latestOf: currentRecord });
}

/** A review by several agents is a task of one of them, with a review by each of the others beside it. */
export async function planWithCoReviews(request: TaskRequest, caller: Caller): Promise<Planned> {
  if (!request.by) return planRequest(request, caller);
  const reviewers = reviewersOf(request.by, caller);
  const lead = reviewers.find(({ agent }) => agent === request.agent) ?? (reviewers[0] as Reviewer);
  // These name what only the tool's own agent has.
  const {
    model: _model,
    effort: _effort,
    serviceTier: _tier,
    reviewer: _mode,
    ...shared
  } = request;
  const planFor = ({ agent, settings }: Reviewer, more: Partial<TaskRequest>): Promise<Planned> =>
    planRequest(
      { ...(agent === request.agent ? request : shared), agent, ...more },
      { ...caller, settings: { ...settings, callersFolder: caller.settings.callersFolder } },
    );
  const planned = await planFor(lead, {});
  const beside = { reviewOf: planned.plan.terms.taskId, isAutomatic: true, background: false };
  const others = await Promise.all(
    reviewers.filter((each) => each !== lead).map((each) => planFor(each, beside)),
  );
  // The checks run once, and all are shown their results.
  const coReviews = others.map(({ plan }) => ({ ...plan, checks: [] }));
  return { ...planned, plan: { ...planned.plan, coReviews } };
}
