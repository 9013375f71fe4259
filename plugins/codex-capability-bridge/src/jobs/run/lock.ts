import { BridgeError } from '../../base/errors.ts';
import { inTurn, waitOrCancel } from '../../base/next.ts';
import { overlaps } from '../../base/paths.ts';
import { isAlive } from '../../base/process-tree.ts';
import { waits } from '../../base/waits.ts';
import { acquire, type Claim, dropClaims, type HeldClaim, readClaims } from '../../tasks/claims.ts';
import type { Store } from '../../tasks/store.ts';
import { recover, windUpTask } from './recovery.ts';

type Wanted = Omit<Claim, 'owner'>;

function sharesName(wanted: Wanted, other: Claim): boolean {
  return !!wanted.names?.some((name) => other.names?.includes(name));
}

/** A nested task shares the lock of the tasks above it. */
function clashes(wanted: Wanted, other: Claim): boolean {
  if (sharesName(wanted, other)) return true;
  if (wanted.parentIds?.includes(other.taskId)) return false;
  return !!wanted.paths?.some((path) => other.paths?.some((held) => overlaps(path, held)));
}

/** Takes the paths and names in `wanted` for this process alone, across all bridges that share the home. */
export async function lock(
  store: Store,
  wanted: Wanted,
  signal: AbortSignal,
  waitMs = waits().lockMs,
): Promise<HeldClaim> {
  // A dead holder's agent may still be running, and its changes must be measured before ours begin.
  const findDead = (): Claim[] =>
    readClaims(store).filter((other) => !isAlive(other.owner) && clashes(wanted, other));
  const claim = await acquire(
    store,
    wanted,
    (live) => live.find((other) => clashes(wanted, other)),
    waitMs,
    signal,
  );
  if ('blocker' in claim) {
    const { taskId, purpose } = claim.blocker;
    const what = sharesName(wanted, claim.blocker) ? 'this thread or worktree' : 'the same files';
    throw new BridgeError(
      'project_busy',
      `Task ${taskId} is ${purpose === 'settle' ? 'being settled in' : 'working in'} ${what}.`,
      inTurn(
        waitOrCancel(taskId),
        'Isolated tasks, and grants that do not overlap, run side by side.',
      ),
    );
  }
  for (const { taskId } of findDead()) {
    await recover(store, taskId, (recorder) => windUpTask(store, recorder)).catch(() =>
      dropClaims(store, (other) => other.taskId === taskId && !isAlive(other.owner)),
    );
  }
  return claim;
}
