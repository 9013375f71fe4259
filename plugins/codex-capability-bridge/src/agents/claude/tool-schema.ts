// Claude Code makes a schema the input of a tool. That must be an object with no choice at its top,
// in the keywords of draft 7. The bridge checks the answer against the caller's own schema afterwards.

import {
  closedObject,
  Definitions,
  describing,
  follow,
  isClosedTuple,
  itemsOf,
  mapValues,
  unicodePattern,
  VALUE_KEY,
} from '../../base/json-schema-parts.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from '../../base/schema.ts';

const PLAIN =
  /^(type|enum|const|required|title|default|uniqueItems|multipleOf|(min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum)$/;
const CHOICES = ['anyOf', 'oneOf', 'allOf'];
const SINGLE = ['additionalProperties', 'propertyNames', 'not'];

class Rewriter {
  readonly definitions = new Definitions('definitions');

  constructor(private readonly root: JsonObject) {}

  readonly rewrite = (schema: unknown): unknown => {
    if (!isObject(schema)) return schema;
    const kept = Object.entries(schema).flatMap(([keyword, value]) => {
      if (PLAIN.test(keyword)) return [[keyword, value]];
      if (CHOICES.includes(keyword)) return [[keyword, listOf(value).map(this.rewrite)]];
      if (SINGLE.includes(keyword)) return [[keyword, this.rewrite(value)]];
      return keyword === 'properties' ? [[keyword, mapValues(value, this.rewrite)]] : [];
    });
    const pattern = unicodePattern(schema.pattern);
    const inWords = ['format', ...(pattern ? [] : ['pattern'])].filter((name) => name in schema);
    return {
      ...Object.fromEntries(kept),
      ...(pattern && { pattern }),
      ...this.items(schema),
      ...this.patternProperties(schema),
      ...('$ref' in schema && this.definitions.referTo(follow(this.root, schema.$ref))),
      ...describing(schema, Object.fromEntries(inWords.map((name) => [name, schema[name]]))),
    };
  };

  /** Claude Code reads only draft 7's tuples, and the API only those of 2020-12. So each place takes the form of any. */
  private items(schema: JsonObject): JsonObject {
    const { leading, rest } = itemsOf(schema);
    if (leading.length === 0) return rest === undefined ? {} : { items: this.rewrite(rest) };
    const isClosed = isClosedTuple(schema);
    const places = leading.map(this.rewrite);
    const anyOf = isClosed ? places : [...places, this.rewrite(rest ?? {})];
    const description = `The first items must fit these, in order: ${JSON.stringify(places)}`;
    return { items: { anyOf, description }, ...(isClosed && { maxItems: leading.length }) };
  }

  private patternProperties(schema: JsonObject): JsonObject {
    const entries = Object.entries(fieldsOf(schema.patternProperties)).map(([pattern, inner]) => {
      const readable = unicodePattern(pattern);
      return readable ? [readable, this.rewrite(inner)] : ['', true];
    });
    return entries.length > 0 ? { patternProperties: Object.fromEntries(entries) } : {};
  }
}

export function toolSchema(schema: JsonObject): JsonObject {
  const { rewrite, definitions } = new Rewriter(schema);
  const { type = 'object', ...rest } = fieldsOf(rewrite(schema));
  const hasChoice = [...CHOICES, 'enum', 'not'].some((keyword) => keyword in rest);
  const isForObject =
    type === 'object' && (fieldsOf(follow(schema, schema.$ref)).type ?? type) === type;
  const top =
    isForObject && !hasChoice ? { type, ...rest } : closedObject({ [VALUE_KEY]: rewrite(schema) });
  return { ...top, ...definitions.table(rewrite) };
}
