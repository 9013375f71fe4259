import {
  type Access,
  denialsInCopy,
  type WritablePath,
  writablePathsOf,
} from '../access/access.ts';
import { denied, invalid, type Warning } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { advise, option, settling } from '../base/next.ts';
import {
  composed,
  isInside,
  isInsideAny,
  realPath,
  relativePath,
  relocated,
  withPathMoved,
} from '../base/paths.ts';
import { surroundingsOfCopy } from '../checkout/frame.ts';
import { isolatableRepository } from '../checkout/worktree.ts';
import type { RepositoryLookup } from '../git/repository-lookup.ts';
import type { TaskRequest } from '../kinds/request.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import {
  type IsolatedWork,
  type Isolation,
  isolationAt,
  readIsolatedWork,
} from '../work/worktree-state.ts';
import type { Authority } from './policy.ts';
import type { Plan } from './shape.ts';

/** A folder at `root` that stands for the user's `source`. */
type Copy = Pick<Isolation, 'source' | 'root'>;

export function intoWorktree(isolation: Copy | undefined, path: string): string {
  return isolation ? relocated(path, isolation.source, isolation.root) : path;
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
  if (composed(real) !== composed(granted.path)) {
    const message = `In the thread's worktree, "${relativePath(root, granted.path)}" is a link, to ${real}.`;
    throw denied(message, 'Grant the path that it leads to, or other "writablePaths".');
  }
  const stats = linkStats(real);
  return stats ? { path: real, isFile: !stats.isDirectory() } : granted;
}

/** `existing` is the worktree that a follow-up joins. */
function confined(copy: Copy, access: Access, store: Store, existing?: IsolatedWork): Access {
  const { source, root } = copy;
  const isInCopy = (path: string): boolean =>
    !!existing &&
    isInside(source, path) &&
    !isInsideAny(existing.withheld ?? [], relativePath(source, path));
  const move = (path: string): string => intoWorktree(copy, path);
  const writable = access.writable.map((granted) =>
    asInWorktree(root, { ...granted, path: move(granted.path) }),
  );
  const copied = access.readOnly.filter((path) => path !== store.home).map(move);
  const closed = new Set([
    ...access.readOnly,
    ...copied,
    source,
    root,
    ...surroundingsOfCopy(copy),
  ]);
  return {
    ...access,
    cwd: move(access.cwd),
    reach: access.reach && move(access.reach),
    ...denialsInCopy(access, move, isInCopy),
    scratch: access.scratch && { ...access.scratch, paths: access.scratch.paths.map(move) },
    writable,
    readOnly: [...closed].filter((path) => !writablePathsOf({ writable }).includes(path)),
  };
}

/** Moves a task that only reads into a throwaway copy. */
export function intoCopy(
  { base, ...copy }: Copy & { base?: string },
  access: Access,
  projectRoot: string,
  store: Store,
): { access: Access; projectRoot: string } {
  const top = isInside(copy.source, projectRoot) ? projectRoot : copy.source;
  const inCopy = confined(copy, access, store);
  // A worktree would else be hidden, with the bridge's home.
  const readOnly = [
    ...inCopy.readOnly,
    ...(base ? surroundingsOfCopy({ ...copy, root: base }) : []),
  ];
  return { access: { ...inCopy, readOnly }, projectRoot: intoWorktree(copy, top) };
}

/** A plan names its new worktree by a link. This gives the plan for the folder that it really gets. */
export function withWorktreeAt(plan: Plan, planned: Isolation, root: string): Plan {
  const { terms, input, kinds, outputPaths, passingCopy } = plan;
  const moved = withPathMoved(
    { terms, input, kinds, outputPaths, passingCopy },
    planned.root,
    root,
  );
  const isolation = { ...planned, root };
  moved.terms.access.readOnly.push(...surroundingsOfCopy(isolation));
  return { ...plan, ...moved, isolation };
}

export async function planIsolation(
  request: TaskRequest,
  earlier: TaskRecord | undefined,
  taskId: string,
  authority: Authority,
  git: RepositoryLookup,
  store: Store,
): Promise<PlannedIsolation> {
  const open = earlier?.worktreeId ? readIsolatedWork(store, earlier.worktreeId) : undefined;
  if (open && request.isolate === false) {
    throw invalid(
      "This thread's work is in a worktree.",
      advise`First apply or discard it with ${settling(open.id, 'apply', 'discard')}, or leave ${option('isolate')} out.`,
    );
  }
  if (!open && !(request.isolate ?? earlier?.thread.staysIsolated)) {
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

  const { id, source, root, branch } =
    open ?? isolationAt(store, taskId, (await isolatableRepository(git)).root);
  const isolation = { id, source, root, branch };
  return { isolation, warnings: [], confine: (access) => confined(isolation, access, store, open) };
}
