import { unescape as percentDecoded } from 'node:querystring';
import { runInNewContext } from 'node:vm';
import { isObject, type JsonObject } from './schema.ts';

const UNCHECKED = [
  'if',
  'patternProperties',
  'propertyNames',
  'contains',
  'dependencies',
  'dependentRequired',
  'dependentSchemas',
  'unevaluatedItems',
  'unevaluatedProperties',
  '$dynamicRef',
];
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const TIME_LIMIT_MS = 5000;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

const isNumber = (value: unknown): boolean => typeof value === 'number';
const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === 'string');

/** What a keyword's value must be. One of another form would be misread, or skipped without a word. */
const FORMS: [form: string, fits: (value: unknown) => boolean, keywords: string[]][] = [
  [
    'a number',
    isNumber,
    ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ],
  [
    'a number',
    isNumber,
    ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
  ],
  ['a list', Array.isArray, ['enum', 'anyOf', 'oneOf', 'allOf', 'prefixItems']],
  ['a list of names', isNames, ['required']],
  ['an object', isObject, ['properties', '$defs', 'definitions']],
  ['true or false', (value) => typeof value === 'boolean', ['uniqueItems']],
  ['a regular expression', isPattern, ['pattern']],
];

function isPattern(value: unknown): boolean {
  try {
    return typeof value === 'string' && !!new RegExp(value, 'u');
  } catch {
    return false;
  }
}

function follow(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => percentDecoded(step).replaceAll('~1', '/').replaceAll('~0', '~'));
  return steps.reduce<unknown>(
    (node, step) => Object.getOwnPropertyDescriptor(node ?? {}, step)?.value,
    root,
  );
}

function ownFault(root: JsonObject, schema: JsonObject): string | undefined {
  const unchecked = UNCHECKED.find((name) => name in schema);
  if (unchecked) return `the keyword "${unchecked}" is not supported`;
  if ('$ref' in schema && follow(root, schema.$ref) === undefined) {
    return `"$ref": ${JSON.stringify(schema.$ref)} leads nowhere in it`;
  }
  const type = [schema.type ?? []].flat().find((name) => !TYPES.includes(name as string));
  if (type !== undefined) return `${JSON.stringify(type)} is not a type`;
  for (const [form, fits, keywords] of FORMS) {
    const keyword = keywords.find((name) => name in schema && !fits(schema[name]));
    if (keyword) return `"${keyword}" must be ${form}, not ${JSON.stringify(schema[keyword])}`;
  }
  return undefined;
}

function subschemas(root: JsonObject, schema: JsonObject): unknown[] {
  return [
    ...['properties', '$defs', 'definitions'].flatMap((name) =>
      Object.values(fieldsOf(schema[name])),
    ),
    ...['anyOf', 'oneOf', 'allOf', 'prefixItems'].flatMap((name) => listOf(schema[name])),
    ...['items', 'additionalProperties', 'not'].flatMap((name) =>
      name in schema ? [schema[name]] : [],
    ),
    ...('$ref' in schema ? [follow(root, schema.$ref)] : []),
  ];
}

/** What in a caller's schema could not be checked, if anything. */
export function schemaFault(root: JsonObject): string | undefined {
  // A set visits what is added while it is walked, and each thing once.
  const schemas = new Set<unknown>([root]);
  for (const schema of schemas) {
    if (typeof schema === 'boolean') continue;
    if (!isObject(schema)) return `${JSON.stringify(schema)} is not a schema`;
    const fault = ownFault(root, schema);
    if (fault) return fault;
    for (const inner of subschemas(root, schema)) schemas.add(inner);
  }
  return undefined;
}

/** Equal JSON values have equal text, whatever the order of their keys. */
function canonical(value: unknown): string {
  const byKey = ([one]: [string, unknown], [other]: [string, unknown]): number =>
    one < other ? -1 : 1;
  return JSON.stringify(value, (_key, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(byKey)) : part,
  );
}

function typesOf(value: unknown): string[] {
  if (Number.isInteger(value)) return ['integer', 'number'];
  return [value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value];
}

function* brokenBounds(schema: JsonObject, value: unknown): Generator<string> {
  const measures: [string, string, number | false][] = [
    ['minimum', 'maximum', typeof value === 'number' && value],
    ['minLength', 'maxLength', typeof value === 'string' && [...value].length],
    ['minItems', 'maxItems', Array.isArray(value) && value.length],
    ['minProperties', 'maxProperties', isObject(value) && Object.keys(value).length],
  ];
  for (const [low, high, size] of measures) {
    if (size !== false && size < Number(schema[low])) yield low;
    if (size !== false && size > Number(schema[high])) yield high;
  }
  if (typeof value === 'number') {
    if (value <= Number(schema.exclusiveMinimum)) yield 'exclusiveMinimum';
    if (value >= Number(schema.exclusiveMaximum)) yield 'exclusiveMaximum';
    const times = value / Number(schema.multipleOf);
    if (Math.abs(times - Math.round(times)) > 1e-9) yield 'multipleOf';
  }
  if (
    typeof value === 'string' &&
    'pattern' in schema &&
    !new RegExp(String(schema.pattern), 'u').test(value)
  ) {
    yield 'pattern';
  }
  if ('const' in schema && canonical(schema.const) !== canonical(value)) yield 'const';
  if ('enum' in schema && !listOf(schema.enum).map(canonical).includes(canonical(value)))
    yield 'enum';
  if (schema.uniqueItems && new Set(listOf(value).map(canonical)).size < listOf(value).length)
    yield 'uniqueItems';
}

function* mismatches(
  root: JsonObject,
  schema: unknown,
  value: unknown,
  at: string,
): Generator<string> {
  if (schema === false) yield `${at} is not allowed`;
  if (!isObject(schema)) return;
  const fits = (option: unknown): boolean => !!mismatches(root, option, value, at).next().done;
  const types = [schema.type ?? []].flat();
  if (types.length > 0 && !typesOf(value).some((type) => types.includes(type))) {
    yield `${at} must be of type ${types.join(' or ')}`;
  }
  for (const keyword of brokenBounds(schema, value)) {
    yield `${at} breaks "${keyword}": ${JSON.stringify(schema[keyword])}`;
  }
  for (const part of [follow(root, schema.$ref), ...listOf(schema.allOf)])
    yield* mismatches(root, part, value, at);
  if (schema.anyOf && !listOf(schema.anyOf).some(fits)) yield `${at} fits nothing in "anyOf"`;
  if (schema.oneOf && listOf(schema.oneOf).filter(fits).length !== 1)
    yield `${at} must fit exactly one of "oneOf"`;
  if ('not' in schema && fits(schema.not)) yield `${at} fits "not"`;
  for (const [index, item] of listOf(value).entries()) {
    yield* mismatches(
      root,
      listOf(schema.prefixItems)[index] ?? schema.items,
      item,
      `${at}[${index}]`,
    );
  }
  if (!isObject(value)) return;
  for (const key of listOf(schema.required))
    if (!Object.hasOwn(value, String(key))) yield `${at}.${key} is missing`;
  const properties = fieldsOf(schema.properties);
  for (const [key, entry] of Object.entries(value)) {
    yield* mismatches(
      root,
      Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties,
      entry,
      `${at}.${key}`,
    );
  }
}

/** The first way in which `value` breaks `schema`, if there is one. */
export function firstMismatch(schema: JsonObject, value: unknown): string | undefined {
  try {
    // A caller's pattern can backtrack for hours, and only a script can be given a time limit.
    const check = (): unknown => mismatches(schema, schema, value, '$').next().value;
    return runInNewContext('check()', { check }, { timeout: TIME_LIMIT_MS });
  } catch {
    return 'the schema refers to itself without end, or has a pattern that takes too long';
  }
}
