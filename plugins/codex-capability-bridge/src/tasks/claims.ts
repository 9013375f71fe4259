import { mkdirSync } from 'node:fs';
import { PRIVATE_FOLDER, writeWhole } from '../base/files.ts';
import { randomHex } from '../base/ids.ts';
import { isAlive, type ProcessId, thisProcess } from '../base/process-tree.ts';
import { removeFile } from '../base/removal.ts';
import { choice, optional, type Schema } from '../base/schema.ts';
import { stored, texts } from '../base/stored.ts';
import { sleep } from '../base/time.ts';
import { processIdSchema, taskIdSchema } from './record.ts';
import { readState, type Store, writeState } from './store.ts';

/** What a live process holds. Claims are the bridge's only locks, and a dead holder's claim binds no one. */
export interface Claim {
  purpose: 'run' | 'worker' | 'settle' | 'recover' | 'start';
  taskId: string;
  owner: ProcessId;
  /** Paths that only the holder may write. */
  paths?: string[];
  /** Threads and worktrees that only the holder may use. */
  names?: string[];
  /** The tasks that this one is nested in. */
  parentIds?: string[];
}

export interface HeldClaim {
  release(): void;
  handTo(owner: ProcessId): void;
}

interface StoredClaim extends Claim {
  file: string;
}

const claimSchema: Schema<Claim> = stored({
  purpose: choice('run', 'worker', 'settle', 'recover', 'start'),
  taskId: taskIdSchema,
  owner: processIdSchema,
  paths: optional(texts),
  names: optional(texts),
  parentIds: optional(texts),
});

export function readClaims(store: Store): StoredClaim[] {
  return store.claimFiles().flatMap((file) => {
    const claim = readState(file, claimSchema);
    return claim ? [{ ...claim, file }] : [];
  });
}

export function dropClaims(store: Store, isDone: (claim: Claim) => boolean): void {
  for (const { file } of readClaims(store).filter(isDone)) removeFile(file);
}

/**
 * Each contender writes its claim first and then reads the others, so of two that clash at least one sees the other.
 * That one withdraws and tries again after a random pause. Gives the blocking claim once `waitMs` has passed.
 */
export async function acquire(
  store: Store,
  claim: Omit<Claim, 'owner'>,
  findBlocker: (live: Claim[]) => Claim | undefined,
  waitMs: number,
  signal?: AbortSignal,
): Promise<HeldClaim | { blocker: Claim }> {
  mkdirSync(store.claimsFolder, PRIVATE_FOLDER);
  const file = store.claimFile(claim.taskId, randomHex(8));
  const held: HeldClaim = {
    release: () => removeFile(file),
    handTo: (owner) => writeState(file, { ...claim, owner }, writeWhole),
  };
  const giveUpAt = performance.now() + waitMs;
  for (;;) {
    signal?.throwIfAborted();
    held.handTo(thisProcess());
    const blocker = findBlocker(
      readClaims(store).filter((other) => other.file !== file && isAlive(other.owner)),
    );
    if (!blocker) return held;
    held.release();
    if (performance.now() >= giveUpAt) return { blocker };
    await sleep(10 + Math.random() * 60, signal);
  }
}
