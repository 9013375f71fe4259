// Turns the review of a task into the review of a ready-made change.

import { BridgeError, invalid, type Warning, warningIf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { advise } from '../base/next.ts';
import { paced } from '../base/pace.ts';
import { listSome, paragraphs } from '../base/text.ts';
import { Tree } from '../base/tree.ts';
import { Repository } from '../git/repository.ts';
import { refuseSeveralTargets } from '../judges/review/gather.ts';
import type { Caller, GivenChange, TaskRequest } from '../kinds/request.ts';
import { NO_COPIES } from '../patch/blobs.ts';
import { type Patch, sameBytes } from '../patch/patch.ts';
import { membersOf, shownMember } from '../tasks/group.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import { Work } from '../work/work.ts';
import { currentRecord } from './current-record.ts';
import { openTask } from './query/tasks.ts';

function refuseIfRunning(records: TaskRecord[]): void {
  const taskId = records.find(({ result }) => result.status === 'running')?.taskId;
  if (!taskId) return;
  throw new BridgeError(
    'project_busy',
    `Task ${taskId} is still running, so its changes are not final.`,
    advise`Wait for it with ${{ action: 'wait', taskId }}, then ask for the review.`,
  );
}

/** A group stands for the attempt that was applied, else for its winner, else for its best. */
async function authorOf(
  store: Store,
  record: TaskRecord,
): Promise<{ author: TaskRecord; warnings: Warning[] }> {
  const [best, ...others] = membersOf(record.result).map(({ taskId }) => taskId);
  if (!best) return { author: record, warnings: [] };
  const chosen = shownMember(record.result);
  const message = `The race has no winner, so only its best attempt, ${best}, was reviewed. The others are ${listSome(others)}.`;
  return {
    author: await currentRecord(store, chosen ?? best),
    warnings: warningIf(!chosen, 'review_partial', message),
  };
}

/** A follow-up such as "fix that" says little without the turns before it. */
function describe({ store, record, turns }: Work): string {
  const last = turns.at(-1) ?? record;
  const thread = tasksOfThread(store, record);
  const soFar = thread.slice(0, thread.findIndex(({ taskId }) => taskId === last.taskId) + 1);
  return paragraphs(
    soFar.map(({ taskId, title }) => `Task ${taskId} was:\n${store.readTaskText(taskId) ?? title}`),
  );
}

async function isOnDisk({ root, blobs }: Work, patch: Patch): Promise<boolean> {
  const tree = new Tree(root);
  for await (const { path, after } of paced(patch))
    if (!sameBytes(blobs.capture(tree, path, NO_COPIES), after)) return false;
  return true;
}

/** Undefined where the user's folder holds the work as the task left it. */
async function whereElse(
  { roots }: Caller,
  work: Work,
  patch: Patch,
): Promise<GivenChange['elsewhere']> {
  const { cwd } = work.record;
  const worktree = work.isolation.root;
  const hasTree = work.isIsolated && isFolder(worktree);
  if (!hasTree && (await isOnDisk(work, patch))) return undefined;
  const source = (await Repository.open(cwd))?.root ?? (await roots.workingFolder(cwd)).projectRoot;
  return { source, base: hasTree ? worktree : source };
}

async function changeOf(caller: Caller, work: Work): Promise<GivenChange> {
  const { taskId } = work.record;
  if (!work.isIsolated && !work.measuredTurn()) {
    throw new BridgeError(
      'not_found',
      `The changes of task ${taskId} were not measured.`,
      'Review the uncommitted work instead, or some paths.',
    );
  }
  const { changes: patch } = await work.content();
  return {
    subject: `the changes of task ${taskId}`,
    description: describe(work),
    root: work.root,
    patch,
    blobs: work.blobs,
    elsewhere: await whereElse(caller, work, patch),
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
  const work = new Work(store, author);
  refuseIfRunning([named, ...work.turns]);
  return {
    ...request,
    cwd,
    review: { paths: review.paths, change: await changeOf(caller, work) },
    warnings: [...(request.warnings ?? []), ...warnings],
  };
}
