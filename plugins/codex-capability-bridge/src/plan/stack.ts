// The tasks whose work a new worktree starts with.

import { writablePathsOf } from '../access/access.ts';
import { denied, invalid } from '../base/errors.ts';
import { advise, option } from '../base/next.ts';
import { isInside, relativePath } from '../base/paths.ts';
import { repositoryAround } from '../git/repository.ts';
import type { Caller, TaskRequest } from '../kinds/request.ts';
import { isGroup, shownMember } from '../tasks/group.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { Work } from '../work/work.ts';
import type { Isolation } from '../work/worktree-state.ts';
import type { Authority } from './policy.ts';

export interface PlannedStack {
  /** For a race that has ended, the attempt that it shows now. */
  from: string[];
  /** Those that were still running. If one fails, this task does not start. */
  awaited: string[];
  /** What the policy would let a conflict add to the grant, by paths from the top. */
  mayJoin: string[];
  /** The user's uncommitted files stay out. */
  isOnHead?: boolean;
}

/** A thread whose worktree was cleared, as it held nothing, stands on the same work again. */
export function basesOf(request: TaskRequest, earlier?: TaskRecord): string[] | undefined {
  const isCleared =
    earlier?.thread.staysIsolated &&
    (!earlier.worktreeId || earlier.result.settled === 'discarded');
  const from = request.from ?? (isCleared ? earlier.thread.from : undefined);
  if (!from?.length) return undefined;
  if (request.isolate === false)
    throw invalid(
      'Work that stands on other work is always isolated.',
      advise`Leave ${option('isolate')} out.`,
    );
  return [...new Set(from)];
}

export async function planStack(
  from: string[],
  { taskId, isolation, authority }: { taskId: string; isolation?: Isolation; authority: Authority },
  { store, roots }: Caller,
  latestOf: (store: Store, taskId: string) => Promise<TaskRecord>,
): Promise<PlannedStack> {
  if (!isolation)
    throw denied(
      '"from" needs a worktree, and nothing may be written here.',
      'Apply that work first, and leave "from" out.',
    );
  if (isolation.id !== taskId)
    throw invalid(
      'This thread has its worktree already, so "from" cannot change what it stands on.',
      "Start a new task, and name this thread's task in it too.",
    );
  const awaited: string[] = [];
  const named: string[] = [];
  for (const id of from) {
    const record = await latestOf(store, id);
    await roots.rootOf(record.cwd, "The task's folder");
    if (repositoryAround(record.cwd) !== isolation.source)
      throw invalid(
        `Task ${id} worked in another repository, ${record.cwd}.`,
        'Name only tasks of this one.',
      );
    named.push(shownMember(record.result) ?? id);
    const turns = isGroup(record.result) ? [record] : [record, ...new Work(store, record).turns];
    awaited.push(
      ...turns.filter(({ result }) => result.status === 'running').map((turn) => turn.taskId),
    );
  }
  const mayJoin = writablePathsOf(authority.ceiling).flatMap((path) => {
    if (isInside(path, isolation.source)) return '.';
    return isInside(isolation.source, path) ? relativePath(isolation.source, path) : [];
  });
  return { from: named, awaited: [...new Set(awaited)], mayJoin };
}
