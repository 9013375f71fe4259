// The empty files that sandboxes make, which are never work.

import { scratchBeyondGrant, writablePathsOf } from '../../access/access.ts';
import { AGENTS } from '../../agents/registry.ts';
import { isAlive } from '../../base/process-tree.ts';
import { isStandInName, removePlaceholders } from '../../checkout/placeholders.ts';
import { isEmptyFile } from '../../patch/blobs.ts';
import type { Change } from '../../patch/patch.ts';
import { readClaims } from '../../tasks/claims.ts';
import type { Store } from '../../tasks/store.ts';
import { loadRecoveryState, type RecoveryState } from './recovery-state.ts';

export function isPlaceholderName(path: string): boolean {
  const names = Object.values(AGENTS).flatMap(({ standIns }) => standIns);
  return isStandInName(path, names);
}

/** An empty file that a sandbox made or cleared, perhaps that of another task in the same folder. */
export function isStandIn({ path, before, after }: Change): boolean {
  return !(before && after) && isEmptyFile(before ?? after) && isPlaceholderName(path);
}

/** A task cannot make these folders again, since its sandbox closes the folder above them. */
function scratchOf(store: Store, taskId: string): string[] {
  const access = loadRecoveryState(store, taskId)?.access;
  return access ? scratchBeyondGrant(access) : [];
}

export function clearPlaceholders(
  store: Store,
  taskId: string,
  { placeholders, access }: RecoveryState,
): void {
  const others = readClaims(store).filter(
    (claim) => claim.taskId !== taskId && isAlive(claim.owner),
  );
  const own = writablePathsOf(access);
  // A task that holds the same path is one that waits to recover this one, or is nested with it.
  const held = others.flatMap(({ paths = [] }) => paths).filter((path) => !own.includes(path));
  const inUse = others.flatMap((claim) => scratchOf(store, claim.taskId));
  const unused = placeholders.filter((path) => !inUse.includes(path));
  removePlaceholders(unused, access, held);
}
