// Decides what is scratch for one task, in the user's tree.

import { join, resolve } from 'node:path';
import {
  type Access,
  mayWrite,
  type Scratch,
  type WritablePath,
  writablePathsOf,
} from '../access/access.ts';
import { pnpmStoreOf } from '../access/package-managers.ts';
import { findKnownScratch, holdingTracked } from '../access/scratch/find.ts';
import { AGENTS } from '../agents/registry.ts';
import { expandHome } from '../base/config.ts';
import { type BridgeError, invalid, type Warning, warningIf } from '../base/errors.ts';
import { isFolder, linkStats } from '../base/files.ts';
import { advise, option } from '../base/next.ts';
import { isInside, realPath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import type { RepositoryLookup } from '../git/repository-lookup.ts';
import type { Caller } from '../kinds/request.ts';
import type { Authority } from './policy.ts';

interface ScratchRequest {
  taskId: string;
  /** The request's or its thread's own list, which replaces the known folders. */
  named?: string[];
  access: Access;
  isIsolated: boolean;
  git: RepositoryLookup;
}

interface PlannedScratch {
  scratch: Scratch;
  /** The named folders that the task will write in the user's tree. */
  namedInPlace: WritablePath[];
  warnings: Warning[];
}

async function resolveNamed(
  names: string[],
  authority: Authority,
  git: RepositoryLookup,
): Promise<string[]> {
  const paths = names.map((name) => authority.resolveRequested(name, 'scratchPaths').path);
  const tracked = await holdingTracked(git, paths);
  for (const [index, path] of paths.entries()) {
    const refusal = (why: string): BridgeError =>
      invalid(
        `"${names[index]}" cannot be scratch, as it ${why}.`,
        advise`Name a build or cache folder, or move it to ${option('writablePaths')}.`,
      );
    if (isInside(path, authority.cwd)) throw refusal('holds the working folder');
    if (tracked.includes(path)) throw refusal('holds files that git tracks');
    if (linkStats(path)?.isFile()) throw refusal('is a file');
  }
  return paths;
}

/** What the user's own settings open: the bridge's, and those of the agents' sandboxes. An install needs `stores` too. */
async function fromSettings(
  { settings }: Caller,
  authority: Authority,
  git: RepositoryLookup,
  stores: string[],
): Promise<{ paths: string[]; unfit: string[] }> {
  const { projectRoot } = authority;
  const own = (settings.scratchPaths ?? []).map((name) =>
    realPath(resolve(projectRoot, expandHome(name))),
  );
  const agents = Object.values(AGENTS).flatMap((agent) => agent.writableRoots?.(settings) ?? []);
  const allowed = [...agents, ...stores]
    .filter(isFolder)
    .map(realPath)
    .filter((path) => authority.allowsAsScratch(path));
  const all = [...new Set([...own, ...allowed])];
  const tracked = await holdingTracked(git, all);
  const isFit = (path: string): boolean =>
    !isInside(path, projectRoot) &&
    !tracked.includes(path) &&
    !authority.isNeverWritable(path) &&
    !linkStats(path)?.isFile();
  return { paths: all.filter(isFit), unfit: own.filter((path) => !isFit(path)) };
}

export async function planScratch(
  request: ScratchRequest,
  authority: Authority,
  caller: Caller,
): Promise<PlannedScratch> {
  const { taskId, named, access, isIsolated, git } = request;
  const { store, settings } = caller;
  const { projectRoot } = authority;
  const granted = writablePathsOf(access);
  const writes = granted.length > 0;
  // A task that only reads must be able to run the tests too.
  const byName = named === undefined && (writes || isIsolated || !settings.policy.readonly);
  const known = byName ? await findKnownScratch(access.reach ?? projectRoot, git, granted) : [];
  const asked = await resolveNamed(named ?? [], authority, git);
  const isAllowed = (path: string): boolean =>
    isIsolated ? !settings.policy.readonly : authority.allows(path);
  const packages = [access.cwd, projectRoot, ...granted].map((folder) =>
    join(folder, 'node_modules'),
  );
  const installs = access.network && !isIsolated;
  const stores = packages
    .filter((folder) => installs && mayWrite(access, folder))
    .flatMap(pnpmStoreOf);
  const configured = writes
    ? await fromSettings(caller, authority, git, stores)
    : { paths: [], unfit: [] };
  // A folder that is granted by name, or holds what is, stays work.
  const isWork = (folder: string): boolean => granted.some((path) => isInside(folder, path));
  const paths = [
    ...new Set([...[...known, ...asked].filter(isAllowed), ...configured.paths]),
  ].filter((path) => !isWork(path));
  const refused = [...asked.filter((path) => !isAllowed(path)), ...configured.unfit];
  const message = `These are not scratch, as the policy does not allow them, or they hold tracked or protected files: ${listSome(refused)}.`;
  return {
    scratch: {
      temp: store.scratchFile(taskId, 'temp'),
      caches: store.cacheFolder(projectRoot),
      paths,
      byName,
    },
    namedInPlace: isIsolated
      ? []
      : asked.filter(isAllowed).map((path) => ({ path, isFile: false })),
    warnings: warningIf(refused.length > 0, 'scratch_narrowed', message),
  };
}
