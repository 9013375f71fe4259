// What the review gate keeps between a host's prompt and the end of its turn.

import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { removeIfFirst } from '../base/removal.ts';
import type { Schema } from '../base/schema.ts';
import { readState, type Store } from './store.ts';

export function makeTurnFolder({ gateFolder }: Store): string {
  mkdirSync(gateFolder, PRIVATE_FOLDER);
  return mkdtempSync(join(gateFolder, 'turn-'));
}

/** Reads and removes a session's turn. Where a host has the hooks twice, only one of them gets it. */
export function takeTurn<T>(store: Store, sessionId: string, schema: Schema<T>): T | undefined {
  const path = store.gateFile(sessionId);
  const turn = readState(path, schema);
  return removeIfFirst(path) ? turn : undefined;
}
