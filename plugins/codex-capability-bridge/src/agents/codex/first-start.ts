// Codex writes its built-in skills as it first starts on a home. Two that do so together delete
// each other's files, and still mark the set as whole, so that it stays broken.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../base/config.ts';
import { randomHex } from '../../base/ids.ts';
import { trace } from '../../base/trace.ts';
import { waits } from '../../base/waits.ts';
import { acquire, type Claim } from '../../tasks/claims.ts';
import { Store } from '../../tasks/store.ts';

export type Homes = Pick<Settings, 'home' | 'codexHome'>;

/** Runs `start` alone, across processes, while Codex's home lacks its built-in skills. */
export async function aloneIfFirst<T>(
  { home, codexHome }: Homes,
  signal: AbortSignal,
  start: () => Promise<T>,
): Promise<T> {
  const marker = join(codexHome, 'skills', '.system', '.codex-system-skills.marker');
  if (existsSync(marker)) return start();
  const otherStart = (live: Claim[]): Claim | undefined =>
    existsSync(marker) ? undefined : live.find(({ purpose }) => purpose === 'start');
  const wanted = { purpose: 'start' as const, taskId: randomHex(12) };
  // Neither a Codex that hangs nor a home that cannot be written keeps this one from starting.
  const claim = await acquire(
    new Store(home),
    wanted,
    otherStart,
    waits().startupMs / 3,
    signal,
  ).catch((error) => trace('first start', error));
  try {
    signal.throwIfAborted();
    return await start();
  } finally {
    if (claim && 'release' in claim) claim.release();
  }
}
