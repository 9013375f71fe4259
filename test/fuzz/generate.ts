// Inputs whose right reading is known from how they were made. Nothing here shares code with the bridge.

const some = (random, min, max, make) =>
  Array.from({ length: random.int(min, max) }, (_, index) => make(index));

const TOML_TEXTS = [
  '',
  'a b',
  '猫😀',
  '# no comment',
  '[mcp_servers.codex-bridge]',
  'a = "b"',
  'C:\\x',
];

function tomlString(random) {
  const value = random.pick(TOML_TEXTS);
  return random.pick([
    { text: JSON.stringify(value), value },
    { text: `'${value}'`, value },
    { text: `'''\n${value}\n'''`, value: `${value}\n` },
    { text: `"""\n${value.replaceAll('\\', '\\\\')}\n"""`, value: `${value}\n` },
    { text: '"\\u732b\\t\\n"', value: '猫\t\n' },
  ]);
}

function tomlValue(random, depth = 0) {
  const kind = random.pick(depth < 2 ? ['string', 'flag', 'number', 'list', 'table'] : ['string']);
  if (kind === 'string') return tomlString(random);
  if (kind === 'flag') {
    const value = random.chance();
    return { text: String(value), value };
  }
  // The bridge needs no numbers or dates, and reads them as null.
  if (kind === 'number') return { text: random.pick(['1', '-2.5e3', '2026-01-02']), value: null };
  if (kind === 'table') {
    const { lines, value } = tomlPairs(random, depth + 1);
    return { text: `{ ${lines.join(', ')} }`, value };
  }
  const items = some(random, 0, 3, () => tomlValue(random, depth + 1));
  const comma = random.pick([', ', ', # ]\n  ']);
  return {
    text: `[${items.map(({ text }) => text).join(comma)}]`,
    value: items.map(({ value }) => value),
  };
}

function tomlPairs(random, depth = 0) {
  const lines = [];
  const table = {};
  for (let index = random.int(0, 3); index > 0; index--) {
    const { text, value } = tomlValue(random, depth);
    const key = random.pick([
      { text: `k${index}`, entry: { [`k${index}`]: value } },
      { text: `"k.${index}"`, entry: { [`k.${index}`]: value } },
      { text: `k${index} . x`, entry: { [`k${index}`]: { x: value } } },
    ]);
    lines.push(`${key.text}${random.pick(['=', ' = '])}${text}`);
    Object.assign(table, key.entry);
  }
  return { lines, value: table };
}

/** A config.toml as `text`, and what it means as `value`. It has a table under `mcp_servers` for each of `servers`. */
export function randomToml(random, servers) {
  const { lines, value } = tomlPairs(random);
  for (const name of random.shuffle(servers)) {
    const table = tomlPairs(random);
    const header = random.pick([`[mcp_servers.${name}]`, `[ mcp_servers . "${name}" ] # mine`]);
    lines.push(
      ...random.pick([[], [''], ['# [mcp_servers.codex-bridge]']]),
      header,
      ...table.lines,
    );
    value.mcp_servers = { ...value.mcp_servers, [name]: table.value };
  }
  for (let entries = random.int(0, 2); entries > 0; entries--) {
    const table = tomlPairs(random);
    lines.push('[[entries]]', ...table.lines);
    value.entries = [...(value.entries ?? []), table.value];
  }
  const newline = random.pick(['\n', '\r\n']);
  return { text: lines.join(newline) + random.pick(['', newline]), value };
}

/** A SKILL.md as `text`, and what it says as `value`. */
export function randomSkill(random) {
  const name = random.string(random.int(1, 64), 'abc猫');
  const words = some(random, 1, 6, () => random.pick(['Draws', "it's", 'a"b', '猫', 'x:y', 'c#']));
  const description = words.join(' ');
  const written = random.pick([
    description,
    `${description} # a comment`,
    JSON.stringify(description),
    `'${description.replaceAll("'", "''")}'`,
    [random.pick(['>-', '|']), ...words].join('\n  '),
  ]);
  const fields = random.shuffle([`name: ${name}`, `description: ${written}`, 'tags: [a, {b: c}]']);
  const text = ['---', ...fields, '---', 'description: not this'].join('\n');
  return { text: text.replaceAll('\n', random.pick(['\n', '\r\n'])), value: { name, description } };
}

/** Each gives a schema, a value that is on the edge of fitting it, and one that is just beyond. */
function leafCases(random) {
  const n = random.int(1, 5);
  const list = (length) => Array.from({ length }, (_, index) => index);
  const object = (size) => ({ ...list(size) });
  return [
    { schema: { type: 'integer' }, fit: n, unfit: n + 0.5 },
    { schema: { type: 'number' }, fit: n / 2, unfit: String(n) },
    { schema: { type: ['string', 'null'] }, fit: random.pick(['', null]), unfit: false },
    { schema: { type: 'object' }, fit: {}, unfit: random.pick([[], null]) },
    { schema: { type: 'array' }, fit: [], unfit: {} },
    { schema: { type: 'boolean' }, fit: false, unfit: 0 },
    { schema: { minimum: n }, fit: n, unfit: n - 0.5 },
    { schema: { maximum: n }, fit: n, unfit: n + 0.5 },
    { schema: { exclusiveMinimum: n }, fit: n + 0.5, unfit: n },
    { schema: { exclusiveMaximum: n }, fit: n - 0.5, unfit: n },
    { schema: { multipleOf: 0.1 }, fit: n / 10, unfit: n / 10 + 0.05 },
    { schema: { minLength: n }, fit: '😀'.repeat(n), unfit: '😀'.repeat(n - 1) },
    { schema: { maxLength: n }, fit: '😀'.repeat(n), unfit: 'x'.repeat(n + 1) },
    { schema: { minItems: n }, fit: list(n), unfit: list(n - 1) },
    { schema: { maxItems: n }, fit: list(n), unfit: list(n + 1) },
    { schema: { minProperties: n }, fit: object(n), unfit: object(n - 1) },
    { schema: { maxProperties: n }, fit: object(n), unfit: object(n + 1) },
    { schema: { pattern: `^\\p{L}{${n}}$` }, fit: '猫'.repeat(n), unfit: '1'.repeat(n) },
    { schema: { const: { a: n, b: 0 } }, fit: { b: 0, a: n }, unfit: { a: n } },
    { schema: { enum: ['a', n] }, fit: n, unfit: String(n) },
    { schema: { uniqueItems: true }, fit: [n, String(n)], unfit: [[n], 0, [n]] },
    { schema: { required: ['toString'] }, fit: { toString: n }, unfit: {} },
    { schema: { additionalProperties: false }, fit: {}, unfit: { constructor: n } },
    { schema: { oneOf: [{ minimum: n }, { minimum: n + 1 }] }, fit: n, unfit: n + 1 },
  ];
}

/** Each puts a case inside one more keyword. */
const WRAPPERS = [
  ({ schema, fit, unfit }) => ({
    schema: { properties: { a: schema }, required: ['a'] },
    fit: { a: fit, b: unfit },
    unfit: { a: unfit },
  }),
  ({ schema, fit, unfit }) => ({
    schema: { properties: { a: true }, additionalProperties: schema },
    fit: { a: unfit, b: fit },
    unfit: { b: fit, c: unfit },
  }),
  ({ schema, fit, unfit }) => ({ schema: { items: schema }, fit: [fit, fit], unfit: [fit, unfit] }),
  ({ schema, fit, unfit }) => ({
    schema: { prefixItems: [true, schema] },
    fit: [unfit, fit, unfit],
    unfit: [fit, unfit],
  }),
  ({ schema, fit, unfit }) => ({ schema: { allOf: [true, schema] }, fit, unfit }),
  ({ schema, fit, unfit }) => ({ schema: { anyOf: [false, schema] }, fit, unfit }),
  ({ schema, fit, unfit }) => ({ schema: { oneOf: [schema, false] }, fit, unfit }),
  ({ schema, fit, unfit }) => ({ schema: { not: schema }, fit: unfit, unfit: fit }),
  ({ schema, fit, unfit }, $defs) => {
    const name = `d${Object.keys($defs).length}`;
    $defs[name] = schema;
    return { schema: { $ref: `#/$defs/${name}` }, fit, unfit };
  },
];

/** A JSON Schema with a value that fits and one that does not. `leaf` replaces its innermost schema. */
export function randomSchemaCase(random, leaf) {
  const $defs = {};
  let made = leaf ? { schema: leaf } : random.pick(leafCases(random));
  for (let depth = random.int(0, 4); depth > 0; depth--) made = random.pick(WRAPPERS)(made, $defs);
  return { ...made, schema: { ...made.schema, $defs } };
}

/** A value of the shape that a tool, or the config, advertises as `schema`. */
export function valueFor(random, schema, key) {
  if (schema.enum) return random.pick(schema.enum);
  if (schema.examples) return random.pick(schema.examples);
  if (schema.type === 'string') return random.string(5);
  if (schema.type === 'boolean') return random.chance();
  // The limits of a number are not advertised. These are within them.
  if (schema.type === 'number' || schema.type === 'integer')
    return schema.default ?? { max_output_chars: 500, variants: 2 }[key] ?? 1;
  if (schema.type === 'array')
    return some(random, schema.minItems ?? 1, 3, () => valueFor(random, schema.items));
  const { properties = {}, required = [], additionalProperties } = schema;
  if (additionalProperties?.type) return { a: valueFor(random, additionalProperties) };
  const names = Object.keys(properties).filter(
    (name) => required.includes(name) || random.chance(),
  );
  return Object.fromEntries(names.map((name) => [name, valueFor(random, properties[name], name)]));
}

/** As `valueFor`, with one fault somewhere inside. */
export function faultyValueFor(random, schema) {
  const value = valueFor(random, schema);
  const faults = [() => (schema.type === 'boolean' ? 'true' : true)];
  if (schema.enum) faults.push(() => 'none of them');
  if (schema.type === 'integer') faults.push(() => value + 0.5);
  if (schema.items) faults.push(() => [...value, faultyValueFor(random, schema.items)]);
  if (schema.additionalProperties === false) faults.push(() => ({ ...value, constructor: 1 }));
  if (schema.additionalProperties?.type) {
    faults.push(() => ({ b: faultyValueFor(random, schema.additionalProperties) }));
  }
  for (const name of schema.required ?? []) faults.push(() => ({ ...value, [name]: undefined }));
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    faults.push(() => ({ ...value, [name]: faultyValueFor(random, inner) }));
  }
  return random.pick(faults)();
}
