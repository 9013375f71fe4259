// The checks of an isolated task.

import { listSome } from '../../base/text.ts';
import { layOver, type PatchWithBlobs } from '../../checkout/open.ts';
import { listPlaceholders, removePlaceholders } from '../../checkout/placeholders.ts';
import { pathsOf } from '../../patch/patch.ts';
import type { IsolatedWork } from '../../work/worktree-state.ts';
import { saveCheckpoint, takeBackCheckWrites } from './checkpoint.ts';
import { runWithAllFiles } from './lending.ts';
import type { CheckRound } from './outcome.ts';
import type { CheckRun, Sweep } from './run.ts';
import { worktreeSite } from './site.ts';

/** `overlay` is laid over the work for this round alone. */
export async function checkInWorktree(
  run: CheckRun,
  work: IsolatedWork,
  sweep: Sweep,
  overlay?: PatchWithBlobs,
): Promise<CheckRound> {
  const { id, store, access, control } = run;
  const site = await worktreeSite(store, work, access);
  await saveCheckpoint(store, id, work, access, overlay && pathsOf(overlay.patch));
  const placeholders = listPlaceholders(site.access, []);
  let round: CheckRound;
  try {
    if (overlay) await layOver(work.root, overlay);
    round = await runWithAllFiles(run, site, sweep);
  } finally {
    await sweep();
    removePlaceholders(placeholders, site.access, []);
    await takeBackCheckWrites(store, id);
  }
  const { hidden: wanted = [] } = site.access;
  const { hidden = wanted } = round;
  const ranBare = round.outcomes.some(({ result }) => result.sandboxed === false);
  const visible = [...wanted.filter((path) => ranBare || !hidden.includes(path)), ...site.exposed];
  if (visible.length > 0) {
    const message = `A check could still read the user's own ${listSome(visible, 5)}. That matters only to one that leaves the worktree by an absolute path.`;
    control.warn('not_hidden', message);
  }
  return { ...round, hidden };
}
