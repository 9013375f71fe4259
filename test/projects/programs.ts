// Where the toolchains are. A world gets links to single programs, never a whole folder of them.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { IS_WINDOWS, machineProgram } from '../support/machine.ts';
import { needsFoundBy } from '../support/needs.ts';

const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
/** What scripts/install-toolchains.sh takes from conda-forge. It is kept off the machine's PATH. */
const PREFIX = join(CACHE, 'codex-capability-bridge', 'toolchains');

/** Programs that count only when they come from PREFIX, where the version and libraries are known. */
const PINNED = { node24: 'node', python3: 'python3' };
const RUST = ['cargo', 'rustc', 'rustdoc'];

const ifExists = (path) => (existsSync(path) ? path : undefined);

/** The program behind rustup's proxy, which would need the machine's RUSTUP_HOME. */
function rustProgram(name) {
  const rustc = machineProgram('rustc');
  if (!rustc) return undefined;
  const sysroot = execFileSync(rustc, ['--print', 'sysroot'], { encoding: 'utf8' }).trim();
  return ifExists(join(sysroot, 'bin', name));
}

/** The path of a program that a project lists, or undefined. `node24` is Node 24. */
export function findProgram(name) {
  const installed = ifExists(join(PREFIX, 'bin', PINNED[name] ?? name));
  if (installed || name in PINNED) return installed;
  return RUST.includes(name) ? rustProgram(name) : machineProgram(name);
}

/** Puts programs on the world's PATH, under the names given. */
export function linkPrograms(w, names) {
  for (const name of names) {
    const file = findProgram(name);
    if (!file) throw new Error(`${name} is missing. Run scripts/install-toolchains.sh.`);
    rmSync(join(w.bin, name), { force: true });
    symlinkSync(file, join(w.bin, name));
  }
}

/** Options for a test that runs these programs. */
export const needsToolchain = (...names) =>
  IS_WINDOWS ? { skip: true } : needsFoundBy(findProgram, names);
