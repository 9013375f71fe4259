import assert from 'node:assert/strict';
import { configSchema } from '../../plugins/codex-capability-bridge/src/base/config-schema.ts';
import { BridgeError } from '../../plugins/codex-capability-bridge/src/base/errors.ts';
import {
  firstMismatch,
  schemaFault,
} from '../../plugins/codex-capability-bridge/src/base/json-schema.ts';
import { ALL_TOOLS } from '../../plugins/codex-capability-bridge/src/tools/registry.ts';
import { faultyValueFor, randomSchemaCase, valueFor } from './generate.ts';
import { BOTH, fuzz, fuzzGenerated, outcomeOf, randomJson } from './harness.ts';

const argumentNames = ALL_TOOLS.flatMap(({ input }) => Object.keys(input.json.properties));
const settingNames = [...Object.keys(configSchema.json.properties), 'readonly', '__proto__'];
fuzz(
  'arbitrary tool arguments',
  (random) => ({
    tool: random.int(0, ALL_TOOLS.length - 1),
    args: randomJson(random, argumentNames),
  }),
  ({ tool, args }) => outcomeOf(() => ALL_TOOLS[tool].input.parse(args, '')),
  BOTH,
);
fuzz(
  'an arbitrary config.json',
  (random) => randomJson(random, settingNames),
  (config) => outcomeOf(() => configSchema.parse(config, '')),
  BOTH,
);

/** A parser may add defaults, at any depth. */
function assertKeeps(parsed, given) {
  if (given.constructor !== Object) return assert.deepEqual(parsed, given);
  for (const [key, value] of Object.entries(given)) assertKeeps(parsed[key], value);
}

/** What a parser advertises as its JSON Schema is what it takes, and it keeps each value that it was given. */
function fuzzAgainstJsonSchema(name, parsers) {
  fuzzGenerated(
    name,
    (random) => {
      const at = random.int(0, parsers.length - 1);
      const { json } = parsers[at];
      return { at, valid: valueFor(random, json), faulty: faultyValueFor(random, json) };
    },
    ({ at, valid, faulty }) => {
      const parsed = parsers[at].parse(valid, '');
      assertKeeps(parsed, valid);
      assert.throws(() => parsers[at].parse(faulty, ''), BridgeError);
    },
  );
}
fuzzAgainstJsonSchema(
  'generated tool arguments',
  ALL_TOOLS.map(({ input }) => input),
);
fuzzAgainstJsonSchema('a generated config.json', [configSchema]);

const KEYWORDS =
  'type properties items required enum anyOf oneOf not $ref $defs pattern minimum multipleOf additionalProperties prefixItems'.split(
    ' ',
  );
fuzz(
  'arbitrary output schemas',
  (random) => ({ schema: randomJson(random, KEYWORDS), value: randomJson(random, KEYWORDS, 1) }),
  ({ schema, value }) => {
    if (schemaFault(schema)) return 'refused';
    const mismatch = firstMismatch(schema, value);
    if (mismatch === undefined) return 'read';
    // An exception in the check is reported as a reference without end, which only "$ref" can cause.
    assert.match(mismatch, JSON.stringify(schema).includes('"$ref"') ? /^\$|without end/ : /^\$/);
    return 'read';
  },
  BOTH,
);

fuzzGenerated('generated output schemas', randomSchemaCase, ({ schema, fit, unfit }) => {
  assert.equal(schemaFault(schema), undefined);
  assert.equal(firstMismatch(schema, fit), undefined);
  assert.match(firstMismatch(schema, unfit), /^\$/);
});

const UNCHECKABLE = [
  { contains: {} },
  { type: 'int' },
  { $ref: '#/nowhere' },
  { pattern: '(' },
  { required: true },
  { minimum: '1' },
  { items: 'string' },
];
fuzzGenerated(
  'output schemas with a fault at any depth',
  (random) => randomSchemaCase(random, random.pick(UNCHECKABLE)).schema,
  (schema) => assert.match(schemaFault(schema), /not supported|is not a|leads nowhere|must be/),
);
