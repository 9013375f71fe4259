// Planning, with every kind of task that the bridge knows.

import { currentRecord } from './current-record.ts';
import { prepareKinds } from './kinds/registry.ts';
import { type Planned, planTask } from './plan/plan.ts';
import type { Caller, TaskRequest } from './request.ts';

export function planRequest(request: TaskRequest, caller: Caller): Promise<Planned> {
  return planTask(request, caller, { prepareKinds, latestOf: currentRecord });
}
