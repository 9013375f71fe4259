// What a round of checks found.

import type { DeniedPath } from '../../access/denials/rules.ts';
import type { PlannedCheck } from '../../plan/checks.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { type Counts, sumOf } from './counts.ts';
import type { Refusal } from './refusals.ts';

export interface CheckOutcome {
  check: PlannedCheck;
  result: CheckResult;
  /** What a failure can be blamed on. */
  refusals: Refusal[];
  /** The denied paths for lack of which it may have failed. */
  suspects?: DeniedPath[];
  counts?: Counts;
}

export interface CheckRound {
  outcomes: CheckOutcome[];
  /** Why the checks had no loopback, where they had none. */
  limitation?: string;
  /** The user's own paths that the checks could not read. */
  hidden?: string[];
  /** It ran in a throwaway copy. */
  isInCopy?: boolean;
}

export function failuresOf({ outcomes }: CheckRound): CheckResult[] {
  return outcomes.map(({ result }) => result).filter(({ passed }) => !passed);
}

export function hasPassed(round: CheckRound): boolean {
  return failuresOf(round).length === 0;
}

export function countsOf({ outcomes }: CheckRound): Counts | undefined {
  return sumOf(outcomes.map(({ counts }) => counts));
}

export function suspectsOf({ outcomes }: CheckRound): DeniedPath[] {
  return outcomes.flatMap(({ suspects = [] }) => suspects);
}

export function refusalsOf({ outcomes }: CheckRound): Refusal[] {
  return outcomes.flatMap(({ refusals }) => refusals);
}
