// The checks of a task that works in the user's folder. A check that cannot rebuild there would test
// an old build, so it runs in a copy. What it writes in a copy tells which kind it is.

import { join } from 'node:path';
import { isOpenTo, mayWrite, writablePathsOf } from '../../access/access.ts';
import { deniedToChecks } from '../../access/denials/committed.ts';
import { isGradleProject } from '../../access/scratch/gradle.ts';
import { unlessThrows } from '../../base/errors.ts';
import { isFolder, namesIn, readText } from '../../base/files.ts';
import { isInside, isInsideAny, relocated } from '../../base/paths.ts';
import { isBuildFolder } from '../../base/tool-folders.ts';
import type { PatchWithBlobs } from '../../checkout/open.ts';
import { Repository } from '../../git/repository.ts';
import { ignoredAmong } from '../../git/status.ts';
import { pathsOf } from '../../patch/patch.ts';
import { isConfined, type PlannedCheck } from '../../plan/checks.ts';
import { CopyWatch, closedOutputIn } from './closed-output.ts';
import { isBuildDefinition, isRunnerSettings } from './file-roles.ts';
import { runWithAllFiles } from './lending.ts';
import { CheckMemory } from './memory.ts';
import { type CheckRound, countsOf, hasPassed, suspectsOf } from './outcome.ts';
import type { CheckRun, Sweep } from './run.ts';
import { scriptsOf } from './scripts.ts';
import { buildsBesideSources, type CopySite, type Site, throwawaySite } from './site.ts';

interface Probe {
  round: CheckRound;
  /** The copy had all that the user has. */
  isFull: boolean;
  /** It wrote what the task cannot write in the user's folder. */
  needsCopy: boolean;
  /** It changed files that git does not ignore: in the grant, and outside it. */
  changesWork: boolean;
  changesOthers: boolean;
}

class InPlaceChecks {
  private readonly top: string;

  constructor(
    private readonly run: CheckRun,
    private readonly sweep: Sweep,
    private readonly repository: Repository | undefined,
  ) {
    this.top = repository?.root ?? run.projectRoot;
  }

  /** What is hidden from the checks in the project. */
  private get hidden(): string[] {
    return deniedToChecks(this.run.access.denied).flatMap(({ path }) =>
      isInside(this.top, path) ? path : [],
    );
  }

  private runAt(site: Site, checks: PlannedCheck[]): Promise<CheckRound> {
    return runWithAllFiles({ ...this.run, checks }, site, this.sweep);
  }

  inFolder(checks: PlannedCheck[]): Promise<CheckRound> {
    return this.runAt({ access: this.run.access }, checks);
  }

  /** The copy lacks the hidden folders in `rebuilt`, so that a check can build them. */
  private openCopy(
    overlay?: PatchWithBlobs,
    rebuilt = this.hidden.filter(isBuildFolder),
  ): Promise<CopySite> {
    const { store, id, access, projectRoot, control } = this.run;
    control.report('Copying the project for the checks');
    return throwawaySite(store, id, access, projectRoot, rebuilt, overlay);
  }

  async inCopy(checks: PlannedCheck[], overlay?: PatchWithBlobs): Promise<CheckRound> {
    return { ...(await this.runAt(await this.openCopy(overlay), checks)), isInCopy: true };
  }

  private async probe(checks: PlannedCheck[]): Promise<Probe> {
    const { access } = this.run;
    // A link that is lent would look like a write.
    const { lacking = [], ...copy } = await this.openCopy();
    const watch = new CopyWatch(copy.mirrored, access);
    const round = { ...(await this.runAt(copy, checks)), isInCopy: true };
    const { files, folders } = await watch.written();
    const isClosed = (path: string): boolean =>
      !isOpenTo(access, path) || isInsideAny(this.hidden, path);
    // Outside git, nothing says which of the files that a copy throws away are work.
    const ignored = new Set(
      this.repository ? await ignoredAmong(this.repository, files) : files.filter(isClosed),
    );
    const kept = files.filter((path) => !ignored.has(path));
    return {
      round,
      isFull: lacking.length === 0,
      needsCopy: [...files, ...folders].some(isClosed),
      changesWork: kept.some((path) => !isClosed(path)),
      changesOthers: kept.some(isClosed),
    };
  }

  /** A denied folder with a name of its own may be a build's output too. The pass counts if the checks make it again. */
  private async withDeniedRebuilt(failed: CheckRound, checks: PlannedCheck[]): Promise<CheckRound> {
    const named = pathsOf(suspectsOf(failed));
    const folders = this.hidden.filter(
      (path) => isFolder(path) && !isBuildFolder(path) && named.includes(path),
    );
    if (folders.length === 0 || !checks.every(isConfined)) return failed;
    const copy = await this.openCopy(undefined, [...this.hidden.filter(isBuildFolder), ...folders]);
    const round = await this.runAt(copy, checks);
    const { source, root } = copy.mirrored;
    const isRebuilt = folders.every((folder) => isFolder(relocated(folder, source, root)));
    return isRebuilt ? this.warned({ ...round, isInCopy: true }) : failed;
  }

  /** A check may write elsewhere once one of these has changed. */
  private memoryFor(output: string[]): CheckMemory {
    const { access, checks } = this.run;
    const read = (name: string): string | undefined =>
      unlessThrows(() => readText(join(access.cwd, name)));
    const definitions = namesIn(access.cwd).filter(
      (name) => isBuildDefinition(name) || isRunnerSettings(name),
    );
    const scripts = scriptsOf(
      checks.map(({ command }) => command),
      definitions,
      read,
    );
    const open = [writablePathsOf(access), access.scratch?.paths];
    return new CheckMemory(this.run, [open, output, [...definitions, ...scripts].map(read)]);
  }

  private async learn(
    checks: PlannedCheck[],
    memory: CheckMemory,
    failed?: CheckRound,
  ): Promise<CheckRound> {
    // A check with no sandbox has real effects, so it runs only once the site is known.
    const confined = checks.filter(isConfined);
    const { round, isFull, needsCopy, changesWork, changesOthers } = await this.probe(confined);
    const isWhole = isFull && confined.length === checks.length;
    if (changesOthers) {
      // A pass must not rest on files that are thrown away with the copy, nor on their old versions.
      const inFolder = failed ?? (await this.inFolder(checks));
      return hasPassed(round) || !hasPassed(inFolder) ? inFolder : round;
    }
    // A run that failed early has not shown all that it writes.
    if (needsCopy || hasPassed(round) || countsOf(round)) memory.remember({ needsCopy });
    if (needsCopy) return this.warned(isWhole ? round : await this.inCopy(checks));
    if (hasPassed(round) && isWhole && !changesWork && !failed) return round;
    return failed ?? this.inFolder(checks);
  }

  private warned(round: CheckRound): CheckRound {
    const message =
      'The checks write beyond the grant and scratch, so they ran in a throwaway copy of the project.';
    this.run.control.warn('checks_in_copy', message);
    return round;
  }

  /** The first of `checks` is confined. */
  private async atTheirSite(checks: PlannedCheck[]): Promise<CheckRound> {
    const { access, store } = this.run;
    const { repository, top } = this;
    const commands = checks.map(({ command }) => command);
    if (repository && (await buildsBesideSources(repository, access.cwd, commands)))
      return this.warned(await this.inCopy(checks));
    const isAllOpen = mayWrite(access, top) && !access.unsaved?.length && !access.rules?.length;
    if (isAllOpen) return this.inFolder(checks);

    // Gradle refuses a project folder that it cannot write, though it writes nothing there.
    const runsGradle =
      isGradleProject(access.cwd) || commands.flat().some((word) => /\bgradlew?\b/.test(word));
    if (runsGradle) return this.warned(await this.inCopy(checks));

    const output = await closedOutputIn(top, repository, access, store.home);
    const memory = this.memoryFor(output);
    const { needsCopy } = memory.recall();
    if (needsCopy) return this.warned(await this.inCopy(checks));
    if (needsCopy === false) return this.inFolder(checks);
    if (output.length > 0 || !checks.every(isConfined)) return this.learn(checks, memory);
    // With no old build to pass on, only a failure can be for lack of room.
    const round = await this.inFolder(checks);
    return hasPassed(round) ? round : this.learn(checks, memory, round);
  }

  async all(): Promise<CheckRound> {
    const { checks, settings } = this.run;
    const first = checks.findIndex(isConfined);
    if (first === -1 || settings.unsandboxed) return this.inFolder(checks);
    const leading = first > 0 ? (await this.inFolder(checks.slice(0, first))).outcomes : [];
    const rest = checks.slice(first);
    const round = await this.withDeniedRebuilt(await this.atTheirSite(rest), rest);
    return { ...round, outcomes: [...leading, ...round.outcomes] };
  }
}

/** With `overlay`, by paths from the top of the project, they run in a copy that has it. */
export async function checkInPlace(
  run: CheckRun,
  sweep: Sweep,
  overlay?: PatchWithBlobs,
): Promise<CheckRound> {
  const repository = await Repository.open(run.access.cwd).catch(() => undefined);
  const checks = new InPlaceChecks(run, sweep, repository);
  return overlay ? checks.inCopy(run.checks, overlay) : checks.all();
}
