import { isDeepStrictEqual } from 'node:util';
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

function follow(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return undefined;
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return steps.reduce<unknown>((node, step) => (node as JsonObject | undefined)?.[step], root);
}

/** What in a caller's schema could not be checked, if anything. */
export function schemaFault(root: JsonObject, schema: unknown = root): string | undefined {
  if (!isObject(schema)) return typeof schema === 'boolean' ? undefined : `${JSON.stringify(schema)} is not a schema`;
  const keyword = UNCHECKED.find((name) => name in schema);
  if (keyword) return `the keyword "${keyword}" is not supported`;
  if ('$ref' in schema && follow(root, schema.$ref) === undefined)
    return `"$ref": "${schema.$ref}" leads nowhere in it`;
  const type = [schema.type ?? []].flat().find((name) => !TYPES.includes(name as string));
  if (type !== undefined) return `${JSON.stringify(type)} is not a type`;
  try {
    new RegExp(String(schema.pattern), 'u');
  } catch {
    return `the pattern ${JSON.stringify(schema.pattern)} is invalid`;
  }
  const children = [
    ...['properties', '$defs', 'definitions'].flatMap((name) => Object.values(fieldsOf(schema[name]))),
    ...['anyOf', 'oneOf', 'allOf', 'prefixItems'].flatMap((name) => listOf(schema[name])),
    ...['items', 'additionalProperties', 'not'].flatMap((name) => (name in schema ? [schema[name]] : [])),
  ];
  return children.map((child) => schemaFault(root, child)).find(Boolean);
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
  if (typeof value === 'string' && 'pattern' in schema && !new RegExp(String(schema.pattern), 'u').test(value))
    yield 'pattern';
  if ('const' in schema && !isDeepStrictEqual(schema.const, value)) yield 'const';
  if ('enum' in schema && !listOf(schema.enum).some((option) => isDeepStrictEqual(option, value))) yield 'enum';
  if (schema.uniqueItems && new Set(listOf(value).map((item) => JSON.stringify(item))).size < listOf(value).length)
    yield 'uniqueItems';
}

function* mismatches(root: JsonObject, schema: unknown, value: unknown, at: string): Generator<string> {
  if (schema === false) yield `${at} is not allowed`;
  if (!isObject(schema)) return;
  const fits = (option: unknown): boolean => !!mismatches(root, option, value, at).next().done;
  const types = [schema.type ?? []].flat();
  if (types.length > 0 && !typesOf(value).some((type) => types.includes(type)))
    yield `${at} must be of type ${types.join(' or ')}`;
  for (const keyword of brokenBounds(schema, value))
    yield `${at} breaks "${keyword}": ${JSON.stringify(schema[keyword])}`;
  for (const part of [follow(root, schema.$ref), ...listOf(schema.allOf)]) yield* mismatches(root, part, value, at);
  if (schema.anyOf && !listOf(schema.anyOf).some(fits)) yield `${at} fits nothing in "anyOf"`;
  if (schema.oneOf && listOf(schema.oneOf).filter(fits).length !== 1) yield `${at} must fit exactly one of "oneOf"`;
  if ('not' in schema && fits(schema.not)) yield `${at} fits "not"`;
  for (const [index, item] of listOf(value).entries()) {
    yield* mismatches(root, listOf(schema.prefixItems)[index] ?? schema.items, item, `${at}[${index}]`);
  }
  if (!isObject(value)) return;
  for (const key of listOf(schema.required)) if (!Object.hasOwn(value, String(key))) yield `${at}.${key} is missing`;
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
