// From an agent's answer back to the form of the caller's schema.

import { fits, timeLimited } from './json-schema.ts';
import {
  ENTRIES_KEY,
  follow,
  itemsOf,
  mapValues,
  schemasForKey,
  VALUE_KEY,
} from './json-schema-parts.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from './schema.ts';

function isPair(entry: unknown): entry is { key: string; value: unknown } {
  return isObject(entry) && typeof entry.key === 'string' && 'value' in entry;
}

function withEntriesUnfolded(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withEntriesUnfolded);
  if (!isObject(value)) return value;
  const fields = mapValues(value, withEntriesUnfolded);
  const { [ENTRIES_KEY]: entries, ...named } = fields;
  if (!Array.isArray(entries) || !entries.every(isPair)) return fields;
  return { ...Object.fromEntries(entries.map((pair) => [pair.key, pair.value])), ...named };
}

function prunedObject(root: JsonObject, schema: JsonObject, value: JsonObject): JsonObject {
  const required = listOf(schema.required);
  const entries = Object.entries(value).flatMap(([key, entry]) => {
    const schemas = schemasForKey(schema, key);
    const isOptional = Object.hasOwn(fieldsOf(schema.properties), key) && !required.includes(key);
    const isLeftOut =
      entry === null && isOptional && !schemas.every((one) => fits(root, one, null));
    return isLeftOut ? [] : [[key, prunedByAll(root, schemas, entry)]];
  });
  return Object.fromEntries(entries);
}

function prunedByAll(root: JsonObject, schemas: unknown[], value: unknown): unknown {
  return schemas.reduce((result, schema) => pruned(root, schema, result), value);
}

/** Strict mode makes every property required, so null stands for one that is left out. A null that the schema allows stays. */
function pruned(root: JsonObject, schema: unknown, value: unknown): unknown {
  if (!isObject(schema) || typeof value !== 'object' || value === null) return value;
  const { leading, rest } = itemsOf(schema);
  const own = isObject(value)
    ? prunedObject(root, schema, value)
    : listOf(value).map((item, index) => pruned(root, leading[index] ?? rest, item));
  const whole = prunedByAll(root, [follow(root, schema.$ref), ...listOf(schema.allOf)], own);
  for (const option of listOf(schema.anyOf ?? schema.oneOf)) {
    const candidate = pruned(root, option, whole);
    if (fits(root, option, candidate)) return candidate;
  }
  return whole;
}

/** Undoes what an agent's form of `schema` has done to the answer. An answer in the caller's own form stays as it is. */
export function inCallersForm(schema: JsonObject, answer: unknown): unknown {
  const isWrapped = isObject(answer) && Object.keys(answer).join() === VALUE_KEY;
  const value = isWrapped ? answer[VALUE_KEY] : answer;
  return timeLimited(() => pruned(schema, schema, withEntriesUnfolded(value)), value);
}
