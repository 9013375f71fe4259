// The page as a host of the tools.

import { resolve } from 'node:path';
import type { Flags } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { inWords } from '../base/next.ts';
import type { JsonObject } from '../base/schema.ts';
import { diffRootOf } from '../jobs/query/diff.ts';
import { pathsOf, rebase } from '../patch/patch.ts';
import type { Host } from '../rpc/mcp-server.ts';
import type { Store } from '../tasks/store.ts';
import { dispatch } from '../tools/dispatch.ts';
import { type Call, callWhole } from '../tools/whole.ts';
import { forPage } from '../tools/wording/for-page.ts';
import { Work } from '../work/work.ts';
import type { CallReply, CallRequest, Progress } from './protocol.ts';

/** What the page takes over from the command that opened it. */
export interface Site {
  project: string;
  flags: Flags;
  roots: Host['roots'];
  store: Store;
}

/** A browser has few connections, so a steer that must wait returns, and the page shows its receipt. */
const WAIT_SECONDS = '1';

export function callsOf({ flags, roots }: Site, signal: AbortSignal, ask?: Host['ask']): Call {
  const host: Host = { signal, meta: {}, roots, progress() {}, ask };
  const pageFlags = { ...flags, '--wait': WAIT_SECONDS };
  return async (tool, args) => {
    const { outcome } = await dispatch(tool, args, pageFlags, host, (next) =>
      inWords(next, (step) => forPage(step, args.taskId)),
    );
    return outcome;
  };
}

/** A diff's paths may start above the task's folder, where those of a settling start. */
async function withWholePaths({ store }: Site, call: Call, args: JsonObject): Promise<JsonObject> {
  const { paths } = args;
  if (!Array.isArray(paths)) return args;
  const { taskId, cwd = '' } = await call('get_bridge_task', { taskId: args.taskId });
  if (!taskId) return args;
  const root = unlessThrows(() => diffRootOf(new Work(store, store.read(taskId)))) ?? cwd;
  return { ...args, paths: paths.map((path) => resolve(root, String(path))) };
}

function progressOf(store: Store, taskId: string): Progress {
  const work = new Work(store, store.read(taskId));
  const inFolder = pathsOf(rebase(work.standing, work.root, diffRootOf(work)));
  return { inFolder, isOpen: work.hasWorktree };
}

async function diffReply({ store }: Site, call: Call, args: JsonObject): Promise<CallReply> {
  const outcome = await callWhole(call, 'get_bridge_task', args);
  // A refusal has no id.
  const { taskId, status } = outcome;
  if (!taskId || status === 'running') return { outcome };
  return { outcome, progress: unlessThrows(() => progressOf(store, taskId)) };
}

export async function answerCall(
  site: Site,
  { tool, args, approved }: CallRequest,
  signal: AbortSignal,
): Promise<CallReply> {
  let question: string | undefined;
  const call = callsOf(site, signal, async (asked) => {
    if (asked === approved) return 'approved';
    question = asked;
    return 'unanswered';
  });
  if (args.detail === 'diff') return diffReply(site, call, args);
  const outcome = await call(tool, await withWholePaths(site, call, args));
  return { outcome, question };
}
