// The little that a world takes from the machine: a few programs, and a view of the process table.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { EXE } from './binaries.ts';

export const IS_WINDOWS = process.platform === 'win32';
const AGENT_NAME = /^(codex|claude)(\.\w+)?$/i;
const WINDOWS_FOLDER = process.env.SystemRoot ?? 'C:\\Windows';

/** Windows cannot start a program without these. */
export const SYSTEM_ENV = IS_WINDOWS
  ? {
      SystemRoot: WINDOWS_FOLDER,
      ComSpec: join(WINDOWS_FOLDER, 'System32', 'cmd.exe'),
      PATHEXT: '.COM;.EXE;.BAT;.CMD',
    }
  : { LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8', SHELL: '/bin/bash' };

/** The path of a tool such as git or pwsh, or undefined. */
export function machineProgram(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name + EXE)).find(existsSync);
}

/** `folder` itself, or, where the machine keeps an agent in it, a folder of links to all its other programs. */
export function withoutAgents(folder, mirror) {
  const names = readdirSync(folder);
  if (!names.some((name) => AGENT_NAME.test(name))) return folder;
  mkdirSync(mirror, { recursive: true });
  for (const name of names)
    if (!AGENT_NAME.test(name)) symlinkSync(join(folder, name), join(mirror, name));
  return mirror;
}

/** A PATH on which the only agents are `agents` ({ name: binary }). It starts with the folder `bin`, which it creates. */
export function buildPath(bin, agents, programs = []) {
  mkdirSync(bin);
  const tools = { node: process.execPath };
  // Codex runs this script twice at each start, only to name the system in its user agent.
  if (process.platform === 'linux') tools.lsb_release = machineProgram('false');
  for (const name of ['npm', 'git', 'bwrap', 'socat', ...programs])
    tools[name] = machineProgram(name);
  const folders = (files) => Object.values(files).flatMap((file) => (file ? dirname(file) : []));
  const safe = (list) =>
    list
      .filter(existsSync)
      .map((folder, index) => withoutAgents(folder, join(`${bin}-system`, String(index))));
  // Links need a privilege on Windows, and its programs look for their libraries beside themselves.
  if (IS_WINDOWS) {
    return [
      bin,
      ...folders(agents),
      ...safe([...folders(tools), join(WINDOWS_FOLDER, 'System32')]),
    ].join(delimiter);
  }
  for (const [name, file] of Object.entries({ ...tools, ...agents }))
    if (file) symlinkSync(file, join(bin, name));
  return [bin, ...safe(['/usr/bin', '/bin', '/usr/sbin', '/sbin'])].join(delimiter);
}

function linuxProcess(pid) {
  try {
    const [environment, command] = ['environ', 'cmdline'].map((file) =>
      readFileSync(`/proc/${pid}/${file}`, 'utf8').replaceAll('\0', ' '),
    );
    return { pid, environment: ` ${environment}`, command: command.trim() };
  } catch {
    return []; // It has ended, or it is another user's.
  }
}

function processTable() {
  if (IS_WINDOWS) return [];
  if (process.platform === 'linux')
    return readdirSync('/proc').map(Number).filter(Boolean).flatMap(linuxProcess);
  const table = execFileSync('/bin/ps', ['-xEww', '-o', 'pid=,command='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return [...table.matchAll(/^ *(\d+) (.*)$/gm)].map(([, pid, line]) => ({
    pid: Number(pid),
    environment: line,
    command: line.replace(/ [A-Z_]+=.*/, ''),
  }));
}

/** Live processes whose home or PATH lies in `root`, as { pid, command }. Windows does not show environments. */
export function processesUnder(root) {
  const marks = ['HOME', 'CODEX_HOME', 'CODEX_BRIDGE_HOME', 'PATH'].map(
    (name) => ` ${name}=${root}/`,
  );
  return processTable()
    .filter(
      ({ pid, environment }) =>
        pid !== process.pid && marks.some((mark) => environment.includes(mark)),
    )
    .map(({ pid, command }) => ({ pid, command }));
}

/** For tests that write shell lines, links and modes. */
export const POSIX = { skip: IS_WINDOWS };
