// Codex sends a schema in OpenAI's strict mode, which takes only closed objects with every property
// required, and few keywords. What does not fit is said in words, and the bridge checks it afterwards.

import {
  closedObject,
  Definitions,
  describing,
  ENTRIES_KEY,
  follow,
  isClosedTuple,
  itemsOf,
  schemasForKey,
  typesOf,
  unicodePattern,
  VALUE_KEY,
} from '../../base/json-schema-parts.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from '../../base/schema.ts';

const NUMBER_BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'];
const BOUNDS: Record<string, string[]> = {
  string: ['minLength', 'maxLength'],
  number: NUMBER_BOUNDS,
  integer: NUMBER_BOUNDS,
  array: ['minItems', 'maxItems'],
};
const FORMATS = /^(date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid)$/;
/** Lookaround, named groups, backreferences, word edges and Unicode classes. */
const BEYOND_STRICT = /\(\?[=!<]|\\[1-9bBkpP]/;
const ONLY_IN_WORDS = ['not', 'uniqueItems', 'minProperties', 'maxProperties', 'default'];
const OF_OBJECTS = ['properties', 'required', 'additionalProperties', 'patternProperties'];
const NOTES = /^(title|description|default|examples|\$schema|\$defs|definitions|\$comment)$/;
const ANY_VALUE = { type: ['string', 'number', 'boolean', 'null', 'array', 'object'] };

function only(schema: JsonObject, keywords: string[]): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => keywords.includes(key)));
}

function anyOf(options: JsonObject[]): JsonObject {
  const [first] = options;
  if (options.length <= 1) return first ?? { type: 'null' };
  const isBareChoice = (option: JsonObject): boolean => Object.keys(option).join() === 'anyOf';
  return { anyOf: options.flatMap((option) => (isBareChoice(option) ? option.anyOf : [option])) };
}

function isNever(schema: unknown): boolean {
  return schema === false || JSON.stringify(fieldsOf(schema).not) === '{}';
}

/** Where both have a keyword, the later one's counts. That can allow too much, which the bridge's check catches. */
function merged(one: JsonObject, other: JsonObject): JsonObject {
  const both = { ...one, ...other };
  if (one.properties && other.properties)
    both.properties = { ...fieldsOf(one.properties), ...fieldsOf(other.properties) };
  if (one.required && other.required)
    both.required = [...listOf(one.required), ...listOf(other.required)];
  return both;
}

function valuesOf(schema: JsonObject): unknown[] | undefined {
  return 'const' in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
}

/** Strict mode wants a type everywhere. None means any value. */
function typesIn(schema: JsonObject): string[] {
  if (schema.type) return [schema.type].flat() as string[];
  const values = valuesOf(schema);
  if (values) return [...new Set(values.flatMap((value) => typesOf(value).slice(-1)))];
  if (OF_OBJECTS.some((keyword) => keyword in schema)) return ['object'];
  return schema.items || schema.prefixItems ? ['array'] : [];
}

class Rewriter {
  readonly definitions = new Definitions('$defs');
  /** The schemas being rewritten. One that holds itself becomes a reference. */
  private readonly open = new Set<unknown>();

  constructor(private readonly root: JsonObject) {}

  rewrite(schema: unknown): JsonObject {
    if (!isObject(schema)) return this.definitions.referTo(ANY_VALUE);
    if (this.open.has(schema)) return this.definitions.referTo(schema);
    const keywords = Object.keys(schema).filter((key) => !NOTES.test(key));
    const [sole, ...more] = listOf(schema.allOf);
    // Draft 7 wraps a reference like this to describe it. Inlined, such references can multiply without bound.
    if (keywords.join() === 'allOf' && more.length === 0 && schema !== this.root)
      return this.described(this.rewrite(sole), describing(schema, {}));
    if (keywords.join() === '$ref' && schema !== this.root) {
      const reference = this.definitions.referTo(follow(this.root, schema.$ref));
      return this.described(reference, describing(schema, {}));
    }
    this.open.add(schema);
    const strict = this.combine({}, schema, new Set());
    this.open.delete(schema);
    return strict;
  }

  /** One schema for all that `$ref` and `allOf` bring together. */
  private flatten(schema: unknown, seen: Set<unknown>): JsonObject {
    if (!isObject(schema) || seen.has(schema)) return {};
    seen.add(schema);
    const { $ref, allOf, ...own } = schema;
    const parts = [follow(this.root, $ref), ...listOf(allOf)];
    return [...parts.map((part) => this.flatten(part, seen)), own].reduce(merged);
  }

  /** What stands beside a choice holds for each of its options, and so is handed down as `shared`. */
  private combine(shared: JsonObject, schema: unknown, seen: Set<unknown>): JsonObject {
    const flat = merged(shared, this.flatten(schema, seen));
    const { anyOf: some, oneOf: one, description: _description, default: _default, ...rest } = flat;
    const options = listOf(some ?? one).filter((option) => !isNever(option));
    if (options.length === 0) return this.plain(flat);
    const isShared = typesIn(rest).length > 0;
    const rewritten = options.map((option) =>
      isShared ? this.combine(rest, option, new Set(seen)) : this.rewrite(option),
    );
    return this.described(anyOf(rewritten), describing(flat, only(flat, ['default'])));
  }

  private described(strict: JsonObject, words: JsonObject): JsonObject {
    if (!words.description) return strict;
    // A reference may have no keyword beside it.
    if (strict.$ref) return { anyOf: [strict], ...words };
    return { ...strict, description: [words.description, strict.description].join('\n').trim() };
  }

  private plain(schema: JsonObject): JsonObject {
    const types = typesIn(schema);
    const strict =
      types.length > 0
        ? anyOf(types.map((type) => this.ofType(type, schema)))
        : this.definitions.referTo(ANY_VALUE);
    return this.described(strict, describing(schema, only(schema, ONLY_IN_WORDS)));
  }

  private ofType(type: string, schema: JsonObject): JsonObject {
    const bounds = only(schema, BOUNDS[type] ?? []);
    const listed = describing({}, only(schema, ['enum', 'const']));
    if (type === 'object') return { ...this.object(schema), ...listed };
    if (type === 'array') return { ...this.array(schema), ...bounds, ...listed };
    const values = valuesOf(schema)?.filter((value) => typesOf(value).includes(type));
    const scalar = { type, ...bounds, ...(values?.length && type !== 'null' && { enum: values }) };
    return type === 'string' ? { ...scalar, ...this.stringRules(schema) } : scalar;
  }

  private stringRules(schema: JsonObject): JsonObject {
    const kept: JsonObject = {};
    const pattern = unicodePattern(schema.pattern);
    if (pattern && !BEYOND_STRICT.test(pattern)) kept.pattern = pattern;
    else if (FORMATS.test(String(schema.format))) kept.format = schema.format;
    const others = ['pattern', 'format'].filter((keyword) => !(keyword in kept));
    return { ...kept, ...describing({}, only(schema, others)) };
  }

  /** Strict mode has no tuples, so each place takes the form of any, and the order is said in words. */
  private array(schema: JsonObject): JsonObject {
    const { leading, rest } = itemsOf(schema);
    if (leading.length === 0) return { type: 'array', items: this.rewrite(rest) };
    const isClosed = isClosedTuple(schema);
    const places = leading.map((item) => this.rewrite(item));
    return {
      type: 'array',
      items: anyOf(isClosed ? places : [...places, this.rewrite(rest)]),
      ...(isClosed && { maxItems: leading.length }),
      ...describing({}, { prefixItems: places }),
    };
  }

  private object(schema: JsonObject): JsonObject {
    const required = listOf(schema.required).map(String);
    const names = new Set([...Object.keys(fieldsOf(schema.properties)), ...required]);
    const properties = [...names].flatMap((name) => {
      const [inner] = schemasForKey(schema, name);
      if (isNever(inner)) return [];
      const strict = this.rewrite(inner);
      return [[name, required.includes(name) ? strict : this.orNull(strict)]];
    });
    return closedObject({ ...Object.fromEntries(properties), ...this.entries(schema) });
  }

  private orNull(strict: JsonObject): JsonObject {
    const isNullable = listOf(strict.anyOf).some((option) => fieldsOf(option).type === 'null');
    return isNullable ? strict : anyOf([strict, { type: 'null' }]);
  }

  /** The list for a record's own keys. An object that names its properties and says no more has none. */
  private entries(schema: JsonObject): JsonObject {
    const byPattern = fieldsOf(schema.patternProperties);
    const patterns = Object.keys(byPattern);
    const isSpecified = !!schema.properties || patterns.length > 0;
    const others = schema.additionalProperties ?? !isSpecified;
    const values = [...Object.values(byPattern), others].filter((value) => !isNever(value));
    if (values.length === 0) return {};
    const keyRules = isNever(others) ? { pattern: patterns.join('|') } : {};
    const key = this.rewrite({ type: 'string', ...keyRules, allOf: [schema.propertyNames] });
    const value = anyOf(values.map((inner) => this.rewrite(inner)));
    const description = "This object's other properties, each as a key and its value.";
    return { [ENTRIES_KEY]: { type: 'array', description, items: closedObject({ key, value }) } };
  }
}

export function strictSchema(schema: JsonObject): JsonObject {
  const rewriter = new Rewriter(schema);
  const strict = rewriter.rewrite(schema);
  const top = strict.type === 'object' ? strict : closedObject({ [VALUE_KEY]: strict });
  return { ...top, ...rewriter.definitions.table((target) => rewriter.rewrite(target)) };
}
