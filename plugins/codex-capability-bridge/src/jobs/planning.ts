// Planning, with every kind of task that the bridge knows.

import type { Caller, TaskRequest } from '../kinds/request.ts';
import { type Planned, planTask } from '../plan/plan.ts';
import { currentRecord } from './current-record.ts';
import { prepareKinds } from './run/kinds.ts';

export function planRequest(request: TaskRequest, caller: Caller): Promise<Planned> {
  return planTask(request, caller, { prepareKinds, latestOf: currentRecord });
}
