// Settles a group through its members, of which one may be in the folder. Each step is an ordinary settling, so it can be taken back.

import {
  BridgeError,
  invalid,
  stillRunning,
  toBridgeError,
  unlessThrows,
  type Warning,
} from '../../base/errors.ts';
import { advise, type SettleAction, settling } from '../../base/next.ts';
import type { Caller } from '../../kinds/request.ts';
import { amend } from '../../tasks/amend.ts';
import { shownMember } from '../../tasks/group.ts';
import { holderOf, type TaskRecord } from '../../tasks/record.ts';
import { removeHalfWritten } from '../../tasks/remove.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { readBase } from '../../work/base.ts';
import type { Extent } from '../../work/journal.ts';
import { Work } from '../../work/work.ts';
import { openTask } from '../query/tasks.ts';
import { lock } from '../run/lock.ts';
import { checkExtent, settle } from './task.ts';

/** An attempt's own state outranks those after it. */
const STATES = ['applied', 'undone', 'discarded'] as const;

function attemptsOf(store: Store, { result }: TaskRecord): TaskRecord[] {
  return (result.attempts ?? []).flatMap(({ taskId }) => store.tryRead(taskId) ?? []);
}

/** The race that a task is, or is an attempt of, or follows up in an attempt's worktree. */
function raceOf(store: Store, record: TaskRecord): TaskRecord | undefined {
  if (record.result.attempts) return record;
  const raceId = store.tryRead(holderOf(record))?.result.raceId;
  return raceId ? store.tryRead(raceId) : undefined;
}

/** Brings the race's record in line with those of its attempts. */
function noteStates(store: Store, raceId: string): void {
  const race = store.read(raceId);
  const records = attemptsOf(store, race);
  const states = new Map(records.map(({ taskId, result }) => [taskId, result.settled]));
  const attempts = race.result.attempts?.map((attempt) => ({
    ...attempt,
    settled: states.get(attempt.taskId),
  }));
  const isClosed = !records.some((record) => new Work(store, record).hasWorktree);
  const state = STATES.find((each) => [...states.values()].includes(each)) ?? 'discarded';
  const settled = isClosed ? state : undefined;
  const next = isClosed ? undefined : race.next;
  const chosen = landedAttempt(store, race)?.taskId ?? race.result.chosen;
  removeHalfWritten(store, race.taskId);
  const hasNews = race.result.attempts?.some(
    ({ taskId, settled }) => settled !== states.get(taskId),
  );
  if (!hasNews && settled === race.result.settled && chosen === race.result.chosen) return;
  amend(store, { ...race, next }, { type: 'settled', settled, attempts, chosen });
}

/** One that cannot be discarded does not keep the others. Gives the faults too. */
async function discardOpen(
  caller: Caller,
  race: TaskRecord,
): Promise<{ warnings: Warning[]; faults: BridgeError[] }> {
  const warnings: Warning[] = [];
  const faults: BridgeError[] = [];
  for (const attempt of attemptsOf(caller.store, race)) {
    if (!new Work(caller.store, attempt).hasWorktree) continue;
    try {
      const discarded = await settle(caller, attempt.taskId, 'discard');
      warnings.push(...(discarded.warnings ?? []));
    } catch (error) {
      faults.push(toBridgeError(error));
    }
  }
  return { warnings, faults };
}

function appliedAttempt(store: Store, race: TaskRecord): TaskRecord | undefined {
  return attemptsOf(store, race).find(({ result }) => result.settled === 'applied');
}

async function discardRace(caller: Caller, race: TaskRecord): Promise<TaskResult> {
  const { taskId, cwd, result } = race;
  const { warnings, faults } = await discardOpen(caller, race);
  if (faults[0]) throw faults[0];
  if (appliedAttempt(caller.store, race))
    throw invalid(
      `Race ${taskId} has been applied.`,
      advise`Take it back with ${settling(taskId, 'undo')}.`,
    );
  const next = advise`${settling(result.winner, 'apply')} brings an attempt's work back.`;
  return {
    status: 'completed',
    taskId,
    cwd,
    settled: 'discarded',
    changedFiles: [],
    warnings,
    next,
  };
}

/** The attempt of which some work is in the user's folder. */
function landedAttempt(store: Store, race: TaskRecord): TaskRecord | undefined {
  const isInFolder = (record: TaskRecord): boolean => new Work(store, record).standing.length > 0;
  return appliedAttempt(store, race) ?? attemptsOf(store, race).find(isInFolder);
}

/** No check has run on a mix of two attempts. */
function refuseIfRivalApplied(store: Store, race: TaskRecord, taskId: string): void {
  const landed = landedAttempt(store, race);
  if (!landed || landed.taskId === holderOf(store.read(taskId))) return;
  throw new BridgeError(
    'conflict',
    `Attempt ${landed.taskId} of this race has been applied${landed.result.settled === 'applied' ? '' : ' in part'}.`,
    advise`First take it back with ${settling(landed.taskId, 'undo')}.`,
  );
}

/** The attempt for which the race's id stands. */
function attemptMeant(store: Store, race: TaskRecord, action: SettleAction): string {
  const undone = attemptsOf(store, race).find(({ result }) => result.settled === 'undone');
  const meant = landedAttempt(store, race)?.taskId ?? shownMember(race.result) ?? undone?.taskId;
  if (meant) return meant;
  throw invalid(
    `Race ${race.taskId} has no winner.`,
    advise`Name one of its attempts instead, with ${settling(undefined, action)}.`,
  );
}

async function settleAttempt(
  caller: Caller,
  race: TaskRecord,
  taskId: string,
  action: SettleAction,
  extent: Extent,
): Promise<TaskResult> {
  if (action === 'apply') refuseIfRivalApplied(caller.store, race, taskId);
  const result = await settle(caller, taskId, action, extent);
  if (result.settled !== 'applied') return result;
  const { warnings, faults } = await discardOpen(caller, race);
  const kept = faults.map(
    ({ message, next }): Warning => ({
      code: 'attempt_kept',
      message: `Another attempt was not discarded. ${message}`,
      next,
    }),
  );
  return { ...result, warnings: [...(result.warnings ?? []), ...warnings, ...kept] };
}

/** A task may stand on attempts. Applying it settles their races, as applying those would. */
async function settleOnRaces(
  caller: Caller,
  taskId: string,
  action: SettleAction,
  extent: Extent,
): Promise<TaskResult> {
  const { store } = caller;
  const record = store.tryRead(taskId);
  const layers =
    (record && action !== 'discard' && readBase(store, holderOf(record))?.layers) || [];
  const races = layers.flatMap(({ id }) => {
    const attempt = store.tryRead(id);
    const race = attempt && raceOf(store, attempt);
    if (race && action === 'apply') refuseIfRivalApplied(store, race, id);
    return race ?? [];
  });
  const result = await settle(caller, taskId, action, extent);
  for (const race of races) {
    if (appliedAttempt(store, race)) await discardOpen(caller, race);
    unlessThrows(() => noteStates(store, race.taskId));
  }
  return result;
}

/** Settles any task. A race stands for its winner, and applying an attempt discards its rivals. */
export async function settleAny(
  caller: Caller,
  taskId: string,
  action: SettleAction,
  extent: Extent,
): Promise<TaskResult> {
  const { store } = caller;
  const stored = store.tryRead(taskId);
  const found = stored && raceOf(store, stored);
  if (!found) return settleOnRaces(caller, taskId, action, extent);
  const race = await openTask(caller, found.taskId);
  if (race.result.status === 'running') throw stillRunning(race.taskId, 'Race');
  // Else two attempts could each find that the other has not landed.
  const claim = await lock(
    store,
    { purpose: 'settle', taskId: race.taskId, names: [race.taskId] },
    caller.host.signal,
  );
  try {
    if (taskId !== race.taskId) return await settleAttempt(caller, race, taskId, action, extent);
    if (action === 'discard') {
      checkExtent(action, extent);
      return await discardRace(caller, race);
    }
    return await settleAttempt(caller, race, attemptMeant(store, race, action), action, extent);
  } finally {
    unlessThrows(() => noteStates(store, race.taskId));
    claim.release();
  }
}
