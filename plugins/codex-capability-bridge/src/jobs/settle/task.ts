import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError, invalid, stillRunning } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { advise, inTurn, type SettleAction, settling } from '../../base/next.ts';
import { isInside, relativePath, withPathMoved } from '../../base/paths.ts';
import { removeFile } from '../../base/removal.ts';
import { listSome } from '../../base/text.ts';
import { stepsMade } from '../../checkout/transaction.ts';
import type { Caller } from '../../kinds/request.ts';
import { changedFilesOf, type Patch, pathsOf, rebase } from '../../patch/patch.ts';
import { obtainApproval } from '../../plan/approval.ts';
import { Authority } from '../../plan/policy.ts';
import { amend } from '../../tasks/amend.ts';
import type { HeldClaim } from '../../tasks/claims.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { removeHalfWritten } from '../../tasks/remove.ts';
import type { Artifact, TaskResult } from '../../tasks/result.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import { prepareApply } from '../../work/apply.ts';
import { type Closing, closeWorktree, mendFromJournal } from '../../work/close.ts';
import { prepareDiscard } from '../../work/discard.ts';
import {
  carryOut,
  type Extent,
  readJournal,
  type Settlement,
  type SettleRequest,
} from '../../work/journal.ts';
import { shownPaths } from '../../work/selection.ts';
import { prepareUndo } from '../../work/undo.ts';
import { refuseIfChanged } from '../../work/version.ts';
import { Work } from '../../work/work.ts';
import { currentRecord } from '../current-record.ts';
import { openTask } from '../query/tasks.ts';
import { lock } from '../run/lock.ts';
import { measureLate } from '../run/measure-late.ts';
import { noteCarrying, refuseIfCarried, settleCarried } from './carried.ts';
import { installAdvice } from './install-advice.ts';

const SETTLED = { apply: 'applied', discard: 'discarded', undo: 'undone' } as const;
/** Past this many files, locking their root is cheaper than locking each. */
const MAX_LOCKED_PATHS = 200;

const PREPARE = { apply: prepareApply, discard: prepareDiscard, undo: prepareUndo };

export function checkExtent(action: SettleAction, { paths, wholeThread }: Extent): void {
  if (paths && action === 'discard')
    throw invalid('A discard takes no paths.', 'Apply the files to keep, then discard the rest.');
  if (wholeThread && action !== 'undo') {
    const next = 'Leave it out: apply and discard cover every turn in the worktree.';
    throw invalid('Only an undo can be of the whole thread.', next);
  }
}

/** The tasks that the call may touch. None of them may be running. */
async function tasksInvolved(
  caller: Caller,
  record: TaskRecord,
  { wholeThread }: Extent,
): Promise<TaskRecord[]> {
  const involved = wholeThread ? tasksOfThread(caller.store, record) : [record];
  for (const { taskId } of involved) {
    const { result } = await currentRecord(caller.store, taskId);
    if (result.status === 'running') throw stillRunning(taskId);
    removeHalfWritten(caller.store, taskId);
  }
  return involved;
}

/** The steps that an earlier run of `action` made before it crashed. */
async function resume(
  { work, record, unfinished }: SettleRequest,
  action: SettleAction,
): Promise<Patch> {
  if (!unfinished) return [];
  const { root, steps, isCarriedOut } = unfinished;
  if (unfinished.action === action) return stepsMade(root, steps, work.blobs);
  // What cannot be finished can still be given up.
  if (unfinished.action === 'undo' && action === 'apply') return [];
  if (unfinished.action === 'apply' && !isCarriedOut && action === 'discard') return [];
  throw new BridgeError(
    'conflict',
    `The ${unfinished.action} of this task was cut short.`,
    advise`Finish it with ${settling(record.taskId, unfinished.action)}.`,
  );
}

async function clearUp({ store, work }: SettleRequest, settlement: Settlement): Promise<Closing> {
  const { action, root, closes, settles, isPartial } = settlement;
  const worktree = store.worktreeRoot(work.id);
  const closing = closes
    ? await closeWorktree(work, closes.applied)
    : { leftOut: [], warnings: [] };
  // Applied files are in the user's folder now, and their worktree is gone.
  const moved = (artifact: Artifact): Artifact =>
    action === 'apply' && isInside(worktree, artifact.path)
      ? { ...artifact, path: join(root, relativePath(worktree, artifact.path)) }
      : artifact;
  for (const turn of settles.flatMap(({ taskId }) => store.tryRead(taskId) ?? [])) {
    const artifacts = turn.result.artifacts?.map(moved);
    const answer = closes && store.readAnswer(turn.taskId);
    if (answer) store.writeAnswer(turn.taskId, withPathMoved(answer, worktree, root));
    amend(store, turn, { type: 'settled', settled: SETTLED[action], artifacts });
  }
  // The state of the other turns stays, but the list must show that a part has moved.
  for (const { taskId } of isPartial ? work.turns : []) {
    const turn = store.read(taskId);
    const partlyApplied = work.standing.length > 0;
    amend(store, turn, { type: 'settled', settled: turn.result.settled, partlyApplied });
  }
  removeFile(store.taskFile(work.id, 'journal'));
  return closing;
}

function report(request: SettleRequest, settlement: Settlement): TaskResult {
  const { store, record } = request;
  const { taskId, cwd, result } = store.read(record.taskId);
  const { action, root, steps, isPartial, hasGaps, leftOut = [], warnings } = settlement;
  const saved = store.savedFolder(holderOf(record));
  const byPath = new Map(rebase(steps, root, cwd).map((step) => [step.path, step]));
  const where = isPartial || hasGaps ? 'But for what is named here, the' : 'The';
  const wayBack =
    action === 'apply'
      ? advise`${where} work is in the folder. ${settling(taskId, 'undo')} takes it back.`
      : advise`${settling(taskId, 'apply')} brings the work back.`;
  return {
    status: 'completed',
    taskId,
    threadId: result.threadId,
    agent: result.agent,
    cwd,
    branch: result.branch,
    settled: isPartial ? undefined : SETTLED[action],
    changedFiles: changedFilesOf([...byPath.values()]),
    concurrentChanges:
      leftOut.length > 0 ? shownPaths(request, root, [...new Set(leftOut)]) : undefined,
    artifacts: action === 'apply' ? result.artifacts : undefined,
    warnings,
    next: inTurn(
      action === 'apply' && installAdvice(request.work, steps),
      settlement.next ?? wayBack,
      leftOut.length > 0 &&
        `The ${action} left out ${listSome(shownPaths(request, root, leftOut))}, as someone else has changed them.`,
      existsSync(saved) && `What was replaced, removed or left out is saved in ${saved}.`,
    ),
  };
}

/** Whether all was as asked before the call, on the disk and on record. */
function isRepeat({ store, record, unfinished }: SettleRequest, settlement: Settlement): boolean {
  const { action, steps, settles, closes, isPartial } = settlement;
  const isOnRecord = [record, ...settles].every(({ result }) => result.settled === SETTLED[action]);
  const hasJournal = !!unfinished || store.has(holderOf(record), 'journal');
  return isOnRecord && steps.length === 0 && !closes && !hasJournal && !isPartial;
}

/** Applies, discards or undoes a task's work: all that is asked or none. After a crash, the same call finishes it. */
export async function settle(
  caller: Caller,
  taskId: string,
  action: SettleAction,
  extent: Extent = {},
): Promise<TaskResult> {
  const { store, host, roots } = caller;
  checkExtent(action, extent);
  const opened = await openTask(caller, taskId);
  const { cwd } = opened;
  const involved = await tasksInvolved(caller, opened, extent);
  const projectRoot = await roots.rootOf(cwd, "The task's folder");
  if (action !== 'discard' && !isFolder(projectRoot)) {
    const next = 'If it was moved, try again from where it is now.';
    throw new BridgeError('not_found', `The project ${projectRoot} is gone.`, next);
  }
  const authority = new Authority(caller, cwd, projectRoot);
  const wanted = {
    purpose: 'settle' as const,
    taskId,
    parentIds: authority.inherited.parents.map((parent) => parent.taskId),
  };
  const names = involved.map(holderOf);
  const claims: HeldClaim[] = [await lock(store, { ...wanted, names }, host.signal)];
  try {
    for (const each of involved) await measureLate(store, store.read(each.taskId));
    const record = store.read(taskId);
    const work = new Work(store, record);
    const unfinished = readJournal(store, holderOf(record));
    const request = { ...extent, store, record, work, unfinished };
    if (!unfinished) await refuseIfChanged(work, host.shown);
    if (action === 'undo') refuseIfCarried(work);
    const made = await resume(request, action);
    const adopted = unfinished ? mendFromJournal(work, unfinished) : [];
    const settlement = await PREPARE[action](request);
    if (isRepeat(request, settlement)) {
      const message = `It had been ${SETTLED[action]} already.`;
      const gaps = settlement.warnings.filter(({ code }) => code === 'not_applied');
      return report(request, {
        ...settlement,
        warnings: [{ code: 'already_settled', message }, ...gaps],
      });
    }
    const paths = settlement.steps.map(({ path }) => join(settlement.root, path));
    // Taking back a violation restores what the policy protects.
    const violations =
      action === 'undo' ? involved.flatMap(({ result }) => result.violations ?? []) : [];
    const restored = new Set(violations.map(({ path }) => join(cwd, path)));
    authority.checkOwnWrites(paths.filter((path) => !restored.has(path)));
    if (paths.length > 0) {
      const what = `the ${action} of task ${taskId} to change ${paths.length} files`;
      await obtainApproval(authority.approvalFor(what), host);
    }
    const folders = [...pathsOf(settlement.folders ?? []), ...(settlement.removedFolders ?? [])];
    const touched = [...paths, ...folders.map((folder) => join(settlement.root, folder))];
    const locked = touched.length > MAX_LOCKED_PATHS ? [cwd] : touched;
    claims.push(await lock(store, { ...wanted, paths: locked }, host.signal));
    if (action === 'apply') noteCarrying(work);
    await carryOut(request, settlement, made);
    const closing = await clearUp(request, settlement);
    if (!settlement.isPartial) await settleCarried(work, action, host.signal);
    return report(request, {
      ...settlement,
      steps: [...made, ...settlement.steps],
      leftOut: [...(settlement.leftOut ?? []), ...closing.leftOut],
      warnings: [...settlement.warnings, ...adopted, ...closing.warnings],
    });
  } finally {
    for (const claim of claims) claim.release();
  }
}
