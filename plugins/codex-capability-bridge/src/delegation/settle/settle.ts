import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { advise, inTurn, type SettleAction, settling, waitOrCancel } from '../../base/next.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import { type Store, writeState } from '../../tasks/store.ts';
import { toChangedFile } from '../../workspace/changes.ts';
import { obtainApproval } from '../plan/approval.ts';
import { Authority } from '../plan/policy.ts';
import { openTask } from '../query/tasks.ts';
import type { Caller } from '../request.ts';
import { removeIsolation } from '../run/isolated-work.ts';
import { lock } from '../run/lock.ts';
import { prepareApply } from './apply.ts';
import { giveUpApply, prepareDiscard } from './discard.ts';
import { carryOut, readJournal, type Settlement } from './journal.ts';
import { prepareUndo } from './undo.ts';
import { saveStrayFolders } from './work.ts';

const SETTLED = { apply: 'applied', discard: 'discarded', undo: 'undone' } as const;
/** Past this many files, locking their root is cheaper than locking each. */
const MAX_LOCKED_PATHS = 200;

const PREPARE = { apply: prepareApply, discard: prepareDiscard, undo: prepareUndo };

async function clearUp(store: Store, holderId: string, settlement: Settlement): Promise<void> {
  const { action, isolation, taskIds } = settlement;
  if (action === 'apply') writeState(store.taskFile(holderId, 'applied'), settlement);
  saveStrayFolders(store, settlement);
  if (isolation) await removeIsolation(store, isolation);
  for (const record of taskIds.flatMap((taskId) => store.tryRead(taskId) ?? [])) {
    // Applied files are in the user's folder now, and their worktree is gone.
    const artifacts = record.result.artifacts?.map((artifact) =>
      action === 'apply' && isolation && isInside(isolation.root, artifact.path)
        ? { ...artifact, path: join(isolation.source, relativePath(isolation.root, artifact.path)) }
        : artifact,
    );
    store.write({
      ...record,
      result: { ...record.result, settled: SETTLED[action], branch: undefined, artifacts },
    });
  }
  rmSync(store.taskFile(holderId, 'journal'));
}

function report(
  store: Store,
  record: TaskRecord,
  action: SettleAction,
  settlement?: Settlement,
): TaskResult {
  const { taskId, cwd, worktreeId, result } = record;
  const saved = store.savedFolder(worktreeId ?? taskId);
  const changedFiles = settlement?.steps.map((step) =>
    toChangedFile({ ...step, path: relativePath(cwd, join(settlement.root, step.path)) }),
  );
  const next = [
    action === 'apply' &&
      advise`The work is in the folder, uncommitted. ${settling(taskId, 'undo')} takes it back.`,
    existsSync(saved) && `What was replaced or removed is saved in ${saved}.`,
  ];
  return {
    status: 'completed',
    taskId,
    threadId: result.threadId,
    agent: result.agent,
    cwd,
    settled: SETTLED[action],
    changedFiles: changedFiles ?? [],
    artifacts: action === 'apply' ? result.artifacts : undefined,
    warnings: settlement?.warnings ?? [
      { code: 'already_settled', message: `It had been ${SETTLED[action]} already.` },
    ],
    next: inTurn(...next),
  };
}

/** Applies, discards or undoes a task's work: all of it or none. After a crash, the same call finishes it. */
export async function settle(
  caller: Caller,
  taskId: string,
  action: SettleAction,
): Promise<TaskResult> {
  const { store, host, roots } = caller;
  const { cwd, worktreeId: holderId = taskId, result } = await openTask(caller, taskId);
  if (result.status === 'running') {
    throw new BridgeError('project_busy', `Task ${taskId} is still running.`, waitOrCancel(taskId));
  }
  const authority = new Authority(caller, cwd, await roots.rootOf(cwd, "The task's folder"));
  const wanted = {
    purpose: 'settle' as const,
    taskId,
    parentIds: authority.inherited.parents.map((parent) => parent.taskId),
  };
  const claims: HeldClaim[] = [await lock(store, { ...wanted, names: [holderId] }, host.signal)];
  try {
    const record = store.read(taskId);
    const stored = readJournal(store, holderId);
    // An apply that cannot be finished can still be given up.
    const givenUp =
      stored?.action === 'apply' && !stored.isCarriedOut && action === 'discard'
        ? stored
        : undefined;
    const unfinished = givenUp ? undefined : stored;
    if (unfinished && unfinished.action !== action) {
      throw new BridgeError(
        'conflict',
        `The ${unfinished.action} of this task was cut short.`,
        advise`Finish it with ${settling(taskId, unfinished.action)}.`,
      );
    }
    if (!unfinished && record.result.settled === SETTLED[action])
      return report(store, record, action);
    const settlement =
      unfinished ??
      (await (givenUp ? giveUpApply(store, record, givenUp) : PREPARE[action](store, record)));
    if (!settlement.isCarriedOut) {
      const paths = settlement.steps.map(({ path }) => join(settlement.root, path));
      // Taking back a violation restores what the policy protects.
      const violations = new Set(
        action === 'undo' ? result.violations?.map(({ path }) => join(cwd, path)) : [],
      );
      authority.checkOwnWrites(paths.filter((path) => !violations.has(path)));
      if (paths.length > 0) {
        const what = `the ${action} of task ${taskId} to change ${paths.length} files`;
        await obtainApproval(authority.approvalFor(what), host);
      }
      claims.push(
        await lock(
          store,
          { ...wanted, paths: paths.length > MAX_LOCKED_PATHS ? [cwd] : paths },
          host.signal,
        ),
      );
      await carryOut(store, holderId, settlement, !!stored);
    }
    await clearUp(store, holderId, settlement);
    return report(store, store.read(taskId), action, settlement);
  } finally {
    for (const claim of claims) claim.release();
  }
}
