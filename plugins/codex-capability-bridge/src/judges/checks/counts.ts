import { number, type Schema } from '../../base/schema.ts';
import { stored } from '../../base/stored.ts';
import { linesOf } from './complaints.ts';
// How many tests a runner says that it ran.

export interface Counts {
  /** Passed or failed. */
  ran: number;
  failed: number;
  skipped: number;
}

export const countsSchema: Schema<Counts> = stored({
  ran: number(),
  failed: number(),
  skipped: number(),
});

/** Jest, vitest, pytest, cargo, mocha, Playwright and Bun: "1 failed, 2 passed". */
const NUMBER_FIRST =
  /(\d+) (passed|passing|pass|failed|failing|fail|skipped|skip|ignored|pending|todo|xfailed|deselected|filtered out)\b/g;
/** A linter counts errors too, but only pytest goes on with its time. */
const PYTEST_ERRORS = /(\d+) (errors?) in [\d.]+s/g;
const SUMMARY_START = /^(\S+: )?[\s=]*(Tests:? |test result: |\d+ [a-z])/;
const NODE = /^(?:\S+: )?[#ℹ] (pass|fail|cancelled|skipped|todo) (\d+)$/;
/** Maven's last word. The line of each class goes on with its time. */
const SUREFIRE = /Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$/;
const CTEST = /(\d+) tests failed out of (\d+)$/;
const UNITTEST = /^Ran (\d+) tests? in /;
const UNITTEST_VERDICT = /^(OK|FAILED) \(.*=\d+\)$/;
/** Go counts only packages. */
const GO = /^(ok|FAIL|\?) *\t\S+\t(.*)$/;

function ofWord(word: string, count: number): Counts {
  if (word.startsWith('pass')) return { ran: count, failed: 0, skipped: 0 };
  if (/^(fail|error|cancelled)/.test(word)) return { ran: count, failed: count, skipped: 0 };
  return { ran: 0, failed: 0, skipped: count };
}

function countsInLine(line: string): Counts[] {
  const numbersOf = (pattern: RegExp): number[] | undefined =>
    pattern.exec(line)?.slice(1).map(Number);
  const [, word, count] = NODE.exec(line) ?? [];
  if (word) return [ofWord(word, Number(count))];

  const [all, failures = 0, errors = 0, skipped = 0] = numbersOf(SUREFIRE) ?? [];
  if (all !== undefined) return [{ ran: all - skipped, failed: failures + errors, skipped }];

  const [failed = 0, ran] = numbersOf(CTEST) ?? [0, ...(numbersOf(UNITTEST) ?? [])];
  if (ran !== undefined) return [{ ran, failed, skipped: 0 }];

  // "Ran 3 tests" has counted these already.
  if (UNITTEST_VERDICT.test(line)) {
    const parts = Array.from(line.matchAll(/([a-z][a-z ]*)=(\d+)/g), ([, name = '', each]) =>
      ofWord(name, Number(each)),
    );
    return parts.map((part) => ({ ...part, ran: -part.skipped }));
  }

  const [, verdict, rest = ''] = GO.exec(line) ?? [];
  if (verdict === '?' || (verdict && rest.includes('[no tests'))) return [ofWord('pass', 0)];
  if (verdict) return [ofWord(verdict === 'ok' ? 'pass' : 'fail', 1)];

  if (!SUMMARY_START.test(line)) return [];
  const parts = [...line.matchAll(NUMBER_FIRST), ...line.matchAll(PYTEST_ERRORS)];
  return parts.map(([, each, name = '']) => ofWord(name, Number(each)));
}

export function sumOf(parts: (Counts | undefined)[]): Counts | undefined {
  const known = parts.filter((part) => part !== undefined);
  const total = (field: keyof Counts): number => known.reduce((sum, part) => sum + part[field], 0);
  if (known.length === 0) return undefined;
  return { ran: total('ran'), failed: total('failed'), skipped: total('skipped') };
}

/** Undefined where the output holds no summary of a known runner. */
export function countsIn(output: string): Counts | undefined {
  return sumOf(linesOf(output).flatMap((line) => countsInLine(line.trimEnd())));
}
