// Uses only Node's own modules, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..', '..');

/** Runs a program with our terminal, and ends this process if it fails. */
export function runOrExit(file, args, options) {
  const { status, error } = spawnSync(file, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

function isInstalled(folder) {
  const installed = packagesIn(join(folder, 'node_modules', '.package-lock.json'));
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      installed[path] ? installed[path].version === version : path === '' || optional,
  );
}

/** Installs the packages of the root, and the large ones of test/, where they are missing or differ from the lockfile. */
export function ensurePackages({ large = true, more = [] } = {}) {
  for (const cwd of large ? [root, join(root, 'test'), ...more] : [root]) {
    if (isInstalled(cwd)) continue;
    console.log(`Installing the packages of ${cwd}. The first time, that can take a few minutes.`);
    // On Windows npm is a .cmd file, which only a shell can start.
    runOrExit('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd,
      shell: process.platform === 'win32',
    });
  }
}

export function build() {
  runOrExit(process.execPath, [join(root, 'scripts', 'build.mjs')]);
}

/** The arguments that let `node` run TypeScript. */
export const TYPESCRIPT = [
  '--enable-source-maps',
  '--import',
  new URL('typescript.mjs', import.meta.url).href,
];
