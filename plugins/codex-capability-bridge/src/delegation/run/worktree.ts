import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BridgeError, denied, invalid, type Warning, warningIf } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInside, realPath, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { readState, type Store, type TaskRecord, writeState } from '../../tasks/store.ts';
import {
  type Access,
  outermost,
  type WritablePath,
  writablePathsOf,
} from '../../workspace/access.ts';
import { type Baseline, takeBaseline } from '../../workspace/baseline.ts';
import {
  BRANCH_FOLDER,
  createWorktree,
  isolatableRepository,
  removeWorktree,
  type Worktree,
} from '../../workspace/worktree.ts';
import type { Authority } from '../plan/policy.ts';
import type { TaskRequest } from '../request.ts';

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
  writeState(store.worktree(work.id, 'worktree.json'), {
    ...work,
    granted: outermost([...work.granted, ...granted]),
  });
}

export function intoWorktree(isolation: Isolation | undefined, path: string): string {
  return isolation && isInside(isolation.source, path)
    ? join(isolation.root, relative(isolation.source, path))
    : path;
}

interface PlannedIsolation {
  isolation?: Isolation;
  warnings: Warning[];
  /** Moves a grant into the worktree, and closes the user's own tree. */
  confine(access: Access): Access;
}

function inPlace(message?: string): PlannedIsolation {
  return {
    warnings: message ? [{ code: 'not_isolated', message }] : [],
    confine: (access) => access,
  };
}

/** An earlier turn may have made a granted path a folder, or a link that leads out. */
function asInWorktree(root: string, granted: WritablePath): WritablePath {
  const real = realPath(granted.path);
  if (real !== granted.path) {
    const message = `In the thread's worktree, "${relativePath(root, granted.path)}" is a link, to ${real}.`;
    throw denied(message, 'Grant the path that it leads to, or other "writablePaths".');
  }
  const stats = linkStats(real);
  return stats ? { path: real, isFile: !stats.isDirectory() } : granted;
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
  if (request.fullAccess)
    throw invalid('Full access cannot be isolated.', 'Ask for "writablePaths" instead.');
  if (!open && authority.ceiling.writable.length === 0) {
    return inPlace('Nothing may be written here, not even a branch, so the task reads in place.');
  }

  const { id, source, root, branch } = open ?? {
    id: taskId,
    source: (await isolatableRepository(authority.cwd)).root,
    root: store.worktree(taskId, 'tree'),
    branch: `${BRANCH_FOLDER}/${taskId}`,
  };
  const isolation = { id, source, root, branch };
  const move = (path: string): string => intoWorktree(isolation, path);
  const confine = (access: Access): Access => {
    const writable = access.writable.map((granted) =>
      asInWorktree(root, { ...granted, path: move(granted.path) }),
    );
    const copied = access.readOnly.filter((path) => path !== store.home).map(move);
    const closed = new Set([...access.readOnly, ...copied, source, root]);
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
    if (!work?.baseline) {
      throw new BridgeError(
        'conflict',
        "The thread's worktree was settled in the meantime.",
        'Send the follow-up again.',
      );
    }
    // Finishing that settlement removes the worktree, and this turn's work would go with it.
    if (existsSync(store.journal(id))) {
      const next = `Call settle_bridge_task again for task ${id}, then send the follow-up.`;
      throw new BridgeError(
        'conflict',
        "The settling of this thread's worktree was cut short.",
        next,
      );
    }
    addToIsolatedWork(store, { ...work, taskIds: [...work.taskIds, taskId] }, access.writable);
    return { linked: work.linked, warnings: [] };
  }
  const made = await createWorktree(isolation, store.home);
  // Git lists no empty folder.
  mkdirSync(access.cwd, { recursive: true });
  const linked = made.linked.map((folder) => join(root, folder));
  const baseline = await takeBaseline(root, store.worktree(id, 'baseline'), {
    copies: 'all',
    excluded: linked,
  });
  addToIsolatedWork(
    store,
    { ...isolation, taskIds: [taskId], granted: [], linked, baseline },
    access.writable,
  );
  const message = `These ignored files are not in the worktree: ${listSome(made.missing)}.`;
  return { linked, warnings: warningIf(made.missing.length > 0, 'ignored_missing', message) };
}

export async function removeIsolation(store: Store, isolation: Isolation): Promise<void> {
  await removeWorktree(isolation);
  rmSync(store.worktree(isolation.id), { recursive: true, force: true });
}
