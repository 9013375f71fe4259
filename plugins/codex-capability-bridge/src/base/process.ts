import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { Env } from './config.ts';
import { killTree } from './process-tree.ts';
import { LONGEST_SECRET, redact } from './redact.ts';
import { parseOrUndefined } from './schema.ts';
import { sliceWhole } from './text.ts';
import { deferred, settlesWithin, whenAborted } from './time.ts';
import { trace } from './trace.ts';

/** A program and its arguments. Never a shell string. */
export interface Command {
  file: string;
  args: string[];
}

export interface StartOptions {
  cwd?: string;
  env: Env;
  onSpawn?: (pid: number) => void;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program could not be started at all. */
  startError?: Error;
}

const STDERR_TAIL_CHARS = 16_000;
const STDERR_KEPT_CHARS = 2 * (STDERR_TAIL_CHARS + LONGEST_SECRET);
const KILL_AFTER_MS = 1000;
/** A grandchild can hold the pipes open for ever, so output gets only this long to drain after the exit. */
const DRAIN_MS = 250;
const MAX_DRAINS = 8;

export function withArgs(command: Command, ...args: string[]): Command {
  return { file: command.file, args: [...command.args, ...args] };
}

export function describeExit({ code, signal, startError }: Exit): string {
  if (startError) return `could not be started (${startError.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

/** On a busy machine the timer can be due before the output is read. So it ends only after a pause in which none came. */
async function drained(stdout: Readable, closed: Promise<unknown>): Promise<void> {
  const bytesRead = (): number => (stdout as Socket).bytesRead;
  for (let pause = 0; pause < MAX_DRAINS; pause++) {
    const before = bytesRead();
    if (await settlesWithin(closed, DRAIN_MS)) return;
    await setImmediate();
    if (bytesRead() === before) return;
  }
}

/** A child that leads its own process group, so that it can be ended with all that it started. */
export class Child {
  /** A program that could not be started has no pid, and streams that lead nowhere. */
  readonly process: { pid?: number; stdin: Writable; stdout: Readable };
  /** Never rejects. */
  readonly exited: Promise<Exit>;
  private rawStderr = '';
  private hasExited = false;

  constructor({ file, args }: Command, { cwd, env, onSpawn }: StartOptions) {
    trace('spawn', file, args[0]);
    const { promise, resolve } = deferred<Exit>();
    const failToStart = (startError: Error): void =>
      resolve({ code: null, signal: null, startError });
    this.exited = promise;
    try {
      // On Windows a child that is not detached shares our job object, which ends it when we end.
      const child = spawn(file, args, {
        cwd,
        env,
        detached: process.platform !== 'win32',
        windowsHide: true,
      });
      const closed = new Promise((done) => child.once('close', done));
      child.on('error', failToStart).once('exit', async (code, signal) => {
        // Right after the exit, the id can still only belong to our own group.
        if (process.platform !== 'win32') this.kill('SIGKILL');
        this.hasExited = true;
        await drained(child.stdout, closed);
        resolve({ code, signal });
      });
      child.stdin.on('error', () => {});
      child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
        this.rawStderr = (this.rawStderr + chunk).slice(-STDERR_KEPT_CHARS);
      });
      this.process = child;
    } catch (error) {
      // For some faults (ENOTDIR, E2BIG, ETXTBSY) Node throws, where for others it emits an event.
      failToStart(error as Error);
      this.process = {
        stdin: new PassThrough().on('error', () => {}).resume(),
        stdout: new PassThrough().end(),
      };
    }
    if (this.process.pid) onSpawn?.(this.process.pid);
  }

  /** The end of what it wrote to stderr, masked. Where the start is lost, so is any secret that the cut went through. */
  get stderr(): string {
    const masked = redact(this.rawStderr);
    const unsafe = this.rawStderr.length === STDERR_KEPT_CHARS ? LONGEST_SECRET : 0;
    return sliceWhole(masked, Math.max(unsafe, masked.length - STDERR_TAIL_CHARS));
  }

  /** Closes stdin, then escalates to SIGTERM after `graceMs`, then to SIGKILL. */
  async stop(graceMs = 0): Promise<Exit> {
    this.process.stdin.end();
    if (graceMs === 0 || !(await settlesWithin(this.exited, graceMs))) this.kill('SIGTERM');
    if (!(await settlesWithin(this.exited, KILL_AFTER_MS))) this.kill('SIGKILL');
    return this.exited;
  }

  private kill(signal: NodeJS.Signals): void {
    if (this.process.pid && !this.hasExited) killTree(this.process.pid, signal);
  }
}

interface RunOptions extends StartOptions {
  input?: string | Uint8Array;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** The program is stopped once it has printed more than this. */
  maxBytes?: number;
  /** Takes the output as it comes, in place of `stdout`. */
  onOutput?: (chunk: Buffer) => void;
}

export interface RunResult extends Exit {
  stdout: Buffer;
  stderr: string;
  stoppedBy?: 'timeout' | 'signal' | 'size';
}

/** Runs a program to its end. Success, failure and a failed start all come back in one shape. */
export async function run(command: Command, options: RunOptions): Promise<RunResult> {
  const {
    input,
    timeoutMs = 30_000,
    signal,
    maxBytes = Number.POSITIVE_INFINITY,
    onOutput,
  } = options;
  const child = new Child(command, options);
  const chunks: Buffer[] = [];
  let size = 0;
  let stoppedBy: RunResult['stoppedBy'];
  const stop = (reason: RunResult['stoppedBy']): void => {
    if (!stoppedBy) void child.stop();
    stoppedBy ??= reason;
  };
  const timer = setTimeout(stop, timeoutMs, 'timeout');
  const stopListening = whenAborted(signal, () => stop('signal'));
  child.process.stdout.on('data', (chunk: Buffer) => {
    if (onOutput) return onOutput(chunk);
    if (size <= maxBytes) chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) stop('size');
  });
  child.process.stdin.end(input);
  const exit = await child.exited;
  clearTimeout(timer);
  stopListening();
  return { ...exit, stdout: Buffer.concat(chunks), stderr: child.stderr, stoppedBy };
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The JSON that a CLI has printed. A version manager's wrapper may print lines before and after it. */
export function jsonIn({ stdout }: Pick<RunResult, 'stdout'>): unknown {
  const text = stdout.toString();
  const ends = Array.from(text.matchAll(/(?<=[\]}])\r?$/gm), ({ index }) => index).slice(-5);
  for (const { index: start } of text.matchAll(/^[[{]/gm)) {
    for (const end of ends.toReversed()) {
      const json = parseOrUndefined(text.slice(start, end));
      if (json !== undefined) return json;
    }
  }
  return undefined;
}
