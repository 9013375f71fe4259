import type { BridgeError } from '../../base/errors.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { failuresOf } from './outcome.ts';
import { runRound } from './round.ts';
import type { CheckRun } from './run.ts';
import { checkFailure, isBeyondRepair } from './verdict.ts';

function repairTask(failed: CheckResult[]): string {
  const reports = failed.map(
    ({ command, exitCode, output }) =>
      `${JSON.stringify(command)} exited with code ${exitCode}:\n<output>\n${output}\n</output>`,
  );
  return [
    'These checks failed after your turn. Fix the cause; do not weaken the checks.',
    ...reports,
  ].join('\n\n');
}

interface BetweenRounds {
  /** Gives the agent one more turn. */
  repair(task: string, round: number): Promise<void>;
  /** Ends what the checks have left running. */
  sweep(): Promise<void>;
}

/** Runs the checks, and sends failures back for as long as rounds are left. Gives the last failure. */
export async function checkAndRepair(
  run: CheckRun,
  { repair, sweep }: BetweenRounds,
): Promise<BridgeError | undefined> {
  const { plan, task } = run;
  for (let repairs = 0; ; repairs++) {
    const round = await runRound(run, sweep);
    const failure = checkFailure(round, run);
    if (!failure || repairs === plan.repairRounds || isBeyondRepair(round)) return failure;
    task.enterPhase('repair');
    task.report(`Sending the failed checks back (round ${repairs + 1} of ${plan.repairRounds})`);
    await repair(repairTask(failuresOf(round)), repairs + 1);
  }
}
