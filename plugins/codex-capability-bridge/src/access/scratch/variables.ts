// Points each tool at the bridge's own folders, by that tool's own variable. The user's real
// caches stay readable, and unchanged.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { linkStats, PRIVATE_FOLDER, readText } from '../../base/files.ts';
import { ancestors, realPath } from '../../base/paths.ts';
import { removeTreeSync } from '../../base/removal.ts';
import { type Access, isOpenTo, scratchBeyondGrant } from '../access.ts';
import { gradleVariables, shareGradleHome, usesGradle } from './gradle.ts';

type Variables = Record<string, string>;

/** The name of each cache's folder. */
const CACHES = {
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  UV_CACHE_DIR: 'uv',
  PIP_CACHE_DIR: 'pip',
  RUFF_CACHE_DIR: 'ruff',
  MYPY_CACHE_DIR: 'mypy',
  GOCACHE: 'go-build',
  CCACHE_DIR: 'ccache',
};

/** These hold the downloaded packages themselves, so without the network the user's must serve. */
const DOWNLOADS = { CARGO_HOME: 'cargo', GOPATH: 'go', GOMODCACHE: 'go/pkg/mod' };

function below(caches: string, names: Variables): Variables {
  return Object.fromEntries(
    Object.entries(names).map(([variable, name]) => [variable, join(caches, name)]),
  );
}

function withOption(variable: string, option: string): Variables {
  return { [variable]: `${process.env[variable] ?? ''} ${option}`.trim() };
}

function forDownloads(caches: string): Variables {
  const maven = join(caches, 'maven');
  return {
    ...below(caches, DOWNLOADS),
    // Maven splits this variable at spaces, and knows no quotes.
    ...(!/\s/.test(maven) && withOption('MAVEN_OPTS', `-Dmaven.repo.local=${maven}`)),
  };
}

/** pnpm refuses to add to packages that came from another store. */
function forPnpm(cwd: string, caches: string): Variables {
  const store = join(caches, 'pnpm');
  const states = ancestors(cwd).map((folder) =>
    unlessThrows(() => readText(join(folder, 'node_modules', '.modules.yaml'))),
  );
  const usesPnpm = ancestors(cwd).some((folder) => existsSync(join(folder, 'pnpm-lock.yaml')));
  if (!usesPnpm || states.some((state) => state && !state.includes(store))) return {};
  return { npm_config_store_dir: store, pnpm_config_store_dir: store };
}

function forPython(access: Access, temp: string): Variables {
  const isOpen = (name: string): boolean => isOpenTo(access, join(access.cwd, name));
  const canSync = access.network && isOpen('.venv');
  const hasEnvironment = ancestors(access.cwd).some((folder) => existsSync(join(folder, '.venv')));
  const cacheFolder = JSON.stringify(`cache_dir=${join(temp, 'pytest-cache')}`);
  return {
    // Bytecode would be written beside the sources, and can outlive an edit of the same second.
    PYTHONDONTWRITEBYTECODE: '1',
    ...(hasEnvironment && !canSync && { UV_NO_SYNC: '1' }),
    ...(!isOpen('.pytest_cache') && withOption('PYTEST_ADDOPTS', `-o ${cacheFolder}`)),
  };
}

/** LFS stores each file that git asks it about, in `.git`, which is closed. */
function forLfs(cwd: string, temp: string): Variables {
  const usesLfs = ancestors(cwd).some((folder) =>
    unlessThrows(() => readText(join(folder, '.gitattributes')))?.includes('filter=lfs'),
  );
  const setting = `lfs.storage=${join(temp, 'lfs')}`.replaceAll("'", "'\\''");
  return usesLfs ? withOption('GIT_CONFIG_PARAMETERS', `'${setting}'`) : {};
}

/** How a command names the task's temp folder. */
export const TEMP_FOLDER = process.platform === 'win32' ? '$env:TEMP' : '$TMPDIR';

function forTemp(temp: string): Variables {
  if (process.platform === 'win32') return { TEMP: temp, TMP: temp };
  return {
    TMPDIR: temp,
    // zsh's here-documents.
    TMPPREFIX: join(temp, 'zsh'),
    // The cache of Apple's git, make and cc.
    ...(process.platform === 'darwin' && { xcrun_db: join(temp, 'xcrun_db') }),
  };
}

function watchmanStopIn({ scratch, isSandboxed }: Access): string | undefined {
  const isNeeded =
    scratch && isSandboxed && process.platform !== 'win32' && findCommand('watchman', process.env);
  return isNeeded ? join(scratch.temp, 'no-watchman', 'watchman') : undefined;
}

/** Watchman cannot start in a sandbox. Where it does not even tell its version, jest does without. */
export function withoutWatchman(access: Access, variables: Variables): Variables {
  const stop = watchmanStopIn(access);
  if (!stop) return variables;
  return {
    ...variables,
    PATH: [dirname(stop), variables.PATH ?? process.env.PATH].join(delimiter),
  };
}

function stopWatchman(access: Access): void {
  const stop = watchmanStopIn(access);
  if (!stop || linkStats(dirname(stop))) return;
  mkdirSync(dirname(stop));
  writeFileSync(stop, '#!/bin/sh\necho "Watchman cannot run in this sandbox." >&2\nexit 127\n', {
    mode: 0o755,
  });
}

/** The variables for commands that run in a sandbox under `access`. */
export function scratchVariables(access: Access): Variables {
  if (!access.scratch || !access.isSandboxed) return {};
  const { temp, caches } = access.scratch;
  return {
    ...forTemp(temp),
    // nyc would make a folder with a random name in the user's home.
    SPAWN_WRAP_SHIM_ROOT: temp,
    ...below(caches, CACHES),
    ...(access.network ? forDownloads(caches) : { npm_config_fetch_retries: '0' }),
    ...forPnpm(access.cwd, caches),
    ...forPython(access, temp),
    ...(usesGradle(access.cwd) && gradleVariables(caches)),
    ...forLfs(access.cwd, temp),
  };
}

/** A sandbox can open only what exists. */
export function createScratch(access: Access): void {
  if (!access.scratch) return;
  const { temp, caches } = access.scratch;
  for (const folder of [temp, caches]) mkdirSync(folder, PRIVATE_FOLDER);
  for (const folder of scratchBeyondGrant(access)) mkdirSync(folder, { recursive: true });
  // Another task of the project may be doing the same.
  if (usesGradle(access.cwd)) unlessThrows(() => shareGradleHome(caches, !access.network));
  stopWatchman(access);
  if (access.network) shareCargoConfig(join(caches, DOWNLOADS.CARGO_HOME));
}

/** Cargo keeps the user's registries in the same folder as its downloads. */
function shareCargoConfig(cargoHome: string): void {
  const original = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'config.toml');
  const text = readText(original);
  // An earlier task may have left a link here, and the bridge must not write through it.
  if (text === undefined || realPath(cargoHome) !== cargoHome) return;
  const copy = join(cargoHome, 'config.toml');
  mkdirSync(cargoHome, PRIVATE_FOLDER);
  removeTreeSync(copy);
  unlessThrows(() => writeFileSync(copy, text, { flag: 'wx' }));
}
