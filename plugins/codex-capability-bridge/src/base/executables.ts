import { win32 } from 'node:path';
import type { Env } from './config.ts';
import { type Machine, pathFunctionsOf, THIS_MACHINE, variable } from './machine.ts';
import type { Command } from './process.ts';

const SCRIPT = /\.[cm]?js$/i;
const BATCH_FILE = /\.(cmd|bat)$/i;
const WINDOWS_BINARY = /\.(exe|com)$/i;
const WINDOWS_ENDINGS = ['.com', '.exe', '.bat', '.cmd'];
/** Store aliases and the packages behind them: they exist, but other programs are often denied their start. */
const WINDOWS_APPS = /[\\/]WindowsApps([\\/]|$)/i;
/** Yarn's shims call a second shim. */
const SHIM_DEPTH = 3;

export function unquote(path: string): string {
  return path.replace(/^"(.*)"$/, '$1');
}

function withNode(...args: string[]): Command {
  return { file: process.execPath, args };
}

/** What a shim of npm, pnpm or Yarn starts. Node cannot start a batch file, and cmd.exe would rewrite the arguments. */
function shimCommand(shim: string, machine: Machine, depth: number): Command | undefined {
  const text = machine.read(shim) ?? '';
  const [, nodeFlags = '', quoted = ''] =
    /(?:"%_prog%"([^"]*))?"([^"\r\n]+)" +%\*/.exec(text) ?? [];
  // npm.cmd and npx.cmd keep their target in a variable.
  const name = /^%(\w+)%$/.exec(quoted)?.[1];
  const written = name ? new RegExp(`SET "${name}=([^"]+)"`, 'i').exec(text)?.[1] : quoted;
  const relative = /^%(?:~dp0|dp0%)(.+)/i.exec(written ?? '')?.[1];
  const target = relative ? win32.join(win32.dirname(shim), relative) : (written ?? '');
  if (!win32.isAbsolute(target) || !machine.file(target)) return undefined;
  if (/\\node\.exe"/i.test(text)) return withNode(...(nodeFlags.match(/\S+/g) ?? []), target);
  return depth < SHIM_DEPTH ? commandOfFile(target, machine, depth + 1) : undefined;
}

function commandOfFile(path: string, machine: Machine, depth = 0): Command | undefined {
  const realPath = machine.file(path)?.realPath;
  if (!realPath) return undefined;
  if (SCRIPT.test(realPath)) return withNode(realPath);
  if (machine.platform === 'win32' && BATCH_FILE.test(path))
    return shimCommand(path, machine, depth);
  const canStart =
    machine.platform === 'win32' ? WINDOWS_BINARY.test(path) : machine.isExecutable(path);
  // Not the real path: version managers link many names to one program, which looks at its name.
  return canStart ? { file: path, args: [] } : undefined;
}

/** How to start the program at an absolute path with no shell. On Windows its ending may be left out. */
export function commandAt(path: string, machine: Machine = THIS_MACHINE): Command | undefined {
  const endings = machine.platform === 'win32' ? ['', ...WINDOWS_ENDINGS] : [''];
  for (const ending of endings) {
    const command = commandOfFile(path + ending, machine);
    if (command) return command;
  }
  return undefined;
}

/** The batch file at an absolute path, whose ending may be left out. */
export function batchFileAt(path: string, machine: Machine = THIS_MACHINE): string | undefined {
  if (machine.platform !== 'win32') return undefined;
  const paths = ['', ...WINDOWS_ENDINGS].map((ending) => path + ending);
  const first = paths.find(
    (each) => (BATCH_FILE.test(each) || WINDOWS_BINARY.test(each)) && machine.file(each),
  );
  return first && BATCH_FILE.test(first) ? first : undefined;
}

/** Relative entries are skipped: they would let a project supply a program. */
export function foldersOnPath(env: Env, machine: Machine = THIS_MACHINE): string[] {
  const paths = pathFunctionsOf(machine);
  const folders = (variable(env, 'PATH', machine) ?? '').split(paths.delimiter).map(unquote);
  return [...new Set(folders)].filter(
    (folder) => paths.isAbsolute(folder) && !WINDOWS_APPS.test(folder),
  );
}

/** Each program of that name on PATH, in order. */
export function* commandsOnPath(
  name: string,
  env: Env,
  machine: Machine = THIS_MACHINE,
): Generator<Command> {
  for (const folder of foldersOnPath(env, machine)) {
    const command = commandAt(pathFunctionsOf(machine).join(folder, name), machine);
    if (command) yield command;
  }
}

/** A bare name is looked up on PATH, and never in a folder. A relative path is found only when `cwd` is given. */
export function findCommand(
  name: string,
  env: Env,
  cwd?: string,
  machine = THIS_MACHINE,
): Command | undefined {
  const paths = pathFunctionsOf(machine);
  if (paths.isAbsolute(name)) return commandAt(name, machine);
  if (paths.basename(name) !== name)
    return cwd ? commandAt(paths.resolve(cwd, name), machine) : undefined;
  const [first] = commandsOnPath(name, env, machine);
  return first;
}
