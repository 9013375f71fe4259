// Where a project, or a machine, keeps its installed packages.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];
const PACKAGE_FOLDERS = ['node_modules', '.venv', 'site-packages', 'dist-packages'];
const VENDOR_MANIFESTS = ['go.mod', 'composer.json', 'Gemfile', 'Cargo.toml'];

export function isVirtualEnv(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg'));
}

export function isDependencyFolder(folder: string): boolean {
  return DEPENDENCY_FOLDERS.includes(basename(folder)) || isVirtualEnv(folder);
}

/** Anywhere on the disk. A name such as "vendor" is not enough, as projects use it for their own files too. */
export function isPackageFolder(folder: string): boolean {
  const name = basename(folder);
  if (name === 'vendor')
    return VENDOR_MANIFESTS.some((manifest) => existsSync(join(dirname(folder), manifest)));
  return PACKAGE_FOLDERS.includes(name) || isVirtualEnv(folder);
}
