import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toolSchema } from '../../../plugins/codex-capability-bridge/src/agents/claude/tool-schema.ts';
import { strictSchema } from '../../../plugins/codex-capability-bridge/src/agents/codex/strict-schema.ts';
import {
  firstMismatch,
  schemaFault,
} from '../../../plugins/codex-capability-bridge/src/base/json-schema.ts';
import { inCallersForm } from '../../../plugins/codex-capability-bridge/src/base/json-schema-answer.ts';
import { GENERATED } from '../../base/generated-schemas.ts';
import { strictModeFault } from '../../support/strict-mode.ts';

const TEXT = { type: 'string' };
const BY_HAND = [
  {
    name: 'a list',
    schema: { type: 'array', items: TEXT },
    output: ['a'],
    strict: { __value: ['a'] },
  },
  {
    name: 'a number or a text',
    schema: { type: ['number', 'string'] },
    output: 1,
    strict: { __value: 1 },
  },
  {
    name: 'any object',
    schema: { type: 'object' },
    output: { a: 1 },
    strict: { __entries: [{ key: 'a', value: 1 }] },
  },
  {
    name: 'an enum with no type',
    schema: { properties: { a: { enum: ['x', 1, null] }, b: { const: 2 }, c: false } },
    output: { a: 1 },
    strict: { a: 1, b: null },
  },
  {
    name: 'a choice beside properties',
    schema: {
      type: 'object',
      properties: { a: TEXT, b: TEXT },
      oneOf: [{ required: ['a'] }, { required: ['b'] }],
    },
    output: { b: 'b' },
    strict: { __value: { a: null, b: 'b' } },
  },
  {
    name: 'an intersection that holds itself',
    schema: {
      type: 'object',
      properties: { next: { allOf: [{ $ref: '#' }, { properties: { n: TEXT } }] } },
    },
    output: { next: { n: 'n', next: {} } },
    strict: { next: { n: 'n', next: { n: null, next: null } } },
  },
];

for (const { name, schema, output, strict } of [...GENERATED, ...BY_HAND]) {
  test(`${name}: the schema goes out strict, and the answer comes back in the caller's form`, () => {
    assert.equal(schemaFault(schema), undefined);
    assert.equal(firstMismatch(schema, output), undefined);
    const sent = strictSchema(schema);
    assert.equal(strictModeFault(sent), undefined);
    assert.equal(firstMismatch(sent, strict), undefined);
    assert.deepEqual(inCallersForm(schema, strict), output);
    assert.deepEqual(inCallersForm(schema, output), output);

    const forClaude = toolSchema(schema);
    const input = forClaude.properties?.__value ? { __value: output } : output;
    assert.equal(firstMismatch(forClaude, input), undefined);
  });
}

test('a strict schema goes out as it is, and a rule that cannot is said in words', () => {
  const closed = (properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const schema = closed({ n: { type: 'integer', minimum: 1, description: 'A count' } });
  assert.deepEqual(strictSchema(schema), schema);
  const { properties } = strictSchema(
    closed({ a: { type: 'string', pattern: '^(?!x)', description: 'A name' } }),
  );
  assert.deepEqual(properties.a, {
    type: 'string',
    description: 'A name\nIt must also fit: {"pattern":"^(?!x)"}',
  });
});

test('a null for a required property is a fault, and not a property that is left out', () => {
  const schema = { properties: { a: TEXT }, required: ['a'] };
  assert.equal(
    firstMismatch(schema, inCallersForm(schema, { a: null })),
    '$.a must be of type string',
  );
});

test('definitions that all refer to each other are each written once', () => {
  const names = [...'abcdef'];
  const properties = () =>
    Object.fromEntries(names.map((name) => [name, { allOf: [{ $ref: `#/definitions/${name}` }] }]));
  const definitions = Object.fromEntries(names.map((name) => [name, { properties: properties() }]));
  const sent = strictSchema({ properties: properties(), definitions });
  assert.equal(JSON.stringify(sent).match(/"object"/g).length, names.length + 1);
});
