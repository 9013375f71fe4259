import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as s from '../../plugins/codex-capability-bridge/src/base/schema.ts';

const request = s.object({
  task: s.text({ max: 1000 }),
  path: s.optional(s.word(), 'A path.'),
  rounds: s.withDefault(s.number({ min: 0, max: 3, whole: true }), 1),
  mode: s.optional(s.choice('a', 'b')),
  checks: s.optional(s.dictionary(s.list(s.word(), { min: 1, max: 2 }))),
  nested: s.optional(s.object({ on: s.flag(), any: s.optional(s.anyObject()) })),
});

test('defaults fill in, null counts as left out, and zero is kept', () => {
  assert.deepEqual(request.parse({ task: ' x ', path: null, rounds: null }, ''), {
    task: ' x ',
    rounds: 1,
  });
  const full = {
    task: 'x',
    rounds: 0,
    mode: 'b',
    checks: { unit: ['npm'] },
    nested: { on: false, any: { a: 1 } },
  };
  assert.deepEqual(request.parse(full, ''), full);
});

test('each fault is named with its place', () => {
  for (const [fields, message] of [
    [{ task: undefined }, '"task" is required.'],
    [{ task: ' \n' }, '"task" is empty.'],
    [{ task: 5 }, '"task" must be a string, not 5.'],
    [{ task: 'x'.repeat(1001) }, '"task" has 1,001 characters; the limit is 1,000.'],
    [{ path: 'a\0b' }, '"path" holds a NUL character.'],
    ...[-1, 4, 1.5].map((n) => [
      { rounds: n },
      `"rounds" must be a whole number from 0 up to 3, not ${n}.`,
    ]),
    [{ mode: 'c' }, '"mode" must be "a" or "b", not "c".'],
    [{ checks: { unit: 'npm test' } }, '"checks.unit" must be a list, not "npm test".'],
    [{ checks: { unit: [] } }, '"checks.unit" is empty.'],
    [{ checks: { unit: ['a', 'b', 'c'] } }, '"checks.unit" has 3 entries; the limit is 2.'],
    [{ checks: { unit: ['a', {}] } }, '"checks.unit[1]" must be a string, not an object.'],
    [{ nested: { on: 'true' } }, '"nested.on" must be true or false, not "true".'],
    [{ nested: { on: true, any: [] } }, '"nested.any" must be an object, not a list.'],
    [{ nested: { on: true, of: 1 } }, 'Unknown key "nested.of".'],
    [{ constructor: 1 }, 'Unknown key "constructor".'],
    [JSON.parse('{"__proto__":{}}'), 'Unknown key "__proto__".'],
  ]) {
    assert.throws(() => request.parse({ task: 'x', ...fields }, ''), {
      kind: 'invalid_request',
      message,
    });
  }
  assert.throws(() => request.parse(null, ''), {
    message: 'The input must be an object, not null.',
  });
  assert.throws(() => request.parse({ tsak: 'x' }, ''), { next: /known keys are: task, path/ });
});

test('the JSON Schema comes from the same declaration', () => {
  const { properties, ...rest } = request.json;
  assert.deepEqual(rest, { type: 'object', required: ['task'], additionalProperties: false });
  assert.deepEqual(properties.path, { type: 'string', description: 'A path.' });
  assert.deepEqual(properties.rounds, { type: 'integer', default: 1 });
  assert.deepEqual(properties.mode.enum, ['a', 'b']);
  assert.deepEqual(properties.checks.additionalProperties, {
    type: 'array',
    items: { type: 'string' },
  });
});
