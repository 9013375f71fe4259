import { basename, join } from 'node:path';
import { BridgeError, messageOf } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { removeTree } from '../../base/removal.ts';
import { amend } from '../../tasks/amend.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { attribute } from './attribution.ts';
import { leftSandbox, loadRecoveryState } from './recovery-state.ts';

/** Where measuring failed at a task's end, does it by the baseline that was kept. */
export async function measureLate(store: Store, record: TaskRecord): Promise<void> {
  const { taskId, result } = record;
  const folder = store.taskFile(taskId, 'unmeasured');
  const recoveryState = loadRecoveryState(store, taskId, 'unmeasuredState');
  if (!recoveryState?.baseline) return;
  const repositories = recoveryState.baseline.repositories.map((repository) => ({
    ...repository,
    index: join(folder, basename(repository.index)),
  }));
  const baseline = { ...recoveryState.baseline, folder, repositories };
  const wasLetOut = leftSandbox(recoveryState, result);
  const authorship = { edited: new Set<string>(), saved: new Set<string>(), wasLetOut };
  // The folder was last written when the task ended.
  const endedAt = linkStats(folder)?.mtimeMs;
  const { warnings: _warnings, ...measurement } = await attribute(
    store,
    taskId,
    recoveryState,
    baseline,
    {
      ...authorship,
      endedAt,
    },
  ).catch((error) => {
    throw new BridgeError(
      'crashed',
      `Task ${taskId} still cannot be measured. ${messageOf(error)}`,
      'Mend that and try again. If the project was moved, try from where it is now. The copies stay.',
    );
  });
  const message =
    'Changes were measured after the task had ended, and may include later ones by others.';
  const others = result.warnings?.filter(({ code }) => code !== 'not_measured') ?? [];
  const soFar = { ...record, result: { ...result, warnings: others } };
  amend(
    store,
    soFar,
    { type: 'measured', ...measurement },
    { type: 'warning', code: 'measured_late', message },
  );
  await removeTree(folder);
}
