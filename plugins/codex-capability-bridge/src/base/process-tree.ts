import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Env } from './config.ts';
import { errorCode } from './errors.ts';
import { holdPipe, isPipeHeld, newPipeName } from './life-sign.ts';
import { systemProgram } from './machine.ts';

/** A pid can be reused; together with its start time it names one process. */
export interface ProcessId {
  pid: number;
  started?: string;
  /** On Windows, in place of the start time: the name of a pipe that only that process holds. */
  pipe?: string;
}

/** The fields of a Linux process after its name: state, parent, group, session and so on. */
function statOf(pid: number): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function startTime(pid: number): string | undefined {
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') {
    const env = { LC_ALL: 'C', TZ: 'UTC' };
    const { stdout } = spawnSync('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
      env,
      encoding: 'utf8',
      windowsHide: true,
    });
    return /^\s*[^Z\s]\S*\s+(.+)/.exec(stdout ?? '')?.[1]?.trim();
  }
  try {
    const fields = statOf(pid);
    return fields[0] === 'Z' || fields[0] === 'X' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export function identify(pid: number): ProcessId {
  return { pid, started: startTime(pid) };
}

let self: ProcessId | undefined;

/** On the first call, `pipe` may be the name that this process's parent knows it by. */
export function thisProcess(pipe?: string): ProcessId {
  if (self) return self;
  const name = pipe ?? newPipeName();
  self = { ...identify(process.pid), ...(name && holdPipe(name) && { pipe: name }) };
  return self;
}

/** Whether the pid is known to be that same process still, and so is safe to signal. */
export function isSameProcess({ pid, started, pipe }: ProcessId): boolean {
  if (pipe !== undefined) return pipe === self?.pipe || isPipeHeld(pipe);
  return started !== undefined && startTime(pid) === started;
}

export function isAlive(id: ProcessId): boolean {
  if (id.started !== undefined || id.pipe !== undefined) return isSameProcess(id);
  try {
    return process.kill(id.pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** By absolute path and with no shell: Git Bash would rewrite the switches as paths. */
export function taskkillCommand(pid: number, env: Env): { file: string; args: string[] } {
  return { file: systemProgram('taskkill.exe', env), args: ['/PID', String(pid), '/T', '/F'] };
}

function signalQuietly(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** Signals a group leader and all below it. */
export function killTree(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') {
    const { file, args } = taskkillCommand(pid, process.env);
    const { status } = spawnSync(file, args, { stdio: 'ignore', windowsHide: true });
    // A policy may forbid taskkill. The leader can still be ended.
    if (status !== 0) signalQuietly(pid, 'SIGKILL');
  } else signalQuietly(-pid, signal);
}

/** Every process of a task inherits this variable, with the task's id as its value. */
export const TASK_TAG = 'CODEX_BRIDGE_TASK';

/**
 * Ends the task's processes that left their group, as daemons do. Only Linux can find them.
 * One that cleared its variables, as a sandbox's helper does, is still in the session of an `endedChildren`.
 */
export function killTagged(taskId: string, endedChildren: number[]): void {
  if (process.platform !== 'linux') return;
  const tag = `${TASK_TAG}=${taskId}\0`;
  const isTasks = (pid: number): boolean =>
    endedChildren.includes(Number(statOf(pid)[3])) ||
    readFileSync(`/proc/${pid}/environ`).includes(tag);
  for (const pid of readdirSync('/proc').map(Number)) {
    try {
      if (pid && pid !== process.pid && isTasks(pid)) process.kill(pid, 'SIGKILL');
    } catch {
      // It has ended, or it is another user's.
    }
  }
}
