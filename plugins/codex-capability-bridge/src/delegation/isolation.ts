import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BridgeError, type Warning } from '../base/errors.ts';
import { isInside } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { readState, type Store, type TaskRecord, writeState } from '../tasks/store.ts';
import { type Access, outermost, type WritablePath, writablePathsOf } from '../workspace/access.ts';
import { type Baseline, takeBaseline } from '../workspace/baseline.ts';
import { createWorktree, isolatableRepository, removeWorktree, type Worktree } from '../workspace/worktree.ts';
import { invalid } from './plan-inputs.ts';
import type { Authority } from './policy.ts';
import type { TaskRequest } from './request.ts';

/** A worktree has the id of the task that made it. */
export interface Isolation extends Worktree {
  id: string;
}

/** What is stored beside a worktree until it is settled. */
export interface IsolatedWork extends Isolation {
  taskIds: string[];
  /** All that its tasks were granted. Nothing else is applied. */
  granted: WritablePath[];
  /** The dependency folders, which no task may change. */
  linked: string[];
  /** Absent while the worktree is only half made. */
  baseline?: Baseline;
}

export function readIsolatedWork(store: Store, id: string): IsolatedWork | undefined {
  return readState(store.worktree(id, 'worktree.json'));
}

export function addToIsolatedWork(store: Store, work: IsolatedWork, granted: WritablePath[]): void {
  writeState(store.worktree(work.id, 'worktree.json'), { ...work, granted: outermost([...work.granted, ...granted]) });
}

export function intoWorktree(isolation: Isolation | undefined, path: string): string {
  return isolation && isInside(isolation.source, path) ? join(isolation.root, relative(isolation.source, path)) : path;
}

interface PlannedIsolation {
  isolation?: Isolation;
  warnings: Warning[];
  /** Moves a grant into the worktree, and closes the user's own tree. */
  confine(access: Access): Access;
}

function inPlace(message?: string): PlannedIsolation {
  return { warnings: message ? [{ code: 'not_isolated', message }] : [], confine: (access) => access };
}

export async function planIsolation(
  request: TaskRequest,
  earlier: TaskRecord | undefined,
  taskId: string,
  authority: Authority,
  store: Store,
): Promise<PlannedIsolation> {
  const open = earlier?.worktreeId ? readIsolatedWork(store, earlier.worktreeId) : undefined;
  if (open && request.isolate === false) {
    throw invalid(
      "This thread's work is in a worktree.",
      `Apply or discard task ${open.id} with settle_bridge_task first, or leave "isolate" out.`,
    );
  }
  if (!open && !request.isolate) {
    const wasIsolated = earlier?.worktreeId && request.isolate === undefined;
    return inPlace(
      wasIsolated
        ? 'The thread\'s worktree was settled, so this turn works in place. "isolate" makes a new one.'
        : undefined,
    );
  }
  if (request.fullAccess) throw invalid('Full access cannot be isolated.', 'Ask for "writablePaths" instead.');
  if (!open && authority.ceiling.writable.length === 0)
    return inPlace('Nothing may be written here, not even a branch, so the task reads in place.');

  const { id, source, root, branch } = open ?? {
    id: taskId,
    source: (await isolatableRepository(authority.cwd)).root,
    root: store.worktree(taskId, 'tree'),
    branch: `codex-bridge/${taskId}`,
  };
  const isolation = { id, source, root, branch };
  const move = (path: string): string => intoWorktree(isolation, path);
  const confine = (access: Access): Access => {
    const writable = access.writable.map((granted) => ({ ...granted, path: move(granted.path) }));
    const closed = new Set([...access.readOnly, ...access.readOnly.map(move), source]);
    return {
      ...access,
      cwd: move(access.cwd),
      writable,
      readOnly: [...closed].filter((path) => !writablePathsOf({ writable }).includes(path)),
    };
  };
  return { isolation, warnings: [], confine };
}

/** Makes the worktree, or joins the thread's. Gives the dependency folders, which the task must not write. */
export async function enterWorktree(
  store: Store,
  isolation: Isolation,
  taskId: string,
  access: Access,
): Promise<{ linked: string[]; warnings: Warning[] }> {
  const { id, root } = isolation;
  if (id !== taskId) {
    const work = readIsolatedWork(store, id);
    if (!work?.baseline)
      throw new BridgeError(
        'conflict',
        "The thread's worktree was settled in the meantime.",
        'Send the follow-up again.',
      );
    addToIsolatedWork(store, { ...work, taskIds: [...work.taskIds, taskId] }, access.writable);
    return { linked: work.linked, warnings: [] };
  }
  const made = await createWorktree(isolation, store.home);
  const linked = made.linked.map((folder) => join(root, folder));
  const baseline = await takeBaseline(root, store.worktree(id, 'baseline'), { copies: 'all', excluded: linked });
  addToIsolatedWork(store, { ...isolation, taskIds: [taskId], granted: [], linked, baseline }, access.writable);
  const message = `These ignored files are not in the worktree: ${listSome(made.missing)}.`;
  return { linked, warnings: made.missing.length > 0 ? [{ code: 'ignored_missing', message }] : [] };
}

export async function removeIsolation(store: Store, isolation: Isolation): Promise<void> {
  await removeWorktree(isolation);
  rmSync(store.worktree(isolation.id), { recursive: true, force: true });
}
