import { basename, join } from 'node:path';
import { isInside, relativePath } from '../../base/paths.ts';
import { removeFile } from '../../base/removal.ts';
import { Tree } from '../../base/tree.ts';
import type { CheckRun } from './run.ts';
import type { WorkSoFar } from './suspects.ts';

const CMAKE_CACHE = 'CMakeCache.txt';

/**
 * CMake keeps the options of whoever configured first, such as a build type that drops every assertion.
 * So where the checks configure by themselves, a set-up that only the agent has made goes.
 */
export function dropAgentsConfiguration(
  { checks, access, worktreeId }: CheckRun,
  { root, own }: WorkSoFar,
): void {
  if (!checks.some(({ command }) => /\bcmake\b[^&;]* (-B|--preset)/.test(command.join(' '))))
    return;
  const added = own.filter(({ before }) => !before).map(({ path }) => join(root, path));
  // A worktree's scratch starts empty.
  const scratch = worktreeId
    ? (access.scratch?.paths ?? []).filter((path) => isInside(root, path))
    : [];
  const caches = [...added, ...scratch.map((folder) => join(folder, CMAKE_CACHE))];
  for (const cache of caches)
    if (basename(cache) === CMAKE_CACHE && new Tree(root).info(relativePath(root, cache)))
      removeFile(cache);
}
