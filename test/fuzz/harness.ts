// Each parser that the project wrote gets mutated input, which it must survive, and generated input, whose right
// reading is known. FUZZ_ROUNDS and FUZZ_SEED make a longer or another run.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BridgeError } from '../../plugins/codex-capability-bridge/src/base/errors.ts';
import { createRandom } from '../support/random.ts';

export const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1500);
const SEED = process.env.FUZZ_SEED ?? '1';
const SLOW_MS = 2000;
const PIECES = [
  ...'"\'[]{}:,#|>&*!=.\\- \t\n\r\0猫😀\ufeff\ud800',
  '"""',
  "'''",
  '---\n',
  '\\u',
  '\\U9',
  '__proto__',
  '[[',
  '\n  ',
  '1e999',
];

export function mutate(text, random) {
  let result = text;
  for (let edits = random.int(1, 6); edits > 0; edits--) {
    const at = random.int(0, result.length);
    const piece = random.pick([
      '',
      random.pick(PIECES),
      random.pick(PIECES),
      result.slice(random.int(0, at), at).slice(0, 200),
    ]);
    result =
      result.slice(0, at) +
      piece.repeat(random.chance(0.02) ? 5000 : 1) +
      result.slice(at + random.int(0, 3));
  }
  return result;
}

export function randomJson(random, keys, depth = 0) {
  const entries = () =>
    Array.from({ length: random.int(0, 3) }, () => [
      random.pick(keys),
      randomJson(random, keys, depth + 1),
    ]);
  if (depth === 0 || (depth < 4 && random.chance(0.3))) return Object.fromEntries(entries());
  if (depth < 4 && random.chance(0.2)) return entries().map(([, value]) => value);
  return random.pick([
    null,
    true,
    false,
    0,
    -1,
    1.5,
    2 ** 53,
    '',
    ' ',
    'a\0',
    '#',
    '(',
    'object',
    'string',
    'codex',
    '#/properties',
  ]);
}

/**
 * Runs `check` on each input. It must be quick, and throw nothing. Where it can end in several ways it returns which,
 * and each of `outcomes` must come up in 2% of the rounds, so that no assertion goes unreached.
 */
export function fuzz(name, makeInput, check, outcomes = [], rounds = ROUNDS) {
  test(`fuzzing ${name}`, async () => {
    const random = createRandom(`${name} ${SEED}`);
    const seen = [];
    for (let round = 0; round < rounds; round++) {
      const input = makeInput(random);
      const where = `seed ${SEED}, round ${round}: ${JSON.stringify(input).slice(0, 600)}`;
      const startedAt = process.cpuUsage();
      try {
        seen.push(await check(input));
      } catch (error) {
        assert.fail(`${error.stack}\n${where}`);
      }
      assert.ok(process.cpuUsage(startedAt).user / 1000 < SLOW_MS, `slow at ${where}`);
    }
    for (const outcome of outcomes) {
      const count = seen.filter((each) => each === outcome).length;
      assert.ok(count >= rounds / 50, `only ${count} of ${rounds} inputs were ${outcome}`);
    }
    assert.deepEqual(Object.keys(Object.prototype), []);
  });
}

/** Every generated input reaches the assertions, so fewer rounds do. */
export function fuzzGenerated(name, makeInput, check, outcomes) {
  fuzz(name, makeInput, check, outcomes, Math.ceil(ROUNDS / 3));
}

export const BOTH = ['read', 'refused'];

/** A refusal is a BridgeError. A TypeError or a stack overflow is a fault of ours. */
export function outcomeOf(parse) {
  try {
    parse();
    return 'read';
  } catch (error) {
    if (error instanceof BridgeError) return 'refused';
    throw error;
  }
}
