import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  firstMismatch,
  schemaFault,
} from '../../plugins/codex-capability-bridge/src/base/json-schema.ts';

const TREE = { type: 'object', properties: { kids: { type: 'array', items: { $ref: '#' } } } };

/** A schema, a value that fits, one that does not, and the start of the reason. */
const CASES = [
  [{ type: 'integer' }, 2, 2.5, '$ must be of type integer'],
  [{ type: ['string', 'null'] }, null, 0, '$ must be of type string or null'],
  [{ type: 'object' }, {}, [], '$ must be of type object'],
  [{ minimum: 1 }, 'text', 0, '$ breaks "minimum"'],
  [{ exclusiveMaximum: 1 }, 0.9, 1, '$ breaks "exclusiveMaximum"'],
  [{ multipleOf: 0.1 }, 0.3, 0.35, '$ breaks "multipleOf"'],
  [{ maxLength: 1 }, '😀', 'ab', '$ breaks "maxLength"'],
  [{ pattern: '^\\p{L}+$' }, '漢字', 'a1', '$ breaks "pattern"'],
  [{ const: 0 }, -0, false, '$ breaks "const"'],
  [{ enum: [{ a: 1, b: 2 }] }, { b: 2, a: 1 }, { a: 1 }, '$ breaks "enum"'],
  [
    { uniqueItems: true },
    [1, '1'],
    JSON.parse('[{"a":1,"b":2},{"b":2,"a":1}]'),
    '$ breaks "uniqueItems"',
  ],
  [{ prefixItems: [{ type: 'string' }], items: false }, ['a'], ['a', 1], '$[1] is not allowed'],
  [{ items: [{ type: 'string' }], additionalItems: false }, ['a'], ['a', 1], '$[1] is not allowed'],
  [{ pattern: '^\\p{L}\\-[a\\-c]$' }, '漢--', '漢-b', '$ breaks "pattern"'],
  [{ pattern: '^[\\w-.]+$' }, 'a-.', 'a b', '$ breaks "pattern"'],
  [{ propertyNames: { minLength: 2 } }, { ab: 1 }, { a: 1 }, 'the name of $.a breaks'],
  [
    { patternProperties: { '^x': { type: 'null' } }, additionalProperties: false },
    { x1: null },
    { x1: 1 },
    '$.x1 must be of type null',
  ],
  [{ required: ['toString'] }, { toString: 1 }, {}, '$.toString is missing'],
  [
    { properties: { a: true }, additionalProperties: false },
    { a: 1 },
    { constructor: 1 },
    '$.constructor is not allowed',
  ],
  [{ anyOf: [{ type: 'null' }, { minimum: 3 }] }, 3, 2, '$ fits nothing in "anyOf"'],
  [{ oneOf: [{ minimum: 1 }, { minimum: 2 }] }, 1, 2, '$ must fit exactly one'],
  [{ allOf: [{ not: { const: 1 } }] }, 2, 1, '$ fits "not"'],
  [
    { $ref: '#/$defs/a~1b%20c', $defs: { 'a/b c': { type: 'null' } } },
    null,
    1,
    '$ must be of type null',
  ],
  [TREE, { kids: [{ kids: [] }] }, { kids: [{ kids: [1] }] }, '$.kids[0].kids[0] must be'],
];

test('each keyword accepts what fits, and names the place of what does not', () => {
  for (const [schema, fitting, unfit, reason] of CASES) {
    assert.deepEqual(
      [
        schemaFault(schema),
        firstMismatch(schema, fitting),
        firstMismatch(schema, unfit)?.slice(0, reason.length),
      ],
      [undefined, undefined, reason],
    );
  }
});

test('a schema that could not be checked in full is refused', () => {
  const faults = [
    [{ properties: { a: { if: {} } } }, /"if" is not supported/],
    [{ $ref: '#/elsewhere', elsewhere: { contains: {} } }, /"contains" is not supported/],
    [{ $ref: 'other.json' }, /leads nowhere/],
    [{ $ref: '#/constructor' }, /leads nowhere/],
    [{ type: 'int' }, /"int" is not a type/],
    [{ required: true }, /"required" must be a list of names/],
    [{ exclusiveMinimum: true }, /"exclusiveMinimum" must be a number/],
    [{ pattern: '(' }, /"pattern" must be a regular expression/],
    [{ properties: { a: 'string' } }, /"string" is not a schema/],
  ];
  for (const [schema, fault] of faults) assert.match(schemaFault(schema), fault);
  assert.equal(schemaFault({ properties: { contains: { format: 'date' } } }), undefined);
});

test('a schema that refers to itself without end does not hang', () => {
  assert.match(firstMismatch({ $ref: '#' }, 1), /without end/);
});
