// Settles several tasks as one.

import { invalid, type Warning } from '../base/errors.ts';
import { type Action, advise, type SettleAction, settling } from '../base/next.ts';
import type { AgentName } from '../base/product.ts';
import type { Caller } from '../kinds/request.ts';
import type { TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { carriersOf } from '../work/base.ts';
import type { Work } from '../work/work.ts';
import { settleAny } from './settle/group.ts';
import { dropSum, openWorks, runSum } from './sum.ts';

/** The sum that has brought all of these into the folder. */
export function sumOf(store: Store, works: Work[]): string | undefined {
  const [first = [], ...others] = works.map(({ id }) => carriersOf(store, id).map(({ by }) => by));
  const shared = first.filter((id) => others.every((carriers) => carriers.includes(id)));
  return shared.findLast(
    (id) => store.tryRead(id)?.isSum && store.tryRead(id)?.result.settled === 'applied',
  );
}

async function applyTogether(caller: Caller, works: Work[]): Promise<TaskResult> {
  const { store } = caller;
  const earlier = sumOf(store, works);
  if (earlier) return settleAny(caller, earlier, 'apply', {});
  const sum = await runSum(caller, works);
  if (sum.status !== 'completed') {
    const buildOn: Action = {
      action: 'build-on',
      agent: sum.agent as AgentName,
      taskIds: works.map(({ id }) => id),
    };
    const mend = advise`Nothing was applied. To have an agent make them work together, use ${buildOn}.`;
    return dropSum(
      store,
      sum,
      sum.failure?.kind === 'check_failed' ? mend : (store.read(sum.taskId as string).next ?? ''),
    );
  }
  const applied = await settleAny(caller, sum.taskId as string, 'apply', {});
  return {
    ...applied,
    from: sum.from,
    checks: sum.checks,
    warnings: [...(sum.warnings ?? []), ...(applied.warnings ?? [])],
  };
}

export async function settleSeveral(
  caller: Caller,
  taskIds: string[],
  action: SettleAction,
): Promise<TaskResult> {
  const works = await openWorks(caller, taskIds);
  if (action === 'apply') return applyTogether(caller, works);
  if (action === 'undo') {
    const sum = sumOf(caller.store, works);
    if (sum) return settleAny(caller, sum, 'undo', {});
    throw invalid(
      'These tasks are not in the folder as one.',
      'Undo each by its own id, the last one first.',
    );
  }
  const warnings: Warning[] = [];
  for (const taskId of taskIds)
    warnings.push(...((await settleAny(caller, taskId, 'discard', {})).warnings ?? []));
  return {
    status: 'completed',
    settled: 'discarded',
    changedFiles: [],
    warnings,
    next: advise`${settling(undefined, 'apply')} brings a task's work back.`,
  };
}
