// The rules by which OpenAI refuses a schema that is sent with `strict: true`.

const KEYWORDS = new Set([
  ...['type', 'title', 'description', 'enum', 'const', 'anyOf', '$ref', '$defs', 'definitions'],
  ...['properties', 'required', 'additionalProperties', 'items', 'minItems', 'maxItems'],
  ...['pattern', 'format', 'minLength', 'maxLength', '$schema'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
]);
const FORMATS = 'date-time time date duration email hostname ipv4 ipv6 uuid'.split(' ');

function* faultsOfObject({ properties, required = [], additionalProperties }) {
  if (additionalProperties !== false)
    yield "'additionalProperties' is required to be supplied and to be false";
  if (!properties) yield 'object schema missing properties';
  const names = Object.keys(properties ?? {});
  if (names.toSorted().join() !== required.toSorted().join())
    yield "'required' is required to be supplied and to be an array including every key in properties";
}

function* ownFaults(schema, root) {
  if (typeof schema !== 'object' || Array.isArray(schema)) return yield 'it is not an object';
  const keywords = Object.keys(schema);
  for (const keyword of keywords) if (!KEYWORDS.has(keyword)) yield `'${keyword}' is not permitted`;
  if (schema.$ref) {
    const [, table, name] = schema.$ref.split('/');
    if (keywords.length > 1) yield '$ref cannot have keywords';
    if (schema.$ref !== '#' && !(/^(\$defs|definitions)$/.test(table) && root[table]?.[name]))
      yield 'reference can only point to definitions defined at the top level of the schema';
  } else if (!schema.type && !schema.anyOf) yield "schema must have a 'type' key";
  const types = [schema.type].flat();
  if (types.includes('object')) yield* faultsOfObject(schema);
  if (types.includes('array') && !schema.items) yield 'array schema missing items';
  if (schema.format && !FORMATS.includes(schema.format))
    yield `'${schema.format}' is not a valid format`;
  if (/\(\?<?[=!]/.test(schema.pattern ?? '')) yield 'regex lookaround is not supported';
}

function* faults(schema, root, context) {
  for (const fault of ownFaults(schema, root)) yield `In context=(${context}), ${fault}`;
  for (const keyword of ['properties', 'anyOf', '$defs', 'definitions']) {
    for (const [name, inner] of Object.entries(schema[keyword] ?? {}))
      yield* faults(inner, root, [...context, keyword, name]);
  }
  if (schema.items) yield* faults(schema.items, root, [...context, 'items']);
}

/** The first reason for a 400, if there is one. */
export function strictModeFault(schema) {
  if (schema.type !== 'object' || schema.anyOf)
    return `schema must be a JSON Schema of 'type: "object"'`;
  return faults(schema, schema, []).next().value;
}
