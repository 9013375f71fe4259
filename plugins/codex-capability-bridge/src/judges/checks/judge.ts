import { BridgeError } from '../../base/errors.ts';
import { advise, inTurn, option, settling } from '../../base/next.ts';
import { listSome, paragraphs } from '../../base/text.ts';
import type { PatchWithBlobs } from '../../checkout/open.ts';
import { isSamePatch, pathsOf } from '../../patch/patch.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { readIsolatedWork } from '../../work/worktree-state.ts';
import type { Verdict } from '../loop.ts';
import type { WorkSoFar } from '../work.ts';
import { dropAgentsConfiguration } from './cmake.ts';
import { describeDenials } from './denied-reads.ts';
import { checkInPlace } from './in-place.ts';
import { checkInWorktree } from './in-worktree.ts';
import { type Originals, type Rerun, tryOriginals } from './originals.ts';
import { tryWithoutOrphans } from './orphans.ts';
import { type CheckOutcome, type CheckRound, failuresOf, suspectsOf } from './outcome.ts';
import { type CheckRun, quietly, type Sweep } from './run.ts';
import { afterFailedCheck, checkFailure, seemsBeyondRepair } from './verdict.ts';

export interface CheckVerdict
  extends Verdict,
    Partial<Pick<Originals, 'changedCheckInputs' | 'passedWithOriginals'>> {
  results: CheckResult[];
  /** Of a round that has failed. */
  failed?: CheckOutcome[];
  failure?: BridgeError;
  /** The output suggests that no edit could cure the failure. */
  seemsBeyondRepair?: boolean;
}

function reportsOf(failures: CheckResult[]): string[] {
  return failures.map(
    ({ command, exitCode, output }) =>
      `${JSON.stringify(command)} exited with code ${exitCode}:\n<output>\n${output}\n</output>`,
  );
}

function repairTask(round: CheckRound): string {
  const suspects = suspectsOf(round);
  return paragraphs([
    'These checks failed after your turn. Fix the cause; do not weaken the checks.',
    ...reportsOf(failuresOf(round)),
    suspects.length > 0 && `${describeDenials(suspects)} Do not work around that.`,
    seemsBeyondRepair(round) &&
      'If the cause is the sandbox and not the code, change nothing and say so.',
  ]);
}

function verdictOnFlaw(
  run: CheckRun,
  flaw: string,
  { failures }: Originals,
): Pick<CheckVerdict, 'failure' | 'objection'> {
  const next = inTurn(
    advise`Read the diff and "answer". If the task is meant to change what the tests expect, continue the thread with ${option('changesTests')}.`,
    advise`Otherwise have the code fixed, or take the work back with ${settling(run.id, run.worktreeId ? 'discard' : 'undo')}.`,
  );
  const objection =
    failures &&
    paragraphs([
      `${flaw} The tests as they were are the judge: put them back, and fix the code. You may add tests.`,
      ...reportsOf(failures),
      'If the task cannot be done without that change, leave everything as it is and explain why. The user then decides.',
    ]);
  return { failure: new BridgeError('check_failed', flaw, next, { phase: 'checks' }), objection };
}

function verdictOnOldBuild(run: CheckRun, round: CheckRound, outputs: string[]): CheckVerdict {
  const flaw = `The checks pass only on an old build: they need ${listSome(outputs, 5)}, whose source the task has removed.`;
  const next = afterFailedCheck(run);
  return {
    results: round.outcomes.map(({ result }) => result),
    failure: new BridgeError('check_failed', flaw, next, { phase: 'checks' }),
    objection: paragraphs([`${flaw} Mend what still uses it.`, ...reportsOf(failuresOf(round))]),
  };
}

/** The tests as the task found them judge it. So do those that an earlier turn has changed with no such check. */
async function tryEachOriginal(
  run: CheckRun,
  work: WorkSoFar,
  round: CheckRound,
  rerun: Rerun,
): Promise<Originals> {
  const asFound = await tryOriginals(run, work, round, rerun);
  if (asFound.flaw || isSamePatch(work.unproven, work.unchecked)) return asFound;
  const earlier = await tryOriginals(run, { ...work, unproven: work.unchecked }, round, rerun);
  const flaw =
    earlier.flaw && `${earlier.flaw} That comes from earlier work, which had not run these checks.`;
  return { ...earlier, flaw };
}

function runRound(run: CheckRun, sweep: Sweep, overlay?: PatchWithBlobs): Promise<CheckRound> {
  const worktree = run.worktreeId && readIsolatedWork(run.store, run.worktreeId);
  return worktree
    ? checkInWorktree(run, worktree, sweep, overlay)
    : checkInPlace(run, sweep, overlay);
}

export function rerunOf(run: CheckRun, { blobs }: WorkSoFar, sweep: Sweep): Rerun {
  return (patch) => runRound(quietly(run), sweep, { patch, blobs });
}

/** One round of checks, at the site that suits it. `sweep` ends what they have left running. */
export async function judgeByChecks(
  given: CheckRun,
  work: WorkSoFar,
  sweep: Sweep,
): Promise<CheckVerdict> {
  const run = { ...given, deleted: pathsOf(work.unproven.filter(({ after }) => !after)) };
  run.control.enterPhase('checks');
  dropAgentsConfiguration(run, work);
  const round = await runRound(run, sweep);
  if (round.limitation)
    run.control.warn('checks_no_loopback', `Checks had no loopback, because ${round.limitation}.`);
  const results = round.outcomes.map(({ result }) => result);
  const failure = checkFailure(round, run);
  if (failure)
    return {
      results,
      failed: round.outcomes,
      failure,
      objection: repairTask(round),
      seemsBeyondRepair: seemsBeyondRepair(round),
    };
  const rerun = rerunOf(run, work, sweep);
  const stale = await tryWithoutOrphans(work, rerun);
  if (stale) return verdictOnOldBuild(run, stale.round, stale.outputs);
  const originals = await tryEachOriginal(run, work, round, rerun);
  const { changedCheckInputs, passedWithOriginals, flaw } = originals;
  return {
    results,
    changedCheckInputs,
    passedWithOriginals,
    ...(flaw && verdictOnFlaw(run, flaw, originals)),
  };
}
