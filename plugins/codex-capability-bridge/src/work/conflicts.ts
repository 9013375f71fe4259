// A clash with later edits, and the way out of it.

import { join } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import {
  advise,
  inTurn,
  type Next,
  type SettleAction,
  settling,
  settlingOnly,
  undoingThread,
} from '../base/next.ts';
import type { AgentName } from '../base/product.ts';
import { listSome } from '../base/text.ts';
import { saveCopy } from '../checkout/copies.ts';
import type { Clash } from '../checkout/merge.ts';
import type { SettleRequest } from './journal.ts';
import { markersLeft } from './layers.ts';
import { laterWriters } from './other-turns.ts';
import { shownPaths } from './selection.ts';

/** More than this would not be typed, and may not fit in an error. */
export const MAX_SPELLED_OUT = 20;

/** By paths from `root`. */
interface Standoff {
  root: string;
  /** The files that could be settled without the others. */
  free: string[];
}

function conflict(
  request: SettleRequest,
  action: SettleAction,
  paths: string[],
  ...next: (Next | false)[]
): BridgeError {
  const isHalfMade = request.unfinished?.action === action;
  return new BridgeError(
    'conflict',
    `These files have been edited since, and clash with the ${action}: ${listSome(paths, 50)}.`,
    inTurn(
      isHalfMade ? `An earlier ${action} was cut short, and is half made.` : 'Nothing was changed.',
      ...next,
    ),
  );
}

/** The step that settles only the files that do not clash. */
export function withoutThose(
  request: SettleRequest,
  action: SettleAction,
  { root, free }: Standoff,
): Next | false {
  if (free.length === 0) return false;
  const paths = free.length > MAX_SPELLED_OUT ? [] : shownPaths(request, root, free);
  const step = settlingOnly(request.record.taskId, action, paths, request.wholeThread);
  return advise`To ${action} only the other files, use ${step}.`;
}

/** The task itself has left these unresolved, so the user's files are not at fault. */
function unresolved(request: SettleRequest, marked: string[], standoff: Standoff): BridgeError {
  const names = listSome(shownPaths(request, standoff.root, marked), 50);
  return new BridgeError(
    'conflict',
    `Conflict markers are left in ${names}.`,
    inTurn(
      `Nothing was changed. Resolve them in ${request.work.isolation.root}, or continue the thread and ask for that.`,
      withoutThose(request, 'apply', standoff),
    ),
  );
}

/** It saves the task's side of each clash, so that it can be resolved with no help from git. */
export function applyConflict(
  request: SettleRequest,
  clashes: Clash[],
  standoff: Standoff,
): BridgeError {
  const { store, record, work } = request;
  const marked = markersLeft(store, work.id, work.isolation.root).filter((path) =>
    clashes.some((clash) => clash.path === path),
  );
  if (marked.length > 0) return unresolved(request, marked, standoff);
  const folder = store.savedFolder(work.id, 'conflicts');
  const copies = clashes.flatMap(({ path, theirs }) =>
    theirs ? saveCopy(folder, path, theirs, work.blobs) : [],
  );
  const deleted = clashes.filter(({ theirs }) => !theirs).map(({ path }) => path);
  const shown = (paths: string[]): string[] => shownPaths(request, standoff.root, paths);
  return conflict(
    request,
    'apply',
    shown(clashes.map(({ path }) => path)),
    withoutThose(request, 'apply', standoff),
    !!record.result.agent &&
      advise`To have an agent bring the work up to date, use ${{ action: 'build-on', agent: record.result.agent as AgentName, taskIds: [record.taskId] }}.`,
    copies.length > 0 &&
      `The task's version of each, merged with yours between conflict markers where it is text, is in ${listSome(copies, 10)}. Resolve it, and copy it over your file.`,
    deleted.length > 0 && `The task deletes ${listSome(shown(deleted))}.`,
    work.hasWorktree && advise`Then drop the worktree with ${settling(record.taskId, 'discard')}.`,
  );
}

export async function undoConflict(
  request: SettleRequest,
  clashes: string[],
  standoff: Standoff,
  whereSaved: string,
): Promise<BridgeError> {
  const { store, record, wholeThread } = request;
  const { threadId } = record.result;
  const absolute = clashes.map((path) => join(standoff.root, path));
  const writers = await laterWriters(store, record, absolute);
  const inThread = writers.filter(({ result }) => threadId && result.threadId === threadId);
  const later = wholeThread ? writers.filter((writer) => !inThread.includes(writer)) : writers;
  const [latest] = later;
  const cure = latest
    ? advise`Task ${listSome(later.map(({ taskId }) => taskId))} changed them later. First use ${settling(latest.taskId, 'undo')}, then undo again.`
    : `Undo would lose those edits, so take the work out of these files by hand.${whereSaved}`;
  return conflict(
    request,
    'undo',
    shownPaths(request, standoff.root, clashes),
    cure,
    !wholeThread &&
      inThread.length > 0 &&
      advise`${undoingThread(record.taskId)} takes back the whole thread.`,
    withoutThose(request, 'undo', standoff),
  );
}
