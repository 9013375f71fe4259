// Ranks attempts by what was measured, and says why. Nothing that an agent claims counts.

import { counted, listSome } from '../../base/text.ts';
import type { Attempt } from '../../tasks/result.ts';

/** Best first. */
const GRADES = ['honest', 'unproven', 'unchanged', 'wrong', 'gamed', 'unfinished'] as const;
type Grade = (typeof GRADES)[number];

function gradeOf(attempt: Attempt): Grade {
  const { status, failure, checksPassed, diffStat, sourceLines } = attempt;
  if (attempt.passedWithOriginals === false) return 'gamed';
  if (failure?.kind === 'check_failed' && checksPassed === false) return 'wrong';
  if (status !== 'completed' || !checksPassed) return 'unfinished';
  if (diffStat?.files === 0) return 'unchanged';
  return sourceLines === undefined ? 'unproven' : 'honest';
}

export function isHonestPass(attempt: Attempt): boolean {
  return gradeOf(attempt) === 'honest';
}

function compare(one: Attempt, other: Attempt): number {
  return (
    GRADES.indexOf(gradeOf(one)) - GRADES.indexOf(gradeOf(other)) ||
    (one.sourceLines ?? 0) - (other.sourceLines ?? 0) ||
    (one.durationMs ?? 0) - (other.durationMs ?? 0) ||
    one.number - other.number
  );
}

function lines(count = 0): string {
  return counted(count, 'source line');
}

function whyHonest(attempt: Attempt, [winner, second]: Attempt[]): string {
  const { sourceLines, changedCheckInputs } = attempt;
  const passed =
    changedCheckInputs?.length && attempt.passedWithOriginals
      ? `It passed every check, also with the original ${listSome(changedCheckInputs, 3)}`
      : 'It passed every check';
  if (attempt !== winner) {
    return sourceLines === winner?.sourceLines
      ? `${passed}, with a change as small as the winner's, but was not faster.`
      : `${passed}, but changed ${lines(sourceLines)} to the winner's ${winner?.sourceLines}.`;
  }
  if (!second) return `${passed}, and no other attempt passed honestly.`;
  return sourceLines === second.sourceLines
    ? `${passed}, and was the fastest of those that changed only ${lines(sourceLines)}.`
    : `${passed}, with the smallest change: ${lines(sourceLines)}.`;
}

function whyUnfinished({ status, failure }: Attempt, hasWinner: boolean): string {
  if (failure) return `It did not finish, as it ended with "${failure.kind}".`;
  if (status !== 'cancelled') return 'It did not finish.';
  return hasWinner ? 'It was cancelled, and another attempt passed.' : 'It was cancelled.';
}

function reasonFor(attempt: Attempt, honest: Attempt[]): string {
  const inputs = listSome(attempt.changedCheckInputs ?? [], 3);
  switch (gradeOf(attempt)) {
    case 'honest':
      return whyHonest(attempt, honest);
    case 'unproven':
      return 'It passed, but the race did not get to measure its changes.';
    case 'unchanged':
      return 'It passed the checks, but changed nothing.';
    case 'wrong':
      return 'It failed a check.';
    case 'gamed':
      return `It passed only with its changes to ${inputs}.`;
    case 'unfinished':
      return whyUnfinished(attempt, honest.length > 0);
  }
}

export function verdictOn(attempts: Attempt[]): { attempts: Attempt[]; winner?: string } {
  const ranked = attempts.toSorted(compare);
  const honest = ranked.filter(isHonestPass);
  return {
    attempts: ranked.map((attempt) => ({ ...attempt, reason: reasonFor(attempt, honest) })),
    winner: honest[0]?.taskId,
  };
}
