// Where a project, or a machine, keeps its installed packages.

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn } from './files.ts';

const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];
const PACKAGE_FOLDERS = ['node_modules', '.venv', 'site-packages', 'dist-packages'];
const VENV_ENTRY =
  /^(bin|lib|lib64|include|share|etc|man|scripts|pyvenv\.cfg|cachedir\.tag|\..*)$/i;
const VENDOR_MANIFESTS = ['go.mod', 'composer.json', 'Gemfile', 'Cargo.toml'];

export function isVirtualEnv(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg'));
}

/** Whether all of `folder` is what a package manager makes again. A `vendor` may hold the user's own files too. */
export function isOnlyPackages(folder: string, top: string): boolean {
  const name = basename(folder);
  if (name === 'node_modules')
    return dirname(folder) === top || existsSync(join(dirname(folder), 'package.json'));
  if (!isVirtualEnv(folder)) return PACKAGE_FOLDERS.includes(name);
  // "python -m venv ." makes an environment of a folder that holds other things.
  return namesIn(folder).every((entry) => VENV_ENTRY.test(entry));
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
