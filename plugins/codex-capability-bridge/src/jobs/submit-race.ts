import { distinctWarnings } from '../base/errors.ts';
import { inTurn } from '../base/next.ts';
import type { Caller } from '../kinds/request.ts';
import { grantOf, type Plan } from '../plan/shape.ts';
import type { TaskResult } from '../tasks/result.ts';
import { planRequest } from './planning.ts';
import { preview } from './preview.ts';
import { planRace, type RaceRequest } from './race/plan.ts';
import { start } from './submit.ts';

async function previewRace({ group, ...own }: Plan, caller: Caller): Promise<TaskResult> {
  const previews = await Promise.all((group?.members ?? []).map((plan) => preview(plan, caller)));
  const warnings = previews.flatMap((each) => each.warnings ?? []);
  return {
    status: 'preview',
    label: own.label,
    cwd: own.cwd,
    grant: grantOf(own.terms.access),
    conversation: own.conversation,
    warnings: distinctWarnings(warnings),
    plan: {
      attempts: previews.map(({ agent, billing, plan }) => ({ agent, billing, ...plan })),
      firstToPass: group?.firstToPass,
    },
    next: inTurn(
      `Each of the ${previews.length} attempts spends usage, as a task of its own does.`,
      previews[0]?.next,
    ),
  };
}

export async function submitRace(request: RaceRequest, caller: Caller): Promise<TaskResult> {
  const planned = await planRace(request, caller, planRequest);
  return request.preview ? previewRace(planned.plan, caller) : start(planned, caller);
}
