// What zod 4 (`toJSONSchema`), zod-to-json-schema and pydantic 2 generate, and answers that fit.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const SCHEMAS = JSON.parse(
  readFileSync(join(import.meta.dirname, 'fixtures', 'generated-schemas.json'), 'utf8'),
);
const entries = (object) => ({
  __entries: Object.entries(object).map(([key, value]) => ({ key, value })),
});

const TREE = { name: 'a', kids: [{ name: 'b' }] };
const STRICT_TREE = { name: 'a', kids: [{ name: 'b', kids: null }] };

const FOR_ZOD = {
  email: 'a@example.invalid',
  slug: 'a_b-1',
  nul: null,
  both: null,
  def: 3,
  rec: { ab: { x: 1 } },
  en: { a: 1, b: 2 },
  tup: ['a', { x: 1 }],
  rest: ['a', 1, 2],
  du: { k: 'a' },
  inter: { a: 'a', b: 1 },
  any: { deep: [null, 1] },
  tree: TREE,
  url: 'https://example.invalid',
  pre: 'a to z',
};
const STRICT_FOR_ZOD = {
  ...FOR_ZOD,
  opt: null,
  rec: entries({ ab: { x: 1, note: null } }),
  en: { a: 1, b: 2, ...entries({}) },
  tup: ['a', { x: 1, note: null }],
  du: { k: 'a', v: null },
  any: entries(FOR_ZOD.any),
  tree: STRICT_TREE,
};

const FOR_PYDANTIC = {
  slug: 'a-1',
  opt: null,
  d: { one: 1 },
  e: { a: { k: 'cat' } },
  p: { x1: 1 },
  anyd: { a: { b: true } },
  t: [1, 'a'],
  s: [1, 2],
  pet: { k: 'cat' },
  tree: TREE,
  dec: '1.5',
  when: '2020-01-01',
  a: 'any',
  l: [1, 'a'],
};
const STRICT_FOR_PYDANTIC = {
  ...FOR_PYDANTIC,
  c: null,
  d: entries({ one: 1 }),
  e: entries({ a: { k: 'cat', lives: null } }),
  p: entries({ x1: 1 }),
  anyd: entries({ a: entries({ b: true }) }),
  pet: { k: 'cat', lives: null },
  tree: STRICT_TREE,
};

/** `strict` is `output` as a model in strict mode must write it. */
export const GENERATED = [
  { name: 'zod 4', output: FOR_ZOD, strict: STRICT_FOR_ZOD },
  { name: 'zod 4, draft 7', output: FOR_ZOD, strict: STRICT_FOR_ZOD },
  { name: 'zod 3', output: FOR_ZOD, strict: { ...STRICT_FOR_ZOD, en: entries(FOR_ZOD.en) } },
  { name: 'pydantic', output: FOR_PYDANTIC, strict: STRICT_FOR_PYDANTIC },
  { name: 'pydantic, recursive', output: TREE, strict: STRICT_TREE },
].map((sample) => ({ ...sample, schema: SCHEMAS[sample.name] }));
