// The last steps of a race, which its owner and a recovery take alike.

import { advise, guideModel, inTurn, type Next, settling } from '../../base/next.ts';
import { trace } from '../../base/trace.ts';
import type { Ending } from '../../tasks/events.ts';
import type { Attempt } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { vacate } from '../../tasks/vacancies.ts';
import type { Recorder } from '../run/recorder.ts';
import { withResult } from './facts.ts';
import { verdictOn } from './verdict.ts';

function adviceFor(taskId: string, attempts: Attempt[], winner?: string): Next {
  const discard = settling(taskId, 'discard');
  if (winner)
    return inTurn(
      advise`Nothing is applied. See the winner's work with ${{ action: 'diff', taskId: winner }}.`,
      advise`${settling(taskId, 'apply')} applies it and discards the others, and ${discard} drops them all.`,
      [guideModel('Read the top diffs before you recommend one.')],
    );
  const best = attempts[0]?.taskId;
  return advise`Each attempt is a task that can be read or continued: start with ${{ action: 'wait', taskId: best }}. ${discard} drops them all.`;
}

function noWinner({ length }: Attempt[]): Ending {
  const message = `None of the ${length} attempts changed something and passed every check honestly.`;
  return { status: 'failed', failure: { kind: 'check_failed', message, phase: 'checks' } };
}

/** The race's result shows its winner's work as its own. */
function adopt(store: Store, recorder: Recorder, winner: string): void {
  const { changedFiles, diffStat, checks, output } = store.tryRead(winner)?.result ?? {};
  if (checks) recorder.append({ type: 'checks', checks });
  recorder.append({ type: 'measured', changedFiles, diffStat });
  recorder.append({ type: 'interpreted', answer: store.readAnswer(winner), output });
}

/** Once no attempt runs. `cutShort` is how the race ended, if it did not run its course. */
export async function endRace(
  store: Store,
  recorder: Recorder,
  cutShort?: Ending,
  durationMs?: number,
): Promise<void> {
  const { taskId } = recorder.record;
  await vacate(store, store.worktreeFolder(taskId), taskId).catch((error) => trace('trial', error));
  const latest = (recorder.result.attempts ?? []).map((attempt) => {
    if (attempt.status !== 'running') return attempt;
    return withResult(attempt, store.tryRead(attempt.taskId)?.result ?? { status: 'interrupted' });
  });
  const { attempts, winner } = verdictOn(latest);
  recorder.append({ type: 'standings', attempts, winner });
  if (winner) adopt(store, recorder, winner);
  const ending = cutShort ?? (winner ? { status: 'completed' } : noWinner(attempts));
  const ownAdvice = cutShort?.status === 'failed' && cutShort.next;
  const next = inTurn(ownAdvice, adviceFor(taskId, attempts, winner));
  await recorder.finish({ ...ending, next }, durationMs);
}
