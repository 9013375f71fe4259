// What can still be put back, where a measurement failed or stored state is damaged.

import { basename, join } from 'node:path';
import { BridgeError, messageOf, type Warning } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { inTurn, type SettleAction } from '../../base/next.ts';
import { removeTree } from '../../base/removal.ts';
import { listSome } from '../../base/text.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { Change } from '../../workspace/changes.ts';
import { attribute } from '../run/attribution.ts';
import { leftSandbox, loadEvidence } from '../run/evidence.ts';
import { withoutThose } from './conflicts.ts';
import type { SettleRequest } from './journal.ts';
import { keptWork } from './kept-work.ts';
import { type Ledger, readLedger, wholeLedger } from './ledger.ts';
import { shownPaths } from './selection.ts';

/** Measures a task by the baseline that was kept when that failed at its end. */
async function measureLate(store: Store, record: TaskRecord): Promise<void> {
  const { taskId, result } = record;
  const folder = store.taskFile(taskId, 'unmeasured');
  const evidence = loadEvidence(store, taskId, 'unmeasuredEvidence');
  if (!evidence?.baseline) return;
  const repositories = evidence.baseline.repositories.map((repository) => ({
    ...repository,
    index: join(folder, basename(repository.index)),
  }));
  const baseline = { ...evidence.baseline, folder, repositories };
  const wasLetOut = leftSandbox(evidence, result);
  const authorship = { edited: new Set<string>(), saved: new Set<string>(), wasLetOut };
  // The folder was last written when the task ended.
  const endedAt = linkStats(folder)?.mtimeMs;
  const { changedFiles, concurrentChanges } = await attribute(store, taskId, evidence, baseline, {
    ...authorship,
    endedAt,
  }).catch((error) => {
    throw new BridgeError(
      'crashed',
      `Task ${taskId} still cannot be measured. ${messageOf(error)}`,
      'Mend that and try again. If the project was moved, try from where it is now. The copies stay.',
    );
  });
  const message =
    'Changes were measured after the task had ended, and may include later ones by others.';
  const others = result.warnings?.filter(({ code }) => code !== 'not_measured') ?? [];
  const warnings: Warning[] = [...others, { code: 'measured_late', message }];
  store.write({ ...record, result: { ...result, changedFiles, concurrentChanges, warnings } });
  await removeTree(folder);
}

/** The ledger, made anew from other records where it is missing or damaged. */
export async function ledgerOf(store: Store, record: TaskRecord): Promise<Ledger | undefined> {
  const { taskId, worktreeId, result } = record;
  if (store.has(taskId, 'unmeasured')) await measureLate(store, record);
  const ledger = readLedger(store, record);
  if (ledger || !worktreeId) return ledger;
  if (result.settled !== 'applied' && !store.has(holderOf(record), 'applied')) return undefined;
  const { root, changes: steps } = await keptWork(store, record);
  return wholeLedger(record, { root, steps, newFolders: [] });
}

/** A settlement is all or nothing, so one damaged copy stops it. */
export function refuseDamaged(
  request: SettleRequest,
  action: SettleAction,
  root: string,
  steps: Change[],
  damaged: Change[],
): void {
  if (damaged.length === 0) return;
  const paths = damaged.map(({ path }) => path);
  const free = steps.map(({ path }) => path).filter((path) => !paths.includes(path));
  throw new BridgeError(
    'crashed',
    `The stored copies of these files are damaged: ${listSome(shownPaths(request, root, paths))}.`,
    inTurn(
      'Nothing was changed. Restore them with git or from a backup.',
      withoutThose(request, action, { root, free }),
    ),
  );
}
