// A task whose owner has died is wound up by whoever looks at it next.

import { BridgeError, toBridgeError } from '../base/errors.ts';
import { trace } from '../base/trace.ts';
import { isGroup, membersOf } from '../tasks/group.ts';
import type { TaskRecord } from '../tasks/record.ts';
import { withWarning } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { endRace } from './race/ending.ts';
import { raceAsItStands } from './race/present.ts';
import type { Recorder } from './run/recorder.ts';
import { abandonment, hasLeftovers, isAbandoned, recover, windUpTask } from './run/recovery.ts';

/** A group ends once each of its members has. */
async function windUpGroup(store: Store, recorder: Recorder): Promise<void> {
  for (const { taskId } of membersOf(recorder.result))
    await currentRecord(store, taskId).catch((error) => trace('member', error));
  await endRace(store, recorder, abandonment(store, recorder.record, recorder.result));
}

/** A task's reviews and variants die with it, and nobody looks at those by themselves. */
async function windUpSideTasks(store: Store, taskId: string): Promise<void> {
  const isOwn = (id: string): boolean =>
    store.has(id, 'live') && store.tryRead(id)?.result.partOf === taskId;
  for (const id of store.ids().filter(isOwn))
    await currentRecord(store, id).catch((error) => trace('side task', error));
}

/** `isPrompt`: its owner has only just died. */
export function recoverAny(store: Store, taskId: string, isPrompt = false): Promise<TaskRecord> {
  return recover(store, taskId, async (recorder) => {
    await windUpSideTasks(store, taskId);
    if (isGroup(recorder.result)) await windUpGroup(store, recorder);
    else await windUpTask(store, recorder, isPrompt);
  });
}

/** A task's record, which says "running" only while someone really runs it. */
export async function currentRecord(store: Store, taskId: string): Promise<TaskRecord> {
  const record = store.read(taskId);
  if (hasLeftovers(store, record))
    await recoverAny(store, taskId).catch((error) => trace('leftovers', error));
  if (!isAbandoned(store, record)) return raceAsItStands(store, record);
  return recoverAny(store, taskId).catch((error) => {
    if (error instanceof BridgeError) throw error;
    // A recovery needs room on the disk. Knowing that the task is over does not.
    const cause = toBridgeError(error);
    const message = `The task could not be wound up yet. ${cause.message}.`;
    const { next, ...ending } = abandonment(store, record, record.result);
    const result = { ...record.result, ...ending, lastActivity: undefined };
    return {
      ...record,
      next,
      result: withWarning(result, { code: 'not_recorded', message, next: cause.next }),
    };
  });
}
