// What an install writes beside a manifest, and the command that repeats it.

import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { isFolder, readText, readUserJson } from '../base/files.ts';
import { ancestors, isInside, realPath } from '../base/paths.ts';
import { fieldsOf } from '../base/schema.ts';
import type { WritablePath } from './access.ts';

const PNPM_STORE = /[\\/](pnpm[\\/]store|\.?pnpm-store)[\\/]v\d+$/;

interface PackageManager {
  manifest: string;
  lockfile?: string;
  /** Where it installs, if that is in the project. */
  folder?: string;
  install: string;
}

/** For each manifest, the last serves where the project has none of the lockfiles. */
const MANAGERS: PackageManager[] = [
  {
    manifest: 'package.json',
    lockfile: 'pnpm-lock.yaml',
    folder: 'node_modules',
    install: 'pnpm install',
  },
  {
    manifest: 'package.json',
    lockfile: 'yarn.lock',
    folder: 'node_modules',
    install: 'yarn install',
  },
  {
    manifest: 'package.json',
    lockfile: 'bun.lock',
    folder: 'node_modules',
    install: 'bun install',
  },
  {
    manifest: 'package.json',
    lockfile: 'package-lock.json',
    folder: 'node_modules',
    install: 'npm install',
  },
  { manifest: 'pyproject.toml', lockfile: 'uv.lock', folder: '.venv', install: 'uv sync' },
  {
    manifest: 'pyproject.toml',
    lockfile: 'poetry.lock',
    folder: '.venv',
    install: 'poetry install',
  },
  { manifest: 'pyproject.toml', folder: '.venv', install: 'pip install -e .' },
  { manifest: 'requirements.txt', folder: '.venv', install: 'pip install -r requirements.txt' },
  { manifest: 'Cargo.toml', lockfile: 'Cargo.lock', install: 'cargo fetch' },
  { manifest: 'go.mod', lockfile: 'go.sum', install: 'go mod download' },
  { manifest: 'Gemfile', lockfile: 'Gemfile.lock', install: 'bundle install' },
  {
    manifest: 'composer.json',
    lockfile: 'composer.lock',
    folder: 'vendor',
    install: 'composer install',
  },
];

function hasWorkspaces(folder: string): boolean {
  return !!fieldsOf(unlessThrows(() => readUserJson(join(folder, 'package.json')))).workspaces;
}

/** The store that the packages in `folder` came from, since pnpm adds none from another. A task can write the note that names it. */
export function pnpmStoreOf(folder: string): string[] {
  const note = unlessThrows(() => readText(join(folder, '.modules.yaml'))) ?? '';
  const store = /^\W*storeDir"?: *["']?(.+?)["']?,?\r?$/m.exec(note)?.[1];
  const real = store && isAbsolute(store) && isFolder(join(store, 'files')) ? realPath(store) : '';
  return PNPM_STORE.test(real) ? [real] : [];
}

/** For a manifest or a lockfile. In a workspace, `root` is the folder above that has the lockfile. */
export function managerOf(
  file: string,
  top: string,
): (PackageManager & { root: string }) | undefined {
  const name = basename(file);
  const candidates = MANAGERS.filter(
    ({ manifest, lockfile }) => name === manifest || name === lockfile,
  );
  const folders = ancestors(dirname(file)).filter((folder) => isInside(top, folder));
  for (const root of folders) {
    const inUse = candidates.find(({ lockfile }) => lockfile && existsSync(join(root, lockfile)));
    if (inUse) return { ...inUse, root };
  }
  const usual = candidates.at(-1);
  const workspace = usual?.manifest === 'package.json' ? folders.find(hasWorkspaces) : undefined;
  return usual && { ...usual, root: workspace ?? dirname(file) };
}

/** What must be writable with these files, for an install to work. */
export function pathsOfInstall(granted: WritablePath[], top: string): WritablePath[] {
  return granted.flatMap(({ path, isFile }) => {
    const manager = managerOf(isFile ? path : join(path, 'package.json'), top);
    if (!manager || (!isFile && !existsSync(join(path, 'package.json')))) return [];
    const { root, lockfile, folder } = manager;
    // The folder that a sandbox needs in its place would pass for a broken one.
    const isMissingEnvironment = folder === '.venv' && !existsSync(join(root, folder));
    return [
      ...(lockfile ? [{ path: join(root, lockfile), isFile: true }] : []),
      ...(folder && !isMissingEnvironment ? [{ path: join(root, folder), isFile: false }] : []),
    ];
  });
}
