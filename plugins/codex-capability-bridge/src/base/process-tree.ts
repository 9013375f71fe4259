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

/** Undefined where it could not start, as at the limit of processes. */
function ps(...args: string[]): string | undefined {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const options = {
    env,
    encoding: 'utf8',
    windowsHide: true,
    maxBuffer: Number.POSITIVE_INFINITY,
  } as const;
  const { error, signal, stdout, stderr } = spawnSync('/bin/ps', args, options);
  return error || signal || (stderr && !stdout) ? undefined : stdout;
}

/** Null for a process that has ended, and undefined where that cannot be told. */
function startTime(pid: number): string | null | undefined {
  if (process.platform === 'win32') return undefined;
  if (process.platform !== 'linux') {
    const line = ps('-o', 'state=,lstart=', '-p', String(pid));
    return line === undefined
      ? undefined
      : (/^\s*[^Z\s]\S*\s+(.+)/.exec(line)?.[1]?.trim() ?? null);
  }
  try {
    const fields = statOf(pid);
    return fields[0] === 'Z' || fields[0] === 'X' ? null : fields[19];
  } catch (error) {
    return ['ENOENT', 'ESRCH'].includes(errorCode(error) ?? '') ? null : undefined;
  }
}

export function identify(pid: number): ProcessId {
  return { pid, started: startTime(pid) ?? undefined };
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

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Outside Linux a proof starts a program. No pid is reused this soon. */
const PROOF_KEPT_MS = process.platform === 'linux' ? 0 : 5000;
const provenUntil = new Map<string, number>();

/** A process of which nothing can be learned counts as alive, for as long as its pid is in use. */
export function isAlive(id: ProcessId): boolean {
  const { pid, started, pipe } = id;
  if (pipe !== undefined) return isSameProcess(id);
  if (!exists(pid)) return false;
  if (started === undefined) return true;
  const now = performance.now();
  for (const [key, until] of provenUntil) if (until <= now) provenUntil.delete(key);
  const key = `${pid} ${started}`;
  if (provenUntil.has(key)) return true;
  const found = startTime(pid);
  if (found !== undefined && found !== started) return false;
  provenUntil.set(key, now + PROOF_KEPT_MS);
  return true;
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
 * Ends the task's processes that left their group, as daemons do. On Windows, its job object does.
 * One that cleared its variables, as a sandbox's helper does, is still in the session of an `endedChildren`.
 */
export function killTagged(taskId: string, endedChildren: number[]): void {
  if (process.platform === 'win32') return;
  if (process.platform !== 'linux') {
    // Without a dash, "e" adds each process's variables to its command.
    const lines = ps('axeww', '-o', 'pid=,command=')?.split('\n') ?? [];
    const tagged = lines.filter((line) => `${line} `.includes(` ${TASK_TAG}=${taskId} `));
    for (const pid of tagged.map((line) => Number.parseInt(line, 10)))
      if (pid > 0 && pid !== process.pid) signalQuietly(pid, 'SIGKILL');
    return;
  }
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
