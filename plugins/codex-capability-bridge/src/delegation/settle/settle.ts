import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import type { TaskResult } from '../../tasks/result.ts';
import { readState, type Store, type TaskRecord, writeState } from '../../tasks/store.ts';
import { toChangedFile } from '../../workspace/changes.ts';
import { findClashes, removeEmptyFolders, runSteps } from '../../workspace/transaction.ts';
import { Authority } from '../plan/policy.ts';
import { openTask } from '../query/tasks.ts';
import type { Caller } from '../request.ts';
import { blobsOf } from '../run/attribution.ts';
import { lock, WAIT_OR_CANCEL } from '../run/lock.ts';
import { removeIsolation } from '../run/worktree.ts';
import {
  type Action,
  conflict,
  giveUpApply,
  prepareSettlement,
  type Settlement,
  saveStrayFolders,
} from './prepare.ts';

const SETTLED = { apply: 'applied', discard: 'discarded', undo: 'undone' } as const;
/** Past this many files, locking their root is cheaper than locking each. */
const MAX_LOCKED_PATHS = 200;

function carryOut(
  store: Store,
  holderId: string,
  settlement: Settlement,
  isResumed: boolean,
): void {
  const { action, root, steps } = settlement;
  const [journal, blobs] = [store.journal(holderId), blobsOf(store, holderId)];
  const clashes = findClashes(root, steps, blobs);
  if (clashes.length > 0 && isResumed) {
    throw new BridgeError(
      'conflict',
      `The ${action} was cut short and is half made. These files have been edited since: ${listSome(clashes, 50)}.`,
      `Set those edits aside and ${action} again.${action === 'apply' ? ' Or "discard" takes the made half back.' : ''}`,
    );
  }
  if (clashes.length > 0) throw conflict(action, clashes);
  writeState(journal, settlement);
  try {
    runSteps(root, steps, blobs, store.saved(holderId, action));
  } catch (error) {
    // The steps of this run were taken back, but those of a run that crashed are still there.
    removeEmptyFolders(root, settlement.newFolders);
    if (!isResumed) rmSync(journal);
    throw error;
  }
  removeEmptyFolders(root, settlement.oldFolders);
  writeState(journal, { ...settlement, isCarriedOut: true });
}

async function clearUp(store: Store, holderId: string, settlement: Settlement): Promise<void> {
  const { action, isolation, taskIds } = settlement;
  if (action === 'apply') writeState(store.folder(holderId, 'applied.json'), settlement);
  saveStrayFolders(store, settlement);
  if (isolation) await removeIsolation(store, isolation);
  for (const record of taskIds.flatMap((taskId) => store.tryRead(taskId) ?? [])) {
    const next =
      record.result.status === 'completed'
        ? undefined
        : record.result.next?.replace(/ ?The work is isolated in .*/s, '');
    // Applied files are in the user's folder now, and their worktree is gone.
    const artifacts = record.result.artifacts?.map((artifact) =>
      action === 'apply' && isolation && isInside(isolation.root, artifact.path)
        ? { ...artifact, path: join(isolation.source, relativePath(isolation.root, artifact.path)) }
        : artifact,
    );
    store.write({
      ...record,
      result: { ...record.result, settled: SETTLED[action], branch: undefined, artifacts, next },
    });
  }
  rmSync(store.journal(holderId));
}

function report(
  store: Store,
  record: TaskRecord,
  action: Action,
  settlement?: Settlement,
): TaskResult {
  const { taskId, cwd, worktreeId, result } = record;
  const saved = store.saved(worktreeId ?? taskId);
  const changedFiles = settlement?.steps.map((step) =>
    toChangedFile({ ...step, path: relativePath(cwd, join(settlement.root, step.path)) }),
  );
  const next = [
    action === 'apply' && 'The work is in the folder, uncommitted. "undo" takes it back.',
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
    next: next.filter(Boolean).join(' '),
  };
}

/** Applies, discards or undoes a task's work: all of it or none. After a crash, the same call finishes it. */
export async function settle(caller: Caller, taskId: string, action: Action): Promise<TaskResult> {
  const { store, host, roots } = caller;
  const { cwd, worktreeId: holderId = taskId, result } = await openTask(caller, taskId);
  if (result.status === 'running') {
    throw new BridgeError('project_busy', `Task ${taskId} is still running.`, WAIT_OR_CANCEL);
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
    const stored = readState<Settlement>(store.journal(holderId));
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
        `Call settle_bridge_task with "${unfinished.action}" to finish it.`,
      );
    }
    if (!unfinished && record.result.settled === SETTLED[action])
      return report(store, record, action);
    const settlement =
      unfinished ??
      (await (givenUp
        ? giveUpApply(store, record, givenUp)
        : prepareSettlement(store, record, action)));
    if (!settlement.isCarriedOut) {
      const paths = settlement.steps.map(({ path }) => join(settlement.root, path));
      // Taking back a violation restores what the policy protects.
      const violations = new Set(
        action === 'undo' ? result.violations?.map(({ path }) => join(cwd, path)) : [],
      );
      authority.checkOwnWrites(paths.filter((path) => !violations.has(path)));
      if (paths.length > 0)
        await authority.confirm(`the ${action} of task ${taskId} to change ${paths.length} files`);
      claims.push(
        await lock(
          store,
          { ...wanted, paths: paths.length > MAX_LOCKED_PATHS ? [cwd] : paths },
          host.signal,
        ),
      );
      carryOut(store, holderId, settlement, !!stored);
    }
    await clearUp(store, holderId, settlement);
    return report(store, store.read(taskId), action, settlement);
  } finally {
    for (const claim of claims) claim.release();
  }
}
