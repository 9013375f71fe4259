// A copy of the project lacks what git ignores and is too large. A test that skips without its data would pass there,
// so checks get to read the user's own. An old build must not be lent, and one run without any shows which is which.

import { join } from 'node:path';
import { isBuildFolder } from '../../base/tool-folders.ts';
import { Tree } from '../../base/tree.ts';
import { CheckMemory } from './memory.ts';
import { type CheckRound, countsOf, hasPassed } from './outcome.ts';
import { type CheckRun, runChecks, type Sweep } from './run.ts';
import type { Site } from './site.ts';

function withNoFileAt(root: string, paths: string[]): string[] {
  const tree = new Tree(root);
  return paths.filter(
    (path) => !tree.info(path) && tree.walk(path, 0, () => false).files.length === 0,
  );
}

function ranTheSame(one: CheckRound, other: CheckRound): boolean {
  const ran = countsOf(one)?.ran;
  return ran !== undefined && ran === countsOf(other)?.ran;
}

export async function runWithAllFiles(
  run: CheckRun,
  site: Site,
  sweep: Sweep,
): Promise<CheckRound> {
  const { mirrored, lacking = [] } = site;
  const runWith = (lent: string[]): Promise<CheckRound> =>
    runChecks(run, { ...site, lent }).finally(sweep);
  if (!mirrored || lacking.length === 0) return runWith([]);
  const memory = new CheckMemory(run, { lacking });
  const { lent: known } = memory.recall();
  if (known) return runWith(known);

  const alone = await runWith([]);
  const unbuilt = withNoFileAt(mirrored.root, lacking);
  if (alone.outcomes.every(({ result }) => result.sandboxed === false)) return alone;
  // After a pass an old build can do no harm, and a folder that the checks write may hold data too.
  const mayBeData = (path: string): boolean =>
    unbuilt.includes(path) || !isBuildFolder(join(mirrored.source, path));
  const lent = hasPassed(alone) ? lacking.filter(mayBeData) : unbuilt;
  const round = lent.length > 0 ? await runWith(lent) : alone;
  const isUnbuiltEnough = lent.length === unbuilt.length || ranTheSame(alone, round);
  // A run that failed has not shown all that it builds.
  if (hasPassed(round) && isUnbuiltEnough) memory.remember({ lent: unbuilt });
  return round;
}
