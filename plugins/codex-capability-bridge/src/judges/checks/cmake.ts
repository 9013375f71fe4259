// CMake's build folders hold absolute paths, so a copy of the project gets its own, set up with the user's options.

import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { Access } from '../../access/access.ts';
import { unlessThrows } from '../../base/errors.ts';
import { namesIn, readText } from '../../base/files.ts';
import { isInside, isInsideAny, realPath, relativePath, relocated } from '../../base/paths.ts';
import { removeFile, removeTreeSync } from '../../base/removal.ts';
import { cmakeBuildsIn } from '../../base/tool-folders.ts';
import { Tree } from '../../base/tree.ts';
import { replacePath } from '../../checkout/dependencies.ts';
import type { Mirrored } from '../../checkout/frame.ts';
import { pathsOf } from '../../patch/patch.ts';
import type { PlannedCheck } from '../../plan/checks.ts';
import type { WorkSoFar } from '../work.ts';

const CACHE = 'CMakeCache.txt';

/** The sandbox has no network, so what the user's build has fetched is read where it lies. */
function fetchedSources(build: string): string[] {
  return namesIn(join(build, '_deps')).flatMap((name) => {
    const [, content] = /^(.+)-src$/.exec(name) ?? [];
    return content
      ? `-DFETCHCONTENT_SOURCE_DIR_${content.toUpperCase()}=${join(build, '_deps', name)}`
      : [];
  });
}

/** Those that the commands name, or else all. */
function usersBuilds({ source, root }: Mirrored, cwd: string, commands: string[][]): string[] {
  const all = [...new Set([relocated(cwd, root, source), source].flatMap(cmakeBuildsIn))];
  const words = commands.flat().flatMap((word) => word.split(/[^\w.-]+/));
  const named = all.filter((build) => words.includes(basename(build)));
  return named.length > 0 ? named : all;
}

/**
 * Gives each build folder in the copy the user's own options, whatever an agent has set there.
 * Gives the commands that then set the folders up.
 */
export function seedBuildFolders(
  mirrored: Mirrored,
  access: Access,
  checks: string[][],
): string[][] {
  const { source, root } = mirrored;
  return usersBuilds(mirrored, access.cwd, checks).flatMap((build) => {
    const original = join(build, CACHE);
    const copy = relocated(build, source, root);
    const isDenied = isInsideAny(pathsOf(access.denied ?? []), original);
    const text =
      isDenied || realPath(copy) !== copy ? undefined : unlessThrows(() => readText(original));
    if (!text || !unlessThrows(() => mkdirSync(copy, { recursive: true }) ?? true)) return [];
    const withSlashes = (path: string): string => path.replaceAll(sep, '/');
    removeTreeSync(join(copy, CACHE));
    writeFileSync(join(copy, CACHE), replacePath(text, withSlashes(source), withSlashes(root)), {
      flag: 'wx',
    });
    return [['cmake', ...fetchedSources(build), copy]];
  });
}

/**
 * CMake keeps the options of whoever configured first, such as a build type that drops every assertion.
 * So where the checks configure by themselves, a set-up that only the agent has made goes.
 */
export function dropAgentsConfiguration(
  { checks, access, worktreeId }: { checks: PlannedCheck[]; access: Access; worktreeId?: string },
  { root, own }: WorkSoFar,
): void {
  if (!checks.some(({ command }) => /\bcmake\b[^&;]* (-B|--preset)/.test(command.join(' '))))
    return;
  const added = own.filter(({ before }) => !before).map(({ path }) => join(root, path));
  const scratch = worktreeId
    ? (access.scratch?.paths ?? []).filter((path) => isInside(root, path))
    : [];
  const caches = [...added, ...scratch.map((folder) => join(folder, CACHE))];
  for (const cache of caches)
    if (basename(cache) === CACHE && new Tree(root).info(relativePath(root, cache)))
      removeFile(cache);
}
