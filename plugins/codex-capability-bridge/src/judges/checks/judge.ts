import type { BridgeError } from '../../base/errors.ts';
import { oneLine, paragraphs } from '../../base/text.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { readIsolatedWork } from '../../work/worktree-state.ts';
import type { Verdict } from '../loop.ts';
import { describeDenials } from './denied-reads.ts';
import { checkInPlace } from './in-place.ts';
import { checkInWorktree } from './in-worktree.ts';
import { type CheckRound, failuresOf, suspectsOf } from './outcome.ts';
import type { CheckControl, CheckRun, Sweep } from './run.ts';
import { checkFailure, isBeyondRepair } from './verdict.ts';

const COMPLAINT_CHARS = 300;

export interface CheckVerdict extends Verdict {
  results: CheckResult[];
  failure?: BridgeError;
}

function warnOfLimits({ outcomes, limitation }: CheckRound, { warn }: CheckControl): void {
  if (limitation) warn('checks_no_loopback', `Checks had no loopback, because ${limitation}.`);
  for (const { check, unheeded } of outcomes) {
    const [complaint] = unheeded;
    if (!complaint) continue;
    const message = `${check.command.join(' ')} passed although a write was refused, so it may have tested an old build: ${oneLine(complaint, COMPLAINT_CHARS)}`;
    warn('check_write_refused', message);
  }
}

function repairTask(round: CheckRound): string {
  const suspects = suspectsOf(round);
  const reports = failuresOf(round).map(
    ({ command, exitCode, output }) =>
      `${JSON.stringify(command)} exited with code ${exitCode}:\n<output>\n${output}\n</output>`,
  );
  return paragraphs([
    'These checks failed after your turn. Fix the cause; do not weaken the checks.',
    ...reports,
    suspects.length > 0 && `${describeDenials(suspects)} Do not work around that.`,
  ]);
}

/** One round of checks, at the site that suits it. `sweep` ends what they have left running. */
export async function judgeByChecks(run: CheckRun, sweep: Sweep): Promise<CheckVerdict> {
  const { store, worktreeId, control } = run;
  control.enterPhase('checks');
  const worktree = worktreeId && readIsolatedWork(store, worktreeId);
  const round = await (worktree ? checkInWorktree(run, worktree, sweep) : checkInPlace(run, sweep));
  warnOfLimits(round, control);
  const failure = checkFailure(round, run);
  const objection = failure && !isBeyondRepair(round) ? repairTask(round) : undefined;
  return { results: round.outcomes.map(({ result }) => result), failure, objection };
}
