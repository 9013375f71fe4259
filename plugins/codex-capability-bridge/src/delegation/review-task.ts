// Turns the review of a task into the review of a ready-made change.

import { join } from 'node:path';
import { BridgeError, invalid, type Warning, warningIf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { advise } from '../base/next.ts';
import { paced } from '../base/pace.ts';
import { listSome, paragraphs } from '../base/text.ts';
import { holderOf, type TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import { NO_COPIES, sameBytes } from '../workspace/blobs.ts';
import { Repository } from '../workspace/git.ts';
import { Tree } from '../workspace/tree.ts';
import { refuseSeveralTargets } from './kinds/review/gather.ts';
import { diffToReview } from './kinds/review/given-change.ts';
import { openTask } from './query/tasks.ts';
import { shownAttempt } from './race/diff.ts';
import type { Caller, GivenChange, LeftFiles, TaskRequest } from './request.ts';
import { currentRecord } from './run/recovery.ts';
import { blobsOf, loadChanges } from './run/task-changes.ts';
import { workFrom, workOf } from './settle/kept-work.ts';
import { turnsOf } from './settle/turns.ts';
import type { Work } from './settle/work.ts';

function refuseIfRunning(records: TaskRecord[]): void {
  const taskId = records.find(({ result }) => result.status === 'running')?.taskId;
  if (!taskId) return;
  throw new BridgeError(
    'project_busy',
    `Task ${taskId} is still running, so its changes are not final.`,
    advise`Wait for it with ${{ action: 'wait', taskId }}, then ask for the review.`,
  );
}

/** A race stands for the attempt that was applied, else for its winner, else for its best. */
async function authorOf(
  store: Store,
  record: TaskRecord,
): Promise<{ author: TaskRecord; warnings: Warning[] }> {
  const { attempts = [] } = record.result;
  const [best, ...others] = attempts.map(({ taskId }) => taskId);
  if (!best) return { author: record, warnings: [] };
  const chosen = shownAttempt(record.result);
  const message = `The race has no winner, so only its best attempt, ${best}, was reviewed. The others are ${listSome(others)}.`;
  return {
    author: await currentRecord(store, chosen ?? best),
    warnings: warningIf(!chosen, 'review_partial', message),
  };
}

/** Isolated work is all that an apply would bring in. In place, it is all that the task left changed. */
async function workToReview(store: Store, record: TaskRecord): Promise<Work> {
  const { taskId, worktreeId, cwd, result } = record;
  if (worktreeId) return workOf(store, record);
  const measured = loadChanges(store, taskId);
  if (!measured) {
    throw new BridgeError(
      'not_found',
      `The changes of task ${taskId} were not measured.`,
      'Review the uncommitted work instead, or some paths.',
    );
  }
  const { root = cwd, changes } = measured;
  const reverted = result.violations?.filter((violation) => violation.reverted) ?? [];
  const gone = new Set(reverted.map(({ path }) => join(cwd, path)));
  return workFrom(
    root,
    changes.filter(({ path }) => !gone.has(join(root, path))),
  );
}

/** A follow-up such as "fix that" says little without the turns before it. */
function describe(store: Store, record: TaskRecord): string {
  const last = turnsOf(store, record).at(-1) ?? record;
  const turns = tasksOfThread(store, record).filter(({ createdAt }) => createdAt <= last.createdAt);
  const texts = turns.map(({ taskId, title }) => {
    return `Task ${taskId} was:\n${store.readTaskText(taskId) ?? title}`;
  });
  return paragraphs(texts);
}

async function isOnDisk(store: Store, record: TaskRecord, work: Work): Promise<boolean> {
  const tree = new Tree(work.root);
  const blobs = blobsOf(store, holderOf(record));
  for await (const { path, after } of paced(work.changes))
    if (!sameBytes(blobs.capture(tree, path, NO_COPIES), after)) return false;
  return true;
}

/** Undefined where the user's folder holds the work as the task left it. */
async function filesLeft(
  { store, roots }: Caller,
  record: TaskRecord,
  work: Work,
): Promise<LeftFiles | undefined> {
  const { worktreeId, cwd } = record;
  const worktree = worktreeId && store.worktreeFile(worktreeId, 'tree');
  const hasWorktree = worktree && isFolder(worktree);
  if (!hasWorktree && (await isOnDisk(store, record, work))) return undefined;
  const source = (await Repository.open(cwd))?.root ?? (await roots.workingFolder(cwd)).projectRoot;
  return {
    source,
    copyOf: hasWorktree ? worktree : source,
    blobsFolder: store.taskFile(holderOf(record), 'blobs'),
    files: work.changes.map(({ path, after }) => ({ path: join(work.root, path), state: after })),
  };
}

async function changeOf(caller: Caller, record: TaskRecord): Promise<GivenChange> {
  const { store } = caller;
  const { taskId } = record;
  const work = await workToReview(store, record);
  const blobs = blobsOf(store, holderOf(record));

  return {
    subject: `the changes of task ${taskId}`,
    description: describe(store, record),
    root: work.root,
    diff: await diffToReview(work.changes, blobs, store.taskFolder(taskId)),
    paths: work.changes.map(({ path }) => path),
    left: await filesLeft(caller, record, work),
  };
}

/** Any other request comes back as it is. */
export async function withReviewedTask(request: TaskRequest, caller: Caller): Promise<TaskRequest> {
  const { review } = request;
  if (review?.taskId === undefined) return request;
  refuseSeveralTargets(review);
  const { store, roots } = caller;
  // The review shows nothing of how that task ended, so its notice stays as it is.
  const host = { ...caller.host, concerns: undefined };
  const named = await openTask({ ...caller, host }, review.taskId);
  const { cwd } = named;
  if (request.cwd !== undefined && (await roots.workingFolder(request.cwd)).cwd !== cwd)
    throw invalid(`A task is reviewed in its own folder, ${cwd}.`, 'Leave "cwd" out.');
  const { author, warnings } = await authorOf(store, named);
  refuseIfRunning([named, ...turnsOf(store, author)]);
  return {
    ...request,
    cwd,
    review: { paths: review.paths, change: await changeOf(caller, author) },
    warnings: [...(request.warnings ?? []), ...warnings],
  };
}
