// A copy of the project lacks what git ignores and is too large. A test that skips without its data would pass there,
// so checks get to read the user's own. An old build must not be lent, and one run without any shows which is which.

import { join } from 'node:path';
import { isBuildFolder } from '../../base/tool-folders.ts';
import { Tree } from '../../base/tree.ts';
import { CheckMemory } from './memory.ts';
import { type CheckRound, hasPassed } from './outcome.ts';
import { type CheckRun, runChecks, type Sweep } from './run.ts';
import type { Site } from './site.ts';

function filesAt(root: string, path: string, limit = Number.POSITIVE_INFINITY): number {
  const tree = new Tree(root);
  return tree.info(path) ? 1 : tree.walk(path, limit, () => false).files.length;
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
  if (alone.outcomes.every(({ result }) => result.sandboxed === false)) return alone;
  const { source, root } = mirrored;
  const written = lacking.filter((path) => filesAt(root, path, 0) > 0);
  const isBuild = (path: string): boolean => {
    if (isBuildFolder(join(source, path))) return true;
    const twice = 2 * filesAt(root, path);
    const isMostlyRemade = filesAt(source, path, twice) < twice;
    // After a pass, an old build can do no harm.
    return isMostlyRemade && !hasPassed(alone);
  };
  const lent = lacking.filter((path) => !written.includes(path) || !isBuild(path));
  const round = lent.length > 0 ? await runWith(lent) : alone;
  // What the checks write must be there before the links are. A run that failed has not shown all of that.
  const isSettled = hasPassed(round) && written.every((path) => isBuildFolder(join(source, path)));
  if (isSettled) memory.remember({ lent });
  return round;
}
