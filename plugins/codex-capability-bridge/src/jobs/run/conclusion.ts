// The last steps of a task, which its owner and a recovery take alike.

import { messageOf, unlessThrows } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import { commitChanges } from '../../checkout/commits.ts';
import { takeBackCheckWrites } from '../../judges/checks/checkpoint.ts';
import type { Store } from '../../tasks/store.ts';
import { Work } from '../../work/work.ts';
import {
  addToIsolatedWork,
  type Isolation,
  readIsolatedWork,
  removeIsolation,
} from '../../work/worktree-state.ts';
import { type Attribution, attribute } from './attribution.ts';
import { clearPlaceholders } from './placeholders.ts';
import type { Recorder } from './recorder.ts';
import { leftSandbox, type RecoveryState } from './recovery-state.ts';

function notMeasured(reason: string): Attribution {
  const message = `Changed files were not measured, and cannot be undone. ${reason}`;
  return { warnings: [{ code: 'not_measured', message }] };
}

/** The baseline may be the only copy of what the agent deleted, so it outlives the task. */
function notMeasuredYet(store: Store, taskId: string, reason: string): Attribution {
  unlessThrows(() => store.keepBaseline(taskId));
  const message = `Changed files were not measured: ${reason.replace(/\.?$/, '.')}`;
  const next = advise`The copies from before the task are kept: once that is mended, ${settling(taskId, 'undo')} can use them.`;
  return { warnings: [{ code: 'not_measured', message, next }] };
}

/** Commits the turn's work. A worktree in which no turn ever began holds nothing, and is removed. */
async function commitTurn(store: Store, recorder: Recorder, isolation: Isolation): Promise<void> {
  const { taskId, title } = recorder.record;
  const { threadId, agent, changedFiles = [] } = recorder.result;
  const work = readIsolatedWork(store, isolation.id);
  const neverBegan = !work || (!threadId && changedFiles.length === 0 && !recorder.record.isSum);
  if (isolation.id === taskId && neverBegan) {
    await removeIsolation(store, isolation);
    recorder.forgetWorktree();
    return;
  }
  if (!work) return;
  const saved = [...recorder.fold.saved].map((path) => ({ path, isFile: true }));
  if (saved.length > 0) addToIsolatedWork(store, work, saved);
  const made = new Work(store, recorder.record);
  const changes = made.measuredTurn()?.changes ?? [];
  const filtered = await commitChanges(isolation, changes, made.blobs, {
    message: `${title.slice(0, 72)}\n\nTask ${taskId}, by ${agent}.\n`,
    uncommitted: work.uncommitted ?? [],
  });
  if (filtered.length === 0) return;
  const message = `These files need a git filter, which the bridge never runs, so they are not on the branch: ${listSome(filtered)}. They are applied like the others.`;
  recorder.append({ type: 'warning', code: 'filter_skipped', message });
}

async function measure(
  store: Store,
  recorder: Recorder,
  recoveryState: RecoveryState,
): Promise<Attribution> {
  const { taskId } = recorder.record;
  const { edited, saved } = recorder.fold;
  const wasLetOut = leftSandbox(recoveryState, recorder.result);
  try {
    await takeBackCheckWrites(store, taskId);
    clearPlaceholders(store, taskId, recoveryState);
    if (recoveryState.baseline)
      return await attribute(store, taskId, recoveryState, recoveryState.baseline, {
        edited,
        saved,
        wasLetOut,
      });
    return { warnings: [] };
  } catch (error) {
    if (!recoveryState.baseline || recoveryState.isolation) return notMeasured(messageOf(error));
    return notMeasuredYet(store, taskId, messageOf(error));
  }
}

/** Once no process of the task is left: measures its work, and commits it if it is isolated. */
export async function measureAndCommit(
  store: Store,
  recorder: Recorder,
  recoveryState: RecoveryState,
): Promise<void> {
  const { warnings, ...measurement } = await measure(store, recorder, recoveryState);
  recorder.append({ type: 'measured', ...measurement });
  for (const warning of warnings) recorder.append({ type: 'warning', ...warning });
  if (!recoveryState.isolation) return;
  await commitTurn(store, recorder, recoveryState.isolation).catch((error) => {
    const message = `The work is in the worktree, but not on its branch: ${messageOf(error)}`;
    recorder.append({ type: 'warning', code: 'not_committed', message });
  });
}
