import type { BridgeError } from '../../base/errors.ts';
import { paragraphs } from '../../base/text.ts';
import type { Turns } from '../run/turn.ts';
import { describeDenials } from './denied-reads.ts';
import { type CheckRound, failuresOf, suspectsOf } from './outcome.ts';
import { inQueue } from './queue.ts';
import { runRound } from './round.ts';
import type { CheckRun } from './run.ts';
import { checkFailure, isBeyondRepair } from './verdict.ts';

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

/**
 * Runs the checks, and sends failures back for as long as rounds are left. Gives the last failure.
 * `sweep` ends what the checks have left running.
 */
export async function checkAndRepair(
  run: CheckRun,
  turns: Turns,
  sweep: () => Promise<void>,
): Promise<BridgeError | undefined> {
  const { plan, task } = run;
  let repairs = 0;
  for (;;) {
    if (plan.checkQueue) task.enterPhase('queue');
    const round = await inQueue(plan.checkQueue, task.signal, () => runRound(run, sweep));
    const failure = checkFailure(round, run);
    const needsRepair = failure && repairs < plan.repairRounds && !isBeyondRepair(round);
    if (!needsRepair && !turns.isSteered) return failure;
    if (needsRepair) {
      repairs++;
      task.enterPhase('repair');
      task.report(`Sending the failed checks back (round ${repairs} of ${plan.repairRounds})`);
    }

    await turns.run({ task: needsRepair ? repairTask(round) : '', images: [] }, repairs);
  }
}
