// Fetches and builds what the tests need under Wine, and keeps it outside the repository.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { root, runOrExit } from '../../../scripts/lib/packages.mjs';
import { RELAY_PORT } from './git-relay.mjs';
import { driveIn, offline, WINE, WINESERVER, wineEnv } from './wine.mjs';

export const CACHE = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'codex-bridge-wine',
);

const COMPILER = 'x86_64-w64-mingw32-gcc';
const DEBIAN_PACKAGES = ['wine', 'wine64', 'gcc-mingw-w64-x86-64-win32', 'iproute2', 'git'];
/** MSYS2's bash is that of Git for Windows. Under Wine it can run a program, but it cannot fork. */
const CONDA_PACKAGES = ['nodejs=22', 'm2-bash'];
const CLIS = ['codex-new', 'codex-old', '@anthropic-ai/claude-code'];

const sourceOf = (name) => join(import.meta.dirname, name);

function isInstalled(program) {
  return !spawnSync(program, ['--version'], { env: wineEnv(CACHE) }).error;
}

function installDebianPackages() {
  if (existsSync(WINE) && [COMPILER, 'ip', 'git'].every(isInstalled)) return;
  const asRoot = process.getuid() === 0 ? 'env' : 'sudo';
  const aptGet = (...args) =>
    runOrExit(asRoot, ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);
  aptGet('update');
  aptGet('install', '-y', '--no-install-recommends', ...DEBIAN_PACKAGES);
}

/** The folder that `make` fills. It is made again when `inputs` change, or after an interruption. */
function cached(name, inputs, make) {
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  const folder = join(CACHE, `${name}-${hash.slice(0, 12)}`);
  if (existsSync(`${folder}.done`)) return folder;
  console.log(`Setting up ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  make(folder);
  writeFileSync(`${folder}.done`, '');
  return folder;
}

function fetchNode(folder) {
  if (spawnSync('micromamba', ['--version']).error) {
    console.error('Install micromamba, which fetches Node and bash for Windows from conda-forge.');
    process.exit(1);
  }
  const source = ['--override-channels', '--channel', 'conda-forge', '--platform', 'win-64'];
  const places = ['--root-prefix', join(folder, 'mamba'), '--prefix', join(folder, 'nodejs')];
  runOrExit('micromamba', ['create', '--yes', '--quiet', ...places, ...source, ...CONDA_PACKAGES]);
}

function pinnedClis() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'test', 'package.json'), 'utf8'));
  return CLIS.map((name) => `${name}@${devDependencies[name]}`);
}

function fetchClis(folder) {
  const flags = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', '--no-fund'];
  runOrExit('npm', ['install', '--prefix', folder, ...flags, ...pinnedClis()]);
}

function makePrefix(folder) {
  const boot = '"$0" wineboot --init && "$0" winecfg -v win10 && "$1" --wait';
  runOrExit('unshare', offline('sh', '-c', boot, WINE, WINESERVER), { env: wineEnv(folder) });
  const drive = driveIn(folder);
  const library = join(drive, 'windows', 'system32', 'bcryptprimitives.dll');
  runOrExit(COMPILER, ['-O1', '-shared', sourceOf('gaps.c'), '-o', library]);
  mkdirSync(join(drive, 'git'));
  const git = ['-municode', `-DRELAY_PORT=${RELAY_PORT}`, sourceOf('git.c'), '-lws2_32'];
  runOrExit(COMPILER, ['-O1', ...git, '-o', join(drive, 'git', 'git.exe')]);
}

/** Gives the folders of Windows Node, of the CLIs' packages, and of a prefix to copy. */
export function setUp() {
  installDebianPackages();
  const wineVersion = spawnSync(WINE, ['--version'], { encoding: 'utf8' }).stdout;
  const sources = ['gaps.c', 'git.c'].map((name) => readFileSync(sourceOf(name), 'utf8'));
  return {
    node: join(cached('node', CONDA_PACKAGES, fetchNode), 'nodejs'),
    packages: join(cached('clis', pinnedClis(), fetchClis), 'node_modules'),
    template: cached('wine', [wineVersion, RELAY_PORT, sources], makePrefix),
  };
}
