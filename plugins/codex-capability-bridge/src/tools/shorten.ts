import { LIMITS } from '../base/limits.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { cutMiddle, sliceWhole } from '../base/text.ts';
import { NAMING_FIELDS } from '../tasks/result.ts';
import type { Outcome } from './tool.ts';

/** Empty means something in these. */
const KEPT_WHEN_EMPTY = new Set(['changedFiles', 'matches', 'tasks', 'output', 'diff']);
const FIRST = ['status', 'failure', 'next', 'taskId', 'threadId', 'agent', 'transport', 'model', 'cwd'];

interface Allowance {
  answer: number;
  entries: number;
  text: number;
}

/** Tried in turn until the result fits. Long texts give way before the lists do. */
const ALLOWANCES: Allowance[] = [
  { answer: LIMITS.answerChars, entries: LIMITS.listEntries, text: 20_000 },
  { answer: LIMITS.answerChars, entries: LIMITS.listEntries, text: 2000 },
  { answer: 4000, entries: LIMITS.listEntries, text: 2000 },
  { answer: 4000, entries: LIMITS.listEntries, text: 150 },
  { answer: 4000, entries: 100, text: 150 },
  { answer: 2000, entries: 20, text: 1500 },
  { answer: 1000, entries: 10, text: 400 },
  { answer: 500, entries: 3, text: 200 },
  { answer: 200, entries: 0, text: 200 },
];

function cutTexts(value: unknown, max: number, key = ''): unknown {
  if (typeof value === 'string') return cutMiddle(value, NAMING_FIELDS.has(key) || key === 'id' ? 1000 : max);
  if (Array.isArray(value)) return value.map((entry) => cutTexts(entry, max, key));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, entry]) => [name, cutTexts(entry, max, name)]));
}

/** The verdict and the ids come first. */
export function withoutEmptyFields(outcome: Outcome): JsonObject {
  const entries = [...new Set([...FIRST, ...Object.keys(outcome)])].map((key) => [key, outcome[key]] as const);
  const isEmpty = (value: unknown): boolean => value === '' || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(
    entries.filter(([key, value]) => value !== undefined && (!isEmpty(value) || KEPT_WHEN_EMPTY.has(key))),
  );
}

function within(outcome: Outcome, allowance: Allowance, maxChars: number): JsonObject {
  const omitted: Record<string, number> = {};
  const fields: JsonObject = {};
  for (const [key, value] of Object.entries(withoutEmptyFields(outcome))) {
    if (typeof value === 'string' && (key === 'answer' || key === 'diff')) {
      const kept = sliceWhole(value, 0, allowance.answer);
      fields[key] = kept;
      if (kept.length < value.length) omitted[key] = value.length - kept.length;
    } else if (key === 'output') {
      // Part of a JSON value would be a wrong value. The whole of it is in the answer.
      const size = JSON.stringify(value).length;
      if (size <= allowance.answer) fields.output = value;
      else omitted.output = size;
    } else if (Array.isArray(value)) {
      fields[key] = cutTexts(value.slice(0, allowance.entries), allowance.text, key);
      if (value.length > allowance.entries) omitted[key] = value.length - allowance.entries;
    } else if (key === 'grant' && JSON.stringify(value).length > maxChars / 4)
      omitted.grant = outcome.grant?.writablePaths.length ?? 0;
    else fields[key] = cutTexts(value, Math.max(allowance.text, 1000), key);
  }
  if (omitted.answer || omitted.output) {
    fields.next = `${fields.next ?? ''} The whole answer is at get_bridge_task, with detail "answer".`.trim();
  }
  return Object.keys(omitted).length > 0 ? { ...fields, omitted } : fields;
}

/** Cuts until the JSON has at most `maxChars`. `omitted` says what was cut. */
export function shorten(outcome: Outcome, maxChars: number): JsonObject {
  let fields: JsonObject = {};
  for (const allowance of ALLOWANCES) {
    fields = within(outcome, allowance, maxChars);
    if (JSON.stringify(fields).length <= maxChars) break;
  }
  return fields;
}
