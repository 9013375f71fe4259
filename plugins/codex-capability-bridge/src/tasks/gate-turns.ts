// What the review gate keeps between a host's prompt and the end of its turn.

import { mkdirSync, mkdtempSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats, namesIn, PRIVATE_FOLDER, unlessMissing } from '../base/files.ts';
import { removeTree } from '../base/removal.ts';
import type { Schema } from '../base/schema.ts';
import { readState, type Store } from './store.ts';

const KEPT_MS = 24 * 3_600_000;

/** A new folder for a baseline. It first clears out the turns that never ended. */
export async function makeTurnFolder({ gateFolder }: Store): Promise<string> {
  mkdirSync(gateFolder, PRIVATE_FOLDER);
  for (const path of namesIn(gateFolder).map((name) => join(gateFolder, name))) {
    const changedAt = linkStats(path)?.mtimeMs ?? Date.now();
    if (Date.now() - changedAt > KEPT_MS) await removeTree(path);
  }
  return mkdtempSync(join(gateFolder, 'turn-'));
}

/** Reads and removes a session's turn. Where a host has the hooks twice, only one of them gets it. */
export function takeTurn<T>(store: Store, sessionId: string, schema: Schema<T>): T | undefined {
  const path = store.gateFile(sessionId);
  const turn = readState(path, schema);
  return unlessMissing(() => {
    unlinkSync(path);
    return turn;
  });
}
