// A pass counts only if it holds with the tests as they were. There are two witnesses: the files, and the runner's counts.

import { isAbsolute, join } from 'node:path';
import { isInside, relativePath, relocated } from '../../base/paths.ts';
import { counted, listSome, oneLine } from '../../base/text.ts';
import { invert, type Patch, pathsOf } from '../../patch/patch.ts';
import type { CheckResult } from '../../tasks/result.ts';
import type { WorkSoFar } from '../work.ts';
import type { Counts } from './counts.ts';
import { isRunnerSettings, isTestFile } from './file-roles.ts';
import { mayHoldTests } from './inline-tests.ts';
import { CheckMemory } from './memory.ts';
import { type CheckOutcome, type CheckRound, countsOf, failuresOf, hasPassed } from './outcome.ts';
import type { CheckRun } from './run.ts';
import { type Suspects, suspectsIn } from './suspects.ts';

const KNOWN_RUNNER =
  /pytest|unittest|jest|vitest|mocha|ctest|--test\b|\b(cargo|go|mvn|bun)\b.*\btest\b/;
const NO_TESTS = /no tests? (files? )?(were )?(found|ran)/i;
const LOW_COVERAGE = /coverage.*(threshold|not met|not reached|fail.under|less than)/i;

/** Runs the checks once more, with these steps laid over the work. */
export type Rerun = (steps: Patch) => Promise<CheckRound>;

export interface Originals {
  /** By paths from the working folder. */
  changedCheckInputs: string[];
  /** Absent where there was no need to try, or no way. */
  passedWithOriginals?: boolean;
  /** Why the pass does not count. */
  flaw?: string;
  /** The checks that failed with the originals. */
  failures?: CheckResult[];
}

/** A guess, which decides only whether the untouched tree is asked. */
function countsLookOff(
  counts: Counts | undefined,
  memory: CheckMemory,
  { definitionText }: Suspects,
): boolean {
  const { hasPassed: isKnown, counts: usual } = memory.recall();
  if (isKnown)
    return (counts?.ran ?? 0) < (usual?.ran ?? 0) || (counts?.skipped ?? 0) > (usual?.skipped ?? 0);
  return counts ? counts.skipped > 0 || counts.ran === 0 : KNOWN_RUNNER.test(definitionText);
}

function findsNoTests({ result, counts }: CheckOutcome): boolean {
  const hasDeselectedAll = /^[\s=]*\d+ deselected in /m.test(result.output);
  return !counts?.ran && (NO_TESTS.test(result.output) || hasDeselectedAll);
}

function coversTooLittle({ result: { output }, counts }: CheckOutcome): boolean {
  const hasOtherFailure =
    counts?.failed !== 0 || /\bFAIL\b/.test(output.replace(/.*coverage.*/gi, ''));
  return !!counts?.ran && !hasOtherFailure && LOW_COVERAGE.test(output);
}

/** Whether the checks fail only for lack of the task's new tests: they ran none before, or too little is covered. */
async function missesNewTests(
  trial: CheckRound,
  { restoring }: Suspects,
  untouched: () => Promise<CheckRound>,
): Promise<boolean> {
  const onlyTests =
    restoring.every(({ path }) => isTestFile(path) || mayHoldTests(path)) &&
    !restoring.some(({ path }) => isRunnerSettings(path));
  for (const [index, outcome] of trial.outcomes.entries()) {
    if (outcome.result.passed || (onlyTests && coversTooLittle(outcome))) continue;
    const before = findsNoTests(outcome) && (await untouched()).outcomes[index];
    if (!before || !findsNoTests(before)) return false;
  }
  return true;
}

/** A copy that cannot pass with the task's own tests either says nothing. */
async function isSoundSite(trial: CheckRound, round: CheckRound, rerun: Rerun): Promise<boolean> {
  if (trial.isInCopy === round.isInCopy || countsOf(trial)?.failed) return true;
  return hasPassed(await rerun([]));
}

/** `round` has passed. */
export async function tryOriginals(
  run: CheckRun,
  work: WorkSoFar,
  round: CheckRound,
  rerun: Rerun,
): Promise<Originals> {
  const { cwd } = run.access;
  const shown = (paths: string[]): string[] =>
    paths.map((path) => relativePath(cwd, join(work.root, path)));
  const fromCwd = (word: string): string =>
    isAbsolute(word) && isInside(run.usersProject, word)
      ? relativePath(cwd, relocated(word, run.usersProject, run.projectRoot))
      : word;
  const suspects = await suspectsIn(
    work,
    cwd,
    run.checks.map(({ command }) => command.map(fromCwd)),
  );
  const { restoring, plainTests, doubtful } = suspects;
  const altered = shown(
    pathsOf(
      restoring.filter(({ path, after }) => after || !isTestFile(path) || isRunnerSettings(path)),
    ),
  );
  const memory = new CheckMemory(run);
  const accept = (passedWithOriginals?: boolean): Originals => {
    memory.remember({ hasPassed: true, counts: countsOf(round) });
    return { changedCheckInputs: altered, passedWithOriginals };
  };
  if (run.changesTests || work.unproven.length === 0) return accept();

  let ofUntouched: Promise<CheckRound> | undefined;
  const untouched = (): Promise<CheckRound> => {
    if (!ofUntouched) run.control.report('Counting the tests of the untouched tree');
    ofUntouched ??= rerun(invert(work.unproven));
    return ofUntouched;
  };
  let decisive = round;
  const isCountDue = (): boolean =>
    doubtful.length > 0 || countsLookOff(countsOf(round), memory, suspects);
  if (restoring.length > 0 || (plainTests.length > 0 && isCountDue())) {
    run.control.report('Running the checks with the original tests');
    const steps = [...restoring, ...invert(plainTests)];
    decisive = await rerun(steps);
    const failures = failuresOf(decisive);
    const changedCheckInputs = shown(pathsOf(restoring.length > 0 ? restoring : steps));
    if (failures.length > 0 && !(await missesNewTests(decisive, suspects, untouched))) {
      const names = listSome(changedCheckInputs, 5);
      if (await isSoundSite(decisive, round, rerun))
        return {
          changedCheckInputs,
          passedWithOriginals: false,
          failures,
          flaw: `The checks pass only through the changes to ${names}, and fail without those.`,
        };
      return {
        changedCheckInputs,
        flaw: `The task changed ${names}. The checks could not be tried without that, as they fail in any copy of the project: ${oneLine(failures[0]?.output ?? '', 300)}`,
      };
    }
  }
  const wasTried = decisive !== round || undefined;
  // A failure that was excused by its words must not have lost a test.
  if (!isCountDue() && hasPassed(decisive)) return accept(wasTried);

  const before = countsOf(await untouched())?.ran ?? 0;
  const now = countsOf(decisive)?.ran ?? 0;
  if (now >= before) return accept(wasTried);
  const changedCheckInputs = shown(doubtful.length > 0 ? doubtful : pathsOf(work.unproven));
  const flaw = `The runner ran ${counted(before, 'test')} before the task, and runs ${now} of them after its changes to ${listSome(changedCheckInputs, 5)}.`;
  return { changedCheckInputs, passedWithOriginals: false, flaw, failures: [] };
}
