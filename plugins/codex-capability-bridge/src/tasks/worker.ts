import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { unlessThrows } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { isPipeHeld, newPipeName } from '../base/life-sign.ts';
import {
  identify,
  isAlive,
  isSameProcess,
  killTagged,
  killTree,
  type ProcessId,
  TASK_TAG,
} from '../base/process-tree.ts';
import { SERVER_PATH } from '../base/product.ts';
import { waitWhile } from '../base/time.ts';
import { waits } from '../base/waits.ts';
import { processIdSchema } from './record.ts';
import type { Store } from './store.ts';

function startDetached(store: Store, file: string, args: string[]): ChildProcess {
  // Without the tag, so that a nested task can still wind up when its parent's processes are swept away.
  const env = { ...process.env, [TASK_TAG]: undefined };
  const child = spawn(file, args, {
    cwd: store.home,
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  child.stdin?.on('error', () => {});
  return child;
}

interface Worker {
  id: ProcessId;
  /** The job goes over a pipe, so the task's text touches neither argv nor the disk. */
  send(job: object): Promise<void>;
}

export async function startWorker(store: Store): Promise<Worker> {
  const pipe = newPipeName();
  const args = [SERVER_PATH, 'internal-worker', ...(pipe ? [pipe] : [])];
  const child = startDetached(store, process.execPath, args);
  await once(child, 'spawn');
  // A record that named the pipe any earlier would be taken for a dead task's.
  if (pipe) await waitWhile(() => child.exitCode === null && !isPipeHeld(pipe), waits().startupMs);
  return {
    id: { ...identify(child.pid as number), ...(pipe && isPipeHeld(pipe) && { pipe }) },
    send: (job) => new Promise((resolve) => child.stdin?.end(JSON.stringify(job), resolve)),
  };
}

/**
 * Starts a 2 MB shell that waits on a pipe from this process. If the pipe closes without a line, this process has
 * died, and the shell becomes a bridge that winds the task up. The returned function disarms it.
 * On Windows the job object ends the children instead, and the task is wound up at the next look.
 */
export function startGuardian(store: Store, taskId: string): () => void {
  if (process.platform === 'win32') return () => {};
  const recover = [process.execPath, SERVER_PATH, 'internal-recover', store.home, taskId];
  const child = startDetached(store, '/bin/sh', [
    '-c',
    'read -r _ || exec "$@"',
    'codex-bridge-guardian',
    ...recover,
  ]);
  return () => child.stdin?.end('\n');
}

export function noteChild(store: Store, taskId: string, pid: number): void {
  try {
    appendFileSync(store.taskFile(taskId, 'children'), `${JSON.stringify(identify(pid))}\n`);
  } catch {
    // The child is running already, so the caller must get it. Its tag still leads to it.
  }
}

function childrenOf(store: Store, taskId: string): ProcessId[] {
  const lines = (readText(store.taskFile(taskId, 'children')) ?? '').split('\n');
  return lines.flatMap(
    (line) => unlessThrows(() => processIdSchema.parse(JSON.parse(line), '')) ?? [],
  );
}

/** Ends what the task's children have left behind. */
export function killLeftovers(store: Store, taskId: string): void {
  // An id that is in use again leads someone else's session.
  const ended = childrenOf(store, taskId).filter(({ pid }) => !isAlive({ pid }));
  killTagged(
    taskId,
    ended.map(({ pid }) => pid),
  );
}

/** Ends what a dead owner left running. */
export async function stopOrphans(store: Store, taskId: string): Promise<void> {
  const children = childrenOf(store, taskId);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const live = children.filter(isSameProcess);
    for (const { pid } of live) killTree(pid, signal);
    await waitWhile(() => live.some(isAlive), 1000);
  }
  killLeftovers(store, taskId);
}
