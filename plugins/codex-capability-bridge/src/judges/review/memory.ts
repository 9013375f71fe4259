// Which bytes the last reviews have seen, so that the gate need not pay for them again.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { PRIVATE_FOLDER, writeWhole } from '../../base/files.ts';
import { randomHex } from '../../base/ids.ts';
import { choice, optional } from '../../base/schema.ts';
import { isAtLeast, SEVERITIES, type Severity } from '../../base/severity.ts';
import { anyText, many, pair, stored } from '../../base/stored.ts';
import type { GivenChange } from '../../kinds/request.ts';
import type { Finding } from '../../tasks/result.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';

const MAX_REVIEWS = 20;

/** By absolute path. A deleted file has an empty hash. */
export type SeenFiles = [path: string, hash: string][];

const memorySchema = stored({
  reviews: many(
    stored({ files: many(pair(anyText, anyText)), worst: optional(choice(...SEVERITIES)) }),
  ),
});

export function rememberReview(store: Store, files: SeenFiles, [worst]: Finding[]): void {
  const file = store.reviewMemoryFile;
  const reviews = readState(file, memorySchema)?.reviews.slice(1 - MAX_REVIEWS) ?? [];
  unlessThrows(() => {
    mkdirSync(dirname(file), PRIVATE_FOLDER);
    writeState(file, { reviews: [...reviews, { files, worst: worst?.severity }] }, writeWhole);
  });
}

/** Whether each file has been reviewed as it is, and no review of it found anything as bad as `lowest`. */
export function havePassed(store: Store, files: SeenFiles, lowest: Severity): boolean {
  const reviews = (readState(store.reviewMemoryFile, memorySchema)?.reviews ?? []).map(
    ({ files: seen, worst }) => ({
      seen: new Map(seen),
      hasPassed: !worst || !isAtLeast(worst, lowest),
    }),
  );
  const passed = reviews.filter(({ hasPassed }) => hasPassed);
  const isAllAsIn = (seen: Map<string, string>): boolean =>
    [...seen].every(([path, hash]) => files.every((file) => file[0] !== path || file[1] === hash));
  // A failed review counts until one of its files has changed.
  const failed = reviews.filter(({ hasPassed, seen }) => !hasPassed && isAllAsIn(seen));
  return files.every(
    ([path, hash]) =>
      passed.some(({ seen }) => seen.get(path) === hash) &&
      !failed.some(({ seen }) => seen.has(path)),
  );
}

export function filesOfChange({ root, patch }: Pick<GivenChange, 'root' | 'patch'>): SeenFiles {
  return patch.map(({ path, after }) => [
    join(root, path),
    after ? (after.hash ?? randomHex(8)) : '',
  ]);
}
