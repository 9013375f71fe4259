// One round of checks, at the site that suits it.

import { sep } from 'node:path';
import { hasKind } from '../../base/errors.ts';
import { isFolder } from '../../base/files.ts';
import { listSome } from '../../base/text.ts';
import { Repository } from '../../workspace/git.ts';
import { ignoredAmong } from '../../workspace/git-status.ts';
import { inMirror, type Mirrored } from '../../workspace/mirror-variables.ts';
import { listPlaceholders, removePlaceholders } from '../../workspace/placeholders.ts';
import { type IsolatedWork, readIsolatedWork } from '../run/isolated-work.ts';
import { saveCheckpoint, takeBackCheckWrites } from './checkpoint.ts';
import { type CheckRound, type CheckRun, runChecks } from './run.ts';
import {
  buildsBesideSources,
  type Site,
  throwawaySite,
  withOneHiddenFile,
  worktreeSite,
} from './site.ts';

/** Ends what the checks have left running. */
type Sweep = () => Promise<void>;

async function inWorktree(checks: CheckRun, work: IsolatedWork, sweep: Sweep): Promise<CheckRound> {
  const { store, terms, task } = checks;
  let site = await worktreeSite(store, work, terms.access);
  await saveCheckpoint(store, terms.taskId, work, terms.access);
  const placeholders = listPlaceholders(site.access, []);
  let round: CheckRound;
  try {
    round = await runChecks(checks, site).catch((error) => {
      // Codex 0.153 can hide any number of folders, but only one file.
      if (!hasKind(error, 'check_failed')) throw error;
      site = withOneHiddenFile(site);
      return runChecks(checks, site);
    });
  } finally {
    await sweep();
    removePlaceholders(placeholders, site.access, []);
    await takeBackCheckWrites(store, terms.taskId);
  }
  const cannotHide =
    process.platform === 'win32' || round.results.some(({ sandboxed }) => sandboxed === false);
  const visible = [...(cannotHide ? (site.access.hidden ?? []) : []), ...site.exposed];
  if (visible.length > 0) {
    const message = `A check could still read the user's own ${listSome(visible, 5)}. If it does, its pass says nothing about the work.`;
    task.warn('not_hidden', message);
  }
  return round;
}

/** Whether what the checks were refused, and then left in the copy, is more than a build's output. */
async function leftWorkBehind({ refusals }: CheckRound, mirrored: Mirrored): Promise<boolean> {
  const refused = refusals.flatMap((refusal) => (refusal.what === 'write' ? refusal.path : []));
  const left = refused.flatMap((path) => {
    const copy = inMirror(mirrored, path);
    if (copy === path) return [];
    return isFolder(copy) ? path + sep : path;
  });
  const repository = await Repository.open(mirrored.source);
  return !!repository && (await ignoredAmong(repository, left)).length < left.length;
}

async function inPlace(checks: CheckRun, sweep: Sweep): Promise<CheckRound> {
  const { plan, store, terms, task } = checks;
  const { access } = terms;
  const runAt = (site: Site): Promise<CheckRound> => runChecks(checks, site).finally(sweep);
  // With no scratch at all, the caller wants checks to write the grant or nothing.
  const mayCopy =
    plan.thread.scratchPaths?.length !== 0 &&
    plan.checks.some(({ sandboxed }) => sandboxed !== false) &&
    !terms.settings.unsandboxed;
  const needsCopy = mayCopy && (await buildsBesideSources(access.cwd));
  const first = needsCopy ? undefined : await runAt({ access });
  if (first && !(mayCopy && first.lacksRoom)) return first;

  task.report('Copying the project for the checks');
  const copy = await throwawaySite(store, terms.taskId, access);
  if (!copy?.mirrored) return first ?? runAt({ access });
  const second = await runAt(copy);
  const neededRoom = second.results.some(
    ({ passed }, index) => passed && !first?.results[index]?.passed,
  );
  if (first && neededRoom && (await leftWorkBehind(first, copy.mirrored))) return first;
  task.warn(
    'checks_in_copy',
    'The checks write beyond the grant and scratch, so they ran in a throwaway copy of the project.',
  );
  return second;
}

export async function runRound(checks: CheckRun, sweep: Sweep): Promise<CheckRound> {
  const { plan, store, task } = checks;
  task.enterPhase('checks');
  const work = plan.isolation && readIsolatedWork(store, plan.isolation.id);
  const round = work ? await inWorktree(checks, work, sweep) : await inPlace(checks, sweep);
  task.append({ type: 'checks', checks: round.results });
  if (round.limitation)
    task.warn('checks_no_loopback', `Checks had no loopback, because ${round.limitation}.`);
  return round;
}
