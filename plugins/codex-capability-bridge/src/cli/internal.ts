// The two ways in which the bridge starts itself.

import { json } from 'node:stream/consumers';
import { shutDownAgents } from '../agents/registry.ts';
import { STOP_SIGNALS } from '../base/process.ts';
import { isAlive, thisProcess } from '../base/process-tree.ts';
import { waitWhile } from '../base/time.ts';
import { type Job, runAsWorker } from '../jobs/background.ts';
import { recoverAny } from '../jobs/current-record.ts';
import { HOST_GONE } from '../rpc/mcp-server.ts';
import { Store } from '../tasks/store.ts';

export async function workerMain([pipe]: string[]): Promise<number> {
  thisProcess(pipe);
  const stopper = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopper.abort(HOST_GONE));
  const job = (await json(process.stdin)) as Partial<Job>;
  await runAsWorker(job, {
    signal: stopper.signal,
    meta: {},
    roots: async () => [],
    progress() {},
  });
  await shutDownAgents();
  return 0;
}

export async function recoverMain([home = '', taskId = '']: string[]): Promise<number> {
  const store = new Store(home);
  const { owner } = store.read(taskId);
  // A dying process closes its pipes a moment before it is gone.
  await waitWhile(() => isAlive(owner), 2000);
  await recoverAny(store, taskId, true);
  return 0;
}
