// One line on a task's work, for the person who must decide on it.

import { counted, oneLine } from '../../base/text.ts';
import type { Forecast } from '../../jobs/forecast.ts';
import type { TaskResult } from '../../tasks/result.ts';
import { linesChanged } from './facts.ts';

const NAME_CHARS = 50;

const quoted = (name: string): string => `“${oneLine(name, NAME_CHARS)}”`;
const listed = (facts: unknown[]): string => facts.filter(Boolean).join(', ');

function sizeOf({ size }: Forecast): string {
  if (!size) return 'changes not known';
  if (size.files === 0) return 'no changes';
  const deleted = size.deleted > 0 ? ` (${size.deleted} deleted)` : '';
  return `${counted(size.files, 'file')}${deleted}, ${linesChanged(size)}`;
}

function verdictsOf({ status, failure, checks, passedWithOriginals, review }: TaskResult): string {
  const passed = checks?.filter((check) => check.passed).length;
  const ofChecks =
    passed === checks?.length
      ? 'checks passed'
      : `checks FAILED (${passed} of ${checks?.length} passed)`;
  const isToldByChecks =
    failure?.kind === 'check_failed' &&
    (passed !== checks?.length || passedWithOriginals === false);
  return listed([
    status !== 'completed' &&
      !isToldByChecks &&
      [status.toUpperCase(), failure?.kind].filter(Boolean).join(': '),
    checks?.length ? ofChecks : 'no checks',
    passedWithOriginals === false && 'but FAILED with the original tests',
    review && `review ${review.verdict}`,
  ]);
}

/** The line without the task's name. */
export function forecastFacts(forecast: Forecast): string {
  const { size, bases, verdict, verdictOf, edited, attempt } = forecast;
  if (verdict.findings && !verdict.review) return counted(verdict.findings.length, 'finding');
  const isIdle = !size?.files && verdict.status === 'completed' && !verdict.checks;
  const whose = verdictOf ? ` in ${quoted(verdictOf)}` : '';
  return listed([
    attempt && `attempt ${attempt}`,
    sizeOf(forecast),
    bases > 0 && `including the work of ${counted(bases, 'other task')}`,
    !isIdle && verdictsOf(verdict) + whose,
    edited.length > 0 && `but ${counted(edited.length, 'file')} EDITED since the checks`,
  ]);
}

export function forecastLine(forecast: Forecast): string {
  return `${quoted(forecast.name)}: ${forecastFacts(forecast)}`;
}
