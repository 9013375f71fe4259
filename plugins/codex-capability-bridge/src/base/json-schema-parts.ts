// Reading the keywords of a caller's JSON Schema, in draft 7 or 2020-12.

import { unescape as percentDecoded } from 'node:querystring';
import { unlessThrows } from './errors.ts';
import { fieldsOf, type JsonObject, listOf } from './schema.ts';

/** An agent's answer is an object. Any other value travels under this key. */
export const VALUE_KEY = '__value';
/** Where an agent takes only fixed property names, the others travel under this key, as a list of pairs. */
export const ENTRIES_KEY = '__entries';

export function follow(root: JsonObject, reference: unknown): unknown {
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

export function typesOf(value: unknown): string[] {
  if (Number.isInteger(value)) return ['integer', 'number'];
  if (Array.isArray(value)) return ['array'];
  return [value === null ? 'null' : typeof value];
}

/** Draft 7 writes a tuple as `items` and `additionalItems`, and 2020-12 as `prefixItems` and `items`. */
export function itemsOf(schema: JsonObject): { leading: unknown[]; rest: unknown } {
  return Array.isArray(schema.items)
    ? { leading: schema.items, rest: schema.additionalItems }
    : { leading: listOf(schema.prefixItems), rest: schema.items };
}

export function isClosedTuple(schema: JsonObject): boolean {
  const { leading, rest } = itemsOf(schema);
  return rest === false || Number(schema.maxItems) <= leading.length;
}

/** Unicode mode refuses a needless escape such as `\-`, which other engines take. */
function withoutNeedlessEscapes(pattern: string): string {
  return pattern.replace(/\\([\s\S])/g, (escaped, character: string) =>
    /[ !"#%&',:;<=>@_`~-]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escaped,
  );
}

/** Undefined where it is no regular expression. One that was written without the flag `u` may not compile with it. */
export function compilePattern(pattern: unknown): RegExp | undefined {
  if (typeof pattern !== 'string') return undefined;
  return (
    unlessThrows(() => new RegExp(pattern, 'u')) ??
    unlessThrows(() => new RegExp(withoutNeedlessEscapes(pattern), 'u')) ??
    unlessThrows(() => new RegExp(pattern))
  );
}

/** The pattern as a reader in Unicode mode takes it, if there is such a form. */
export function unicodePattern(pattern: unknown): string | undefined {
  const compiled = compilePattern(pattern);
  return compiled?.unicode ? compiled.source : undefined;
}

/** The schemas that the value of one property must fit. */
export function schemasForKey(schema: JsonObject, key: string): unknown[] {
  const properties = fieldsOf(schema.properties);
  const own = Object.hasOwn(properties, key) ? [properties[key]] : [];
  const byPattern = Object.entries(fieldsOf(schema.patternProperties))
    .filter(([pattern]) => compilePattern(pattern)?.test(key))
    .map(([, inner]) => inner);
  const declared = [...own, ...byPattern];
  return declared.length > 0 ? declared : [schema.additionalProperties];
}

/** Tells the model in words of the `rules` that its form of the schema cannot hold. */
export function describing(schema: JsonObject, rules: JsonObject): { description?: string } {
  const note = Object.keys(rules).length > 0 && `It must also fit: ${JSON.stringify(rules)}`;
  const description = [schema.description, note].filter(Boolean).join('\n');
  return description ? { description } : {};
}

/** Gathers the targets of references in one flat table, since a rewritten schema moves what they point at. */
export class Definitions {
  private readonly names = new Map<unknown, string>();

  constructor(private readonly keyword: '$defs' | 'definitions') {}

  referTo(target: unknown): JsonObject {
    const name = this.names.get(target) ?? `part${this.names.size + 1}`;
    this.names.set(target, name);
    return { $ref: `#/${this.keyword}/${name}` };
  }

  /** The table, to be put at the root. A map visits what `rewrite` adds while it is walked. */
  table(rewrite: (schema: unknown) => unknown): JsonObject {
    const table: JsonObject = {};
    for (const [target, name] of this.names) table[name] = rewrite(target);
    return this.names.size > 0 ? { [this.keyword]: table } : {};
  }
}

export function closedObject(properties: JsonObject): JsonObject {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
}

export function mapValues(value: unknown, map: (entry: unknown) => unknown): JsonObject {
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).map(([key, entry]) => [key, map(entry)]),
  );
}
