// The checks of a task that works in the user's folder. They move to a copy where they need more room.

import { sep } from 'node:path';
import { type Access, isOpenTo } from '../../access/access.ts';
import { deniedToChecks } from '../../access/denials/committed.ts';
import { isFolder } from '../../base/files.ts';
import { isInside, relativePath, relocated } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import { isBuildFolder } from '../../base/tool-folders.ts';
import { inMirror, type Mirrored } from '../../checkout/variables.ts';
import { Repository } from '../../git/repository.ts';
import { ignoredAmong } from '../../git/status.ts';
import { isConfined, type PlannedCheck } from '../../plan/checks.ts';
import {
  type CheckOutcome,
  type CheckRound,
  failuresOf,
  outcomeOf,
  refusalsOf,
  suspectsOf,
} from './outcome.ts';
import { type CheckRun, type IsDue, runChecks, type Sweep } from './run.ts';
import { buildsBesideSources, type Site, throwawaySite } from './site.ts';

const NOTHING_RAN: CheckRound = { outcomes: [] };

function allowsCopy({ mayCopy, checks, settings }: CheckRun): boolean {
  return mayCopy && checks.some(isConfined) && !settings.unsandboxed;
}

function lackRoom(outcomes: CheckOutcome[]): boolean {
  return outcomes.some(({ lacksRoom }) => lacksRoom);
}

/** What is hidden from the checks in the project at `top`. */
function hiddenIn(top: string, { denied }: Access): string[] {
  return deniedToChecks(denied).flatMap(({ path }) => (isInside(top, path) ? path : []));
}

/** The hidden folders that failed checks may have tried to build into. */
function mayBeBuiltInto(hidden: string[], round: CheckRound): string[] {
  const named = suspectsOf(round).map(({ path }) => path);
  const folders = failuresOf(round).length > 0 ? hidden.filter(isFolder) : [];
  return folders.filter((folder) => isBuildFolder(folder) || named.includes(folder));
}

/** What the checks could not write in place and did write in the copy, as git wants it named. */
function madeOnlyInCopy(inPlace: CheckRound, access: Access, mirrored: Mirrored): string[] {
  return refusalsOf(inPlace).flatMap((refusal) => {
    if (refusal.what !== 'write' || isOpenTo(access, refusal.path)) return [];
    const copy = inMirror(mirrored, refusal.path);
    if (copy === refusal.path) return [];
    return isFolder(copy) ? refusal.path + sep : refusal.path;
  });
}

function passedOnlyInCopy(inPlace: CheckRound, inCopy: CheckRound): boolean {
  return inCopy.outcomes.some(
    ({ check, result }) => result.passed && outcomeOf(inPlace, check)?.result.passed === false,
  );
}

/** A file that git does not ignore is work, and no build's output. */
async function holdsWork(repository: Repository | undefined, paths: string[]): Promise<boolean> {
  const ignored = repository ? await ignoredAmong(repository, paths) : [];
  return ignored.length < paths.length;
}

/** `round`, with the checks that it left out taken from `other`. */
function completed(round: CheckRound, other: CheckRound, checks: PlannedCheck[]): CheckRound {
  const outcomes = checks.flatMap(
    (check) => outcomeOf(round, check) ?? outcomeOf(other, check) ?? [],
  );
  return { ...round, outcomes };
}

export async function checkInPlace(run: CheckRun, sweep: Sweep): Promise<CheckRound> {
  const { id, checks, store, access, projectRoot, control } = run;
  const runAt = (site: Site, isDue?: IsDue): Promise<CheckRound> =>
    runChecks(run, site, isDue).finally(sweep);
  if (!allowsCopy(run)) return runAt({ access });
  const repository = await Repository.open(access.cwd);
  const hidden = hiddenIn(repository?.root ?? projectRoot, access);
  const hiddenScratch = hidden.filter((path) => access.scratch?.paths.includes(path));
  // Outside git, nothing says which of the files that a copy would throw away are work.
  const needsRoom = (outcomes: CheckOutcome[]): boolean => !!repository && lackRoom(outcomes);

  // A check with no sandbox has real effects, so it runs once. After a build that was refused, it
  // waits for the copy, where that build will have worked.
  const isDueInPlace: IsDue = (check, earlier) => isConfined(check) || !needsRoom(earlier);
  const commands = checks.map(({ command }) => command);
  const buildsInGrant = repository && (await buildsBesideSources(repository, access.cwd, commands));
  const startsInCopy = buildsInGrant || hiddenScratch.length > 0;
  const inPlace = startsInCopy ? NOTHING_RAN : await runAt({ access }, isDueInPlace);
  const rebuilt = startsInCopy ? hidden.filter(isBuildFolder) : mayBeBuiltInto(hidden, inPlace);
  if (!startsInCopy && !needsRoom(inPlace.outcomes) && rebuilt.length === 0) return inPlace;

  control.report('Copying the project for the checks');
  const isLeft = (check: PlannedCheck): boolean => !outcomeOf(inPlace, check);
  const copy = await throwawaySite(store, id, access, projectRoot, rebuilt);
  const inCopy = await runAt(copy, (check) => isConfined(check) || isLeft(check));

  // A pass does not count if it rests on work that is thrown away with the copy, or on the absence of a folder.
  const made = madeOnlyInCopy(inPlace, access, copy.mirrored);
  const isMissed = (folder: string): boolean =>
    !isBuildFolder(folder) &&
    !isFolder(relocated(folder, copy.mirrored.source, copy.mirrored.root));
  const restsOnWork = passedOnlyInCopy(inPlace, inCopy) && (await holdsWork(repository, made));
  if (restsOnWork || rebuilt.some(isMissed)) return completed(inPlace, inCopy, checks);
  const why =
    buildsInGrant || needsRoom(inPlace.outcomes)
      ? 'write beyond the grant and scratch'
      : `may build into the denied ${listSome(rebuilt.map((path) => relativePath(access.cwd, path)))}`;
  control.warn(
    'checks_in_copy',
    `The checks ${why}, so they ran in a throwaway copy of the project.`,
  );
  return completed(inCopy, inPlace, checks);
}
