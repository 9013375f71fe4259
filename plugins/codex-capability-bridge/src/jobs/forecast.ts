// What a settling would change, and the worst verdict on that. Whoever asks a person to decide reads this.

import type { SettleAction } from '../base/next.ts';
import { trace } from '../base/trace.ts';
import { diffStatOf } from '../patch/diff.ts';
import { compose, type Patch, pathsOf, rebase } from '../patch/patch.ts';
import type { Shown } from '../rpc/mcp-server.ts';
import { membersOf, shownMember } from '../tasks/group.ts';
import type { TaskRecord } from '../tasks/record.ts';
import type { DiffStat, TaskResult } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { stepsOfApply } from '../work/apply.ts';
import { type Layer, readBase } from '../work/base.ts';
import { editedSinceChecks } from '../work/hand-edits.ts';
import { type Extent, readJournal, type SettleRequest } from '../work/journal.ts';
import { layersMovedBy } from '../work/layers.ts';
import { doubtfulAmong, turnsWithBase } from '../work/other-turns.ts';
import { stepsOfUndo } from '../work/undo.ts';
import { versionWith } from '../work/version.ts';
import { type Content, Work, withEarlierTurns, worksOfThread } from '../work/work.ts';
import { currentRecord } from './current-record.ts';
import { sumOf } from './settle-several.ts';

export interface Intent extends Pick<Extent, 'paths' | 'wholeThread'> {
  /** With none, it is an apply for work that waits in a worktree, and else all that the task has made. */
  action?: SettleAction | 'branch';
}

export interface Forecast {
  /** Of a race, this is the attempt's. */
  taskId: string;
  name: string;
  attempt?: number;
  /** Absent where it cannot be told. The settling itself then says why. */
  size?: DiffStat & { deleted: number };
  /** How many other tasks' work is counted in `size`. */
  bases: number;
  /** Of the turn that ended worst, unless a later one has made that good. */
  verdict: TaskResult;
  /** The name of that turn, where it is not the work's last. */
  verdictOf?: string;
  /** The files that were edited by hand after the checks. */
  edited: string[];
  shown: Shown;
}

/** All that it has made, with what it stands on, wherever that is now. */
async function wholeOf(work: Work, own: Patch): Promise<Patch> {
  const patches: Patch[] = [];
  for (const part of withEarlierTurns(work)) {
    const { layers = [], laid = [] } = readBase(work.store, part.id) ?? {};
    const made = part === work ? own : ordinaryIn(await part.contentToShow());
    const all = compose([...layers.map(({ changes }) => changes), laid, made]);
    for (const { before, after } of all)
      for (const state of [before, after]) work.blobs.adopt(state, part.blobs);
    patches.push(rebase(all, part.root, work.root));
  }
  return compose(patches);
}

function ordinaryIn({ changes }: Content): Patch {
  return changes.filter(({ reason }) => !reason);
}

async function changesOf(
  request: SettleRequest,
  action: Intent['action'],
  own: Patch,
): Promise<{ changes: Patch; layers: Layer[] }> {
  const { store, work } = request;
  if (action === 'apply')
    return { changes: await stepsOfApply(request, own), layers: layersMovedBy(work, action) };
  if (action === 'undo')
    return { changes: await stepsOfUndo(request), layers: layersMovedBy(work, action) };
  if (action === 'branch')
    return { changes: await wholeOf(work, own), layers: readBase(store, work.id)?.layers ?? [] };
  return { changes: own, layers: [] };
}

async function measure(
  work: Work,
  content: Content,
  { action, paths, wholeThread }: Intent,
): Promise<Pick<Forecast, 'size' | 'bases'>> {
  const { store, record } = work;
  const unfinished = readJournal(store, work.id);
  const request = { store, record, work, paths, wholeThread, unfinished };
  const { changes, layers } = await changesOf(request, action, ordinaryIn(content));
  const changed = new Set(pathsOf(changes));
  const counted = layers.filter((layer) => layer.changes.some(({ path }) => changed.has(path)));
  const deleted = changes.filter(({ after }) => !after).length;
  return {
    size: { ...(await diffStatOf(changes, work.blobs)), deleted },
    bases: new Set(counted.map(({ id }) => id)).size,
  };
}

function untold(error: unknown): undefined {
  trace('forecast', error);
}

/** Oldest first. */
function turnsConcerned(work: Work, { action, wholeThread }: Intent): TaskRecord[] {
  if (action === 'discard') return work.turns;
  if (action === 'branch') return withEarlierTurns(work).flatMap(turnsWithBase);
  if (wholeThread) return worksOfThread(work.store, work.record).reverse().flatMap(turnsWithBase);
  return turnsWithBase(work);
}

export async function forecastOf(
  store: Store,
  taskId: string,
  given: Intent = {},
): Promise<Forecast> {
  const named = await currentRecord(store, taskId);
  const work = new Work(store, store.read(shownMember(named.result) ?? taskId));
  const intent = { ...given, action: given.action ?? (work.hasWorktree ? 'apply' : undefined) };
  // It is read once, so that the size, the edits and the version are of the same bytes.
  const content = await work.contentToShow().catch(untold);
  const first = work.turns[0] ?? work.record;
  const last = work.turns.at(-1) ?? work.record;
  const attempt = membersOf(named.result).find((each) => each.taskId === work.record.taskId);
  const label = attempt ? named.result.label : (last.result.label ?? first.result.label);
  const isRunning = last.result.status === 'running';
  const doubtful = isRunning ? [] : doubtfulAmong(turnsConcerned(work, intent));
  const worst = doubtful.findLast(({ result }) => result.failure) ?? doubtful.at(-1) ?? last;
  const measured =
    content && !isRunning ? await measure(work, content, intent).catch(untold) : undefined;
  return {
    taskId: work.record.taskId,
    name: label ?? first.title,
    attempt: attempt?.number,
    size: measured?.size,
    bases: measured?.bases ?? 0,
    verdict: worst.result,
    verdictOf: worst.taskId === last.taskId ? undefined : (worst.result.label ?? worst.title),
    edited: content ? editedSinceChecks(work, content.changes) : [],
    shown: { workId: work.id, version: content ? versionWith(work, content) : '' },
  };
}

/** One for each task. But what has landed as one sum is undone as that. */
export function forecastsOf(store: Store, taskIds: string[], intent: Intent): Promise<Forecast[]> {
  const records = taskIds.flatMap((taskId) => store.tryRead(taskId) ?? []);
  const works = records.map((record) => new Work(store, record));
  const sum = intent.action === 'undo' && works.length > 1 && sumOf(store, works);
  return Promise.all((sum ? [sum] : taskIds).map((taskId) => forecastOf(store, taskId, intent)));
}
