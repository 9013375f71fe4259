import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, PRIVATE_FOLDER } from '../base/files.ts';
import { randomHex } from '../base/ids.ts';
import { isAlive, type ProcessId, thisProcess } from '../base/process-tree.ts';
import { sleep } from '../base/time.ts';
import { readState, type Store, writeState } from './store.ts';

/** What a live process holds. Claims are the bridge's only locks, and a dead holder's claim binds no one. */
export interface Claim {
  purpose: 'run' | 'worker' | 'settle' | 'recover';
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

export function readClaims(store: Store): StoredClaim[] {
  const folder = join(store.home, 'claims');
  const files = namesIn(folder).filter((name) => name.endsWith('.json'));
  return files.flatMap((name) => {
    const claim = readState<Claim>(join(folder, name));
    return claim ? [{ ...claim, file: join(folder, name) }] : [];
  });
}

export function dropClaims(store: Store, isDone: (claim: Claim) => boolean): void {
  for (const { file } of readClaims(store).filter(isDone)) rmSync(file, { force: true });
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
  mkdirSync(join(store.home, 'claims'), PRIVATE_FOLDER);
  const file = join(store.home, 'claims', `${claim.taskId}.${randomHex(8)}.json`);
  const held: HeldClaim = {
    release: () => rmSync(file, { force: true }),
    handTo: (owner) => writeState(file, { ...claim, owner }),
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
