import { isAlive } from '../../base/process-tree.ts';
import { sleep } from '../../base/time.ts';
import { type Claim, readClaims } from '../../tasks/claims.ts';
import type { Store } from '../../tasks/store.ts';
import { killLeftovers } from '../../tasks/worker.ts';

const NESTED_WAIT_MS = 10_000;

function nestedIn(store: Store, taskId: string): Claim[] {
  return readClaims(store).filter(
    ({ parentIds, owner, purpose }) =>
      purpose === 'run' && parentIds?.includes(taskId) && isAlive(owner),
  );
}

/** Ends a task's nested tasks and stray processes, which must not write once its turn is over. */
export async function stopStragglers(
  store: Store,
  taskId: string,
  sparesTagged: boolean,
): Promise<void> {
  const giveUpAt = performance.now() + NESTED_WAIT_MS;
  for (let nested = nestedIn(store, taskId); nested.length > 0; nested = nestedIn(store, taskId)) {
    for (const claim of nested) store.requestCancel(claim.taskId);
    if (performance.now() > giveUpAt) break;
    await sleep(50);
  }
  if (!sparesTagged) killLeftovers(store, taskId);
}
