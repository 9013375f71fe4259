// A review's verdict, for scripts.

import { invalid } from '../base/errors.ts';
import { choice, optional } from '../base/schema.ts';
import { isAtLeast, SEVERITIES, type Severity } from '../base/severity.ts';
import type { Outcome } from '../tools/tool.ts';
import type { Values } from './flags.ts';
import { exitCodeOf } from './render.ts';

/** Throws on a flag that could never fail, before any usage is spent. */
export function failingSeverity(values: Values): Severity | undefined {
  const severity = optional(choice(...SEVERITIES)).parse(values['fail-on'], '--fail-on');
  if (severity && values.background)
    throw invalid(
      '--fail-on needs the findings, and --background returns before them.',
      'Keep one of them.',
    );
  return severity;
}

/** A review with no readable findings, or with only one reviewer's of two, has not passed. */
export function reviewExitCode(outcome: Outcome, values: Values): number {
  const lowest = failingSeverity(values);
  const code = exitCodeOf(outcome);
  if (code !== 0 || !lowest) return code;
  const isPartial = outcome.warnings?.some(({ code }) => code === 'review_partial');
  const findings = isPartial ? undefined : outcome.findings;
  if (findings && !findings.some(({ severity }) => isAtLeast(severity, lowest))) return 0;
  const reason = findings
    ? `a finding is ${lowest} or above`
    : "a reviewer's findings could not be read";
  console.error(`Failed by --fail-on: ${reason}.`);
  return 1;
}
