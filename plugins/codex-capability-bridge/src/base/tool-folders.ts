// The build and cache folders that toolchains keep in a project.

import { existsSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isFolder, linkStats, namesIn, readText } from './files.ts';
import { realPath, relativePath } from './paths.ts';

interface Toolchain {
  /** A folder that holds one of these files is a package of this toolchain. */
  manifests: string[];
  /** Made for the task if they are missing. */
  needed: string[];
  /** The toolchain manages without these, or can be pointed elsewhere. */
  optional?: string[];
  /** Its folders have names that projects also use for other things. */
  needsManifest?: boolean;
}

export const TOOLCHAINS: Record<string, Toolchain> = {
  'Node.js': {
    manifests: ['package.json'],
    needed: ['node_modules/.cache', 'node_modules/.vite', 'node_modules/.vite-temp', 'coverage'],
    optional: ['node_modules/.tmp', '.nyc_output', '.next', '.turbo', '.parcel-cache'],
  },
  Python: {
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini'],
    needed: ['.pytest_cache'],
    optional: [
      '__pycache__',
      '.mypy_cache',
      '.ruff_cache',
      '.hypothesis',
      '.tox',
      '.nox',
      'htmlcov',
    ],
  },
  Rust: { manifests: ['Cargo.toml'], needed: ['target'] },
  Maven: { manifests: ['pom.xml'], needed: ['target'] },
  Gradle: {
    manifests: ['build.gradle', 'build.gradle.kts'],
    needed: ['build', '.gradle'],
    needsManifest: true,
  },
  CMake: { manifests: ['CMakeLists.txt'], needed: [], optional: ['build'], needsManifest: true },
};

/** Such as `_build` and `cmake-build-debug`. */
const CMAKE_BUILD_NAME = /build|^(out|debug|release)$/i;

const CLUTTER =
  /(^|\/)(\.DS_Store|Thumbs\.db|\.idea|\.vscode|\.jj|\.codex-bridge-output|logs?)$|\.(log|swp)$/;

function foldersOf({ needed, optional = [] }: Toolchain): string[] {
  return [...needed, ...optional];
}

function isUsedIn(folder: string, { manifests }: Toolchain): boolean {
  return manifests.some((name) => existsSync(join(folder, name)));
}

export function isPackage(folder: string): boolean {
  return Object.values(TOOLCHAINS).some((toolchain) => isUsedIn(folder, toolchain));
}

/** The project of a folder such as `build`, or a preset's `out/build/debug`. */
function cmakeProjectOf(path: string): string | undefined {
  const above = [dirname(path), dirname(dirname(path)), dirname(dirname(dirname(path)))];
  const project = above.find((folder) => existsSync(join(folder, 'CMakeLists.txt')));
  const [top = ''] = project ? relativePath(project, path).split('/') : [];
  return CMAKE_BUILD_NAME.test(top) ? project : undefined;
}

/** CMake builds where it is told to. Its files there hold absolute paths, so a copy of them is of no use. */
export function isCMakeBuild(path: string): boolean {
  return existsSync(join(path, 'CMakeCache.txt')) && !!cmakeProjectOf(path);
}

function buildsAtOrBelow(folder: string, depth: number): string[] {
  if (!linkStats(folder)?.isDirectory()) return [];
  if (isCMakeBuild(folder)) return [folder];
  if (depth === 0) return [];
  return namesIn(folder).flatMap((name) => buildsAtOrBelow(join(folder, name), depth - 1));
}

/** The folders that CMake has set up for building the project in `folder`. */
export function cmakeBuildsIn(folder: string): string[] {
  if (!existsSync(join(folder, 'CMakeLists.txt'))) return [];
  const names = namesIn(folder).filter((name) => CMAKE_BUILD_NAME.test(name));
  return names.flatMap((name) => buildsAtOrBelow(join(folder, name), 2));
}

/** Whether this is a known folder, by its absolute path. That git ignores it is not checked. */
export function hasKnownName(path: string): boolean {
  if (isCMakeBuild(path)) return true;
  return Object.values(TOOLCHAINS).some(
    (toolchain) =>
      foldersOf(toolchain).some((name) => path.endsWith(sep + join(name))) &&
      (!toolchain.needsManifest || isUsedIn(dirname(path), toolchain)),
  );
}

/** What editors and logs leave in a project, by a path with forward slashes. No build makes it. */
export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

/** Also one that is no scratch, since it may be the product. */
export function isBuildFolder(path: string): boolean {
  return ['build', 'dist', 'out'].includes(basename(path)) || hasKnownName(path);
}

/** The known folders that `folder` has or, with `withMissing`, is likely to need. */
export function candidatesIn(folder: string, withMissing: boolean): string[] {
  const all = Object.values(TOOLCHAINS);
  const used = all.filter((toolchain) => isUsedIn(folder, toolchain));
  const likely = used.length > 0 ? used : all;
  const needed = withMissing ? likely.flatMap((toolchain) => toolchain.needed) : [];
  const names = new Set([
    ...all.flatMap(foldersOf),
    ...cmakeBuildsIn(folder).map((build) => relativePath(folder, build)),
  ]);
  // Python is told to write no bytecode, so these need not be opened.
  names.delete('__pycache__');
  return [...names].flatMap((name) => {
    const path = join(folder, name);
    const stats = linkStats(path);
    const isWanted = stats ? stats.isDirectory() : needed.includes(name) && isFolder(dirname(path));
    return isWanted && hasKnownName(path) && realPath(path) === path ? [path] : [];
  });
}

/** Whether the tool that made `folder` says that it is a cache. */
export function marksItself(folder: string): boolean {
  if (basename(folder) === '__pycache__' || basename(dirname(folder)) === 'node_modules')
    return true;
  if (existsSync(join(folder, 'CACHEDIR.TAG'))) return true;
  return hasKnownName(folder) && /^\*\r?$/m.test(readText(join(folder, '.gitignore')) ?? '');
}
