// The page as a host of the tools.

import { resolve } from 'node:path';
import type { Flags } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { inWords } from '../base/next.ts';
import { pacedFilter } from '../base/pace.ts';
import type { JsonObject } from '../base/schema.ts';
import { Tree } from '../base/tree.ts';
import { forecastOf } from '../jobs/forecast.ts';
import { diffRootOf } from '../jobs/query/diff.ts';
import { NO_COPIES } from '../patch/blobs.ts';
import { type Patch, pathsOf, rebase, sameState } from '../patch/patch.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { isTaskId } from '../tasks/record.ts';
import type { Store } from '../tasks/store.ts';
import { settlingOf } from '../tools/core/tasks.ts';
import { dispatch } from '../tools/dispatch.ts';
import { type Call, callWhole } from '../tools/whole.ts';
import { forPage } from '../tools/wording/for-page.ts';
import { forecastFacts } from '../tools/wording/forecast-line.ts';
import { carrierOf, standingCarriers } from '../work/layers.ts';
import { versionOfWork } from '../work/version.ts';
import { Work } from '../work/work.ts';
import type { CallReply, CallRequest, ForecastReply, Progress } from './protocol.ts';

/** What the page takes over from the command that opened it. */
export interface Site {
  project: string;
  flags: Flags;
  roots: Host['roots'];
  store: Store;
}

/** A browser has few connections, so a steer that must wait returns, and the page shows its receipt. */
const WAIT_SECONDS = '1';

export function callsOf(
  { flags, roots }: Site,
  signal: AbortSignal,
  { pageId, ...more }: Pick<Host, 'ask' | 'shown'> & { pageId?: string } = {},
): Call {
  const host: Host = { signal, meta: {}, roots, progress() {}, ...more };
  const pageFlags = { ...flags, '--wait': WAIT_SECONDS };
  return async (tool, args) => {
    const { outcome } = await dispatch(tool, args, pageFlags, host, (next) =>
      inWords(next, (step) => forPage(step, pageId ?? args.taskId)),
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

/** Its steps that are in the folder, by its own apply or by that of a sum or stack. */
function landedSteps(work: Work): Patch {
  const { store, id, root } = work;
  const carried = standingCarriers(store, id).flatMap(({ by, layer }) =>
    rebase(layer.changes, new Work(store, store.read(by)).root, root),
  );
  return [...work.standing, ...carried];
}

async function progressOf(store: Store, taskId: string): Promise<Progress> {
  const work = new Work(store, store.read(taskId));
  const tree = new Tree(work.root);
  // The user may have taken it out again, as with "git checkout".
  const standing = await pacedFilter(
    landedSteps(work),
    ({ path, before }) => !sameState(work.blobs.capture(tree, path, NO_COPIES), before),
  );
  return {
    inFolder: pathsOf(rebase(standing, work.root, diffRootOf(work))),
    isOpen: work.hasWorktree,
    hasSeveralTurns: work.turns.length > 1,
    carrierId: carrierOf(work),
    shown: { workId: work.id, version: await versionOfWork(work) },
  };
}

export async function forecastFor(
  site: Site,
  args: JsonObject,
  signal: AbortSignal,
): Promise<ForecastReply> {
  const call = callsOf(site, signal);
  // The tool refuses a task of another project.
  const { taskId } = await call('get_bridge_task', { taskId: args.taskId });
  if (!taskId) return {};
  const intent = settlingOf(await withWholePaths(site, call, args));
  const forecast = await forecastOf(site.store, taskId, intent);
  return { facts: forecastFacts(forecast), shown: forecast.shown };
}

async function diffReply({ store }: Site, call: Call, args: JsonObject): Promise<CallReply> {
  // Before the diff, so that a change in between is refused, and never applied unseen.
  const progress = await progressOf(store, String(args.taskId)).catch(() => undefined);
  const outcome = await callWhole(call, 'get_bridge_task', args);
  // A refusal has no id.
  return outcome.taskId && outcome.status !== 'running' ? { outcome, progress } : { outcome };
}

export async function answerCall(
  site: Site,
  { tool, args, approved, pageId, shown }: CallRequest,
  signal: AbortSignal,
): Promise<CallReply> {
  let question: string | undefined;
  const ask: Host['ask'] = async (asked) => {
    if (asked === approved) return 'approved';
    question = asked;
    return 'unanswered';
  };
  const call = callsOf(site, signal, { ask, pageId, shown });
  if (args.detail === 'diff') return diffReply(site, call, args);
  const outcome = await call(tool, await withWholePaths(site, call, args));
  const changedAt =
    pageId && isTaskId(pageId)
      ? targetStats(site.store.taskFile(pageId, 'record'))?.mtimeMs
      : undefined;
  return { outcome, question, changedAt };
}
