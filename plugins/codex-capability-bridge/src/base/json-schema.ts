import { runInNewContext } from 'node:vm';
import { compilePattern, follow, itemsOf, schemasForKey, typesOf } from './json-schema-parts.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from './schema.ts';

const UNCHECKED = [
  'if',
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
  ['an object whose keys are regular expressions', isByPattern, ['patternProperties']],
];

function isPattern(value: unknown): boolean {
  return compilePattern(value) !== undefined;
}

function isByPattern(value: unknown): boolean {
  return isObject(value) && Object.keys(value).every(isPattern);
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
  const { leading, rest } = itemsOf(schema);
  return [
    ...['properties', 'patternProperties', '$defs', 'definitions'].flatMap((name) =>
      Object.values(fieldsOf(schema[name])),
    ),
    ...['anyOf', 'oneOf', 'allOf'].flatMap((name) => listOf(schema[name])),
    ...['additionalProperties', 'propertyNames', 'not'].map((name) => schema[name]),
    ...leading,
    rest,
    follow(root, schema.$ref),
  ].filter((inner) => inner !== undefined);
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
    !compilePattern(schema.pattern)?.test(value)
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
  const isFit = (option: unknown): boolean => fits(root, option, value);
  const types = [schema.type ?? []].flat();
  if (types.length > 0 && !typesOf(value).some((type) => types.includes(type))) {
    yield `${at} must be of type ${types.join(' or ')}`;
  }
  for (const keyword of brokenBounds(schema, value)) {
    yield `${at} breaks "${keyword}": ${JSON.stringify(schema[keyword])}`;
  }
  for (const part of [follow(root, schema.$ref), ...listOf(schema.allOf)])
    yield* mismatches(root, part, value, at);
  if (schema.anyOf && !listOf(schema.anyOf).some(isFit)) yield `${at} fits nothing in "anyOf"`;
  if (schema.oneOf && listOf(schema.oneOf).filter(isFit).length !== 1)
    yield `${at} must fit exactly one of "oneOf"`;
  if ('not' in schema && isFit(schema.not)) yield `${at} fits "not"`;
  const { leading, rest } = itemsOf(schema);
  for (const [index, item] of listOf(value).entries())
    yield* mismatches(root, leading[index] ?? rest, item, `${at}[${index}]`);
  if (!isObject(value)) return;
  for (const key of listOf(schema.required))
    if (!Object.hasOwn(value, String(key))) yield `${at}.${key} is missing`;
  for (const [key, entry] of Object.entries(value)) {
    yield* mismatches(root, schema.propertyNames, key, `the name of ${at}.${key}`);
    for (const inner of schemasForKey(schema, key))
      yield* mismatches(root, inner, entry, `${at}.${key}`);
  }
}

/** Whether `value` fits a part of `root`. Call it inside `timeLimited`. */
export function fits(root: JsonObject, schema: unknown, value: unknown): boolean {
  return !!mismatches(root, schema, value, '$').next().done;
}

/** A caller's pattern can backtrack for hours, and only a script can be given a time limit. */
export function timeLimited<T>(work: () => T, ifStopped: T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: TIME_LIMIT_MS });
  } catch {
    return ifStopped;
  }
}

/** The first way in which `value` breaks `schema`, if there is one. */
export function firstMismatch(schema: JsonObject, value: unknown): string | undefined {
  return timeLimited(
    () => mismatches(schema, schema, value, '$').next().value,
    'the schema refers to itself without end, or has a pattern that takes too long',
  );
}
