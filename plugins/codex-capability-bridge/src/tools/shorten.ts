import { LIMITS } from '../base/limits.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { cutMiddle, sliceWhole } from '../base/text.ts';
import { type Artifact, type CheckResult, NAMING_FIELDS } from '../tasks/result.ts';
import type { Outcome } from './tool.ts';

/** Empty means something in these. */
const KEPT_WHEN_EMPTY = new Set(['changedFiles', 'matches', 'tasks', 'output', 'diff', 'events']);
const FIRST = [
  'status',
  'failure',
  'next',
  'taskId',
  'winner',
  'threadId',
  'agent',
  'transport',
  'model',
  'cwd',
];

/** These are cut, but never left out. */
const ESSENTIAL = new Set(['status', 'failure', 'next', 'taskId']);
const LONGEST_PATH = 4096;

interface Allowance {
  entries: number;
  text: number;
}

/** The steps by which a field shrinks. After the last it is left out. */
const ALLOWANCES: Allowance[] = [
  ...[LIMITS.answerChars, 10_000, 4000, 2000, 1000].map((text) => ({
    entries: LIMITS.listEntries,
    text,
  })),
  { entries: 100, text: 500 },
  { entries: 50, text: 300 },
  { entries: 20, text: 200 },
  { entries: 5, text: 150 },
  { entries: 1, text: 150 },
];

interface Field {
  key: string;
  whole: unknown;
  step: number;
  /** Undefined where the field is left out. */
  kept: unknown;
  /** How much is missing: entries of a list, else characters. */
  omitted: number;
  size: number;
}

function cutTexts(value: unknown, max: number, key: string): unknown {
  // Part of a name is of no use.
  if (typeof value === 'string')
    return cutMiddle(value, NAMING_FIELDS.has(key) || key === 'id' ? LONGEST_PATH : max);
  if (Array.isArray(value)) return value.map((entry) => cutTexts(entry, max, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, entry]) => [name, cutTexts(entry, max, name)]),
  );
}

const PASSED_OUTPUT = { lines: 2, chars: 200 };

function briefCheck(check: CheckResult): CheckResult {
  if (!check.passed) return check;
  const lines = check.output.split('\n').filter((line) => line.trim());
  const output =
    lines.length > PASSED_OUTPUT.lines
      ? lines.slice(-PASSED_OUTPUT.lines).join('\n')
      : check.output;
  return { ...check, output: cutMiddle(output, PASSED_OUTPUT.chars) };
}

/** The files of one picture share an original, so only the first names it. */
function briefArtifact(artifact: Artifact, _index: number, all: Artifact[]): Artifact {
  const { digest: _digest, originalSavedAt, ...shown } = artifact;
  const first = all.find((each) => each.originalSavedAt === originalSavedAt);
  return originalSavedAt && first === artifact ? { ...shown, originalSavedAt } : shown;
}

/** Without what a model has no use for. A passing check's whole output is in the events. */
export function withoutDetail(outcome: Outcome): Outcome {
  return {
    ...outcome,
    artifacts: outcome.artifacts?.map(briefArtifact),
    checks: outcome.checks?.map(briefCheck),
  };
}

/** The verdict and the ids come first. */
export function withoutEmptyFields(outcome: Outcome): JsonObject {
  const entries = [...new Set([...FIRST, ...Object.keys(outcome)])].map(
    (key) => [key, outcome[key]] as const,
  );
  const isEmpty = (value: unknown): boolean =>
    value === '' || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(
    entries.filter(
      ([key, value]) => value !== undefined && (!isEmpty(value) || KEPT_WHEN_EMPTY.has(key)),
    ),
  );
}

function cut(key: string, whole: unknown, allowance?: Allowance): Pick<Field, 'kept' | 'omitted'> {
  // Part of a JSON value would be a wrong value. The whole of it is in the answer.
  if (!allowance || (key === 'output' && JSON.stringify(whole).length > allowance.text)) {
    const isCounted = typeof whole === 'string' || (Array.isArray(whole) && key !== 'output');
    return { kept: undefined, omitted: (isCounted ? whole : JSON.stringify(whole)).length };
  }
  if (key === 'output' || key === 'grant' || key === 'resume') return { kept: whole, omitted: 0 };
  if (typeof whole === 'string' && (key === 'answer' || key === 'diff')) {
    const kept = sliceWhole(whole, 0, allowance.text);
    return { kept, omitted: whole.length - kept.length };
  }
  if (!Array.isArray(whole)) return { kept: cutTexts(whole, allowance.text, key), omitted: 0 };
  const entries = whole.slice(0, allowance.entries);
  return { kept: cutTexts(entries, allowance.text, key), omitted: whole.length - entries.length };
}

function fieldAt(key: string, whole: unknown, step: number): Field {
  const { kept, omitted } = cut(key, whole, ALLOWANCES[step]);
  return { key, whole, step, kept, omitted, size: JSON.stringify(kept)?.length ?? 0 };
}

function assemble(fields: Field[]): JsonObject {
  const result = Object.fromEntries(
    fields.flatMap(({ key, kept }) => (kept === undefined ? [] : [[key, kept]])),
  );
  const omitted = Object.fromEntries(
    fields.flatMap(({ key, omitted }) => (omitted > 0 ? [[key, omitted]] : [])),
  );
  if (omitted.answer || omitted.output) {
    result.next =
      `${result.next ?? ''} The whole answer is at get_bridge_task, with detail "answer".`.trim();
  }
  return Object.keys(omitted).length > 0 ? { ...withoutEmptyFields(result), omitted } : result;
}

/** Shrinks whichever field is largest until the JSON has at most `maxChars`. `omitted` says what was cut. */
export function shorten(outcome: Outcome, maxChars: number): JsonObject {
  const fields = Object.entries(withoutEmptyFields(outcome)).map(([key, whole]) =>
    fieldAt(key, whole, 0),
  );
  const canShrink = ({ key, step }: Field): boolean =>
    step < ALLOWANCES.length - (ESSENTIAL.has(key) ? 1 : 0);
  for (;;) {
    const [largest] = fields.filter(canShrink).sort((one, other) => other.size - one.size);
    if (
      !largest ||
      (largest.size < maxChars && JSON.stringify(assemble(fields)).length <= maxChars)
    ) {
      return assemble(fields);
    }
    Object.assign(largest, fieldAt(largest.key, largest.whole, largest.step + 1));
  }
}
