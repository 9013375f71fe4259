// A copy of the project lacks what git ignores and is too large. A test that skips without its data would pass there,
// so checks get to read the user's own. An old build must not be lent, and one run without any shows which is which.

import { isInsideAny } from '../../base/paths.ts';
import { isClutter } from '../../base/tool-folders.ts';
import { Tree } from '../../base/tree.ts';
import type { Loans } from '../../checkout/loans.ts';
import { pathsOf } from '../../patch/patch.ts';
import { CheckMemory } from './memory.ts';
import { stemOf } from './orphans.ts';
import { type CheckRound, failuresOf, hasPassed } from './outcome.ts';
import { type CheckRun, runChecks, type Sweep } from './run.ts';
import type { Site } from './site.ts';

/** The checks may have begun to write what was lent as a link. */
const REFUSED = /read-only file system|operation not permitted|EROFS/i;

function loansOf(paths: string[], { deleted = [] }: CheckRun, { access }: Site): Loans {
  const stems = new Set(deleted.map(stemOf));
  const denied = pathsOf(access.denied ?? []);
  return {
    paths,
    isLeftOut: (file) => stems.has(stemOf(file)),
    mayCopy: (file) => !isInsideAny(denied, file),
  };
}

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
  const runWith = (paths: string[]): Promise<CheckRound> =>
    runChecks(run, { ...site, loans: loansOf(paths, run, site) }).finally(sweep);
  if (!mirrored || lacking.length === 0) return runWith([]);
  const memory = new CheckMemory(run, { lacking });
  const { lent: known } = memory.recall();
  const asKnown = known && (await runWith(known));
  if (asKnown && !failuresOf(asKnown).some(({ output }) => REFUSED.test(output))) return asKnown;

  const alone = await runWith([]);
  if (alone.outcomes.every(({ result }) => result.sandboxed === false)) return alone;
  const { source, root } = mirrored;
  const written = lacking.filter((path) => filesAt(root, path, 0) > 0);
  const isMadeAnew = (path: string): boolean => {
    const twice = 2 * filesAt(root, path);
    // After a pass, an old build can do no harm.
    return isClutter(path) || (!hasPassed(alone) && filesAt(source, path, twice) < twice);
  };
  const lent = lacking.filter((path) => !written.includes(path) || !isMadeAnew(path));
  const round = lent.length > 0 ? await runWith(lent) : alone;
  // What the checks write must be there before the links are. A run that failed has not shown all of that.
  if (hasPassed(round) && written.every(isClutter)) memory.remember({ lent });
  return round;
}
