import { invalid, unlessThrows } from './errors.ts';
import { formatCount } from './limits.ts';

export type JsonObject = Record<string, unknown>;

/** One declaration gives the TypeScript type, the parser and the JSON Schema. */
export interface Schema<T> {
  json: JsonObject;
  isOptional?: boolean;
  /** `at` names the value in messages. */
  parse(value: unknown, at: string): T;
}

export type Infer<S> = S extends Schema<infer T> ? T : never;
export type Shape = Record<string, Schema<unknown>>;
type OptionalKeys<S extends Shape> = {
  [K in keyof S]: undefined extends Infer<S[K]> ? K : never;
}[keyof S];
export type Fields<S extends Shape> = { [K in Exclude<keyof S, OptionalKeys<S>>]: Infer<S[K]> } & {
  [K in OptionalKeys<S>]?: Infer<S[K]>;
};

export function parseOrUndefined(json: string): unknown {
  return unlessThrows(() => JSON.parse(json));
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuse(message: string, next = 'Correct it and try again.'): never {
  throw invalid(message, next);
}

function shownAs(value: unknown): string | undefined {
  if (Array.isArray(value)) return 'a list';
  return isObject(value) ? 'an object' : JSON.stringify(value)?.slice(0, 60);
}

function mismatch(at: string, expected: string, value: unknown): never {
  refuse(`${at ? `"${at}"` : 'The input'} must be ${expected}, not ${shownAs(value)}.`);
}

function tooLarge(at: string, size: number, limit: number, unit: string): never {
  refuse(
    `"${at}" has ${formatCount(size)} ${unit}; the limit is ${formatCount(limit)}.`,
    'Shorten it, or put the bulk in a file and name that file.',
  );
}

export function text({ max = Number.POSITIVE_INFINITY, allowBlank = false } = {}): Schema<string> {
  return {
    json: { type: 'string' },
    parse(value, at) {
      if (typeof value !== 'string') mismatch(at, 'a string', value);
      if (value.length > max) tooLarge(at, value.length, max, 'characters');
      if (!allowBlank && !value.trim()) refuse(`"${at}" is empty.`);
      // Half a surrogate pair is no text to a file system, to Codex or to a model's service.
      return value.toWellFormed();
    },
  };
}

/** Text that ends up in a path or in argv, neither of which can hold a NUL. */
export function word({ max = 4096, allowBlank = false } = {}): Schema<string> {
  const base = text({ max, allowBlank });
  return {
    json: base.json,
    parse(value, at) {
      const parsed = base.parse(value, at);
      return parsed.includes('\0') ? refuse(`"${at}" holds a NUL character.`) : parsed;
    },
  };
}

export function flag(): Schema<boolean> {
  return {
    json: { type: 'boolean' },
    parse: (value, at) =>
      typeof value === 'boolean' ? value : mismatch(at, 'true or false', value),
  };
}

export function number({
  min,
  max,
  whole,
}: {
  min?: number;
  max?: number;
  whole?: boolean;
} = {}): Schema<number> {
  const range = `${min === undefined ? '' : ` from ${min}`}${max === undefined ? '' : ` up to ${max}`}`;
  return {
    json: { type: whole ? 'integer' : 'number' },
    parse(value, at) {
      const isNumber =
        typeof value === 'number' && (whole ? Number.isInteger(value) : Number.isFinite(value));
      if (isNumber && value >= (min ?? value) && value <= (max ?? value)) return value;
      return mismatch(at, `a ${whole ? 'whole ' : ''}number${range}`, value);
    },
  };
}

export function choice<const T extends string>(...values: T[]): Schema<T> {
  const expected = values.map((value) => `"${value}"`).join(' or ');
  return {
    json: { type: 'string', enum: values },
    parse: (value, at) =>
      values.includes(value as T) ? (value as T) : mismatch(at, expected, value),
  };
}

export function list<T>(item: Schema<T>, { min = 0, max = 1000 } = {}): Schema<T[]> {
  return {
    json: { type: 'array', items: item.json, ...(min > 1 && { minItems: min }) },
    parse(value, at) {
      if (!Array.isArray(value)) mismatch(at, 'a list', value);
      if (value.length > max) tooLarge(at, value.length, max, 'entries');
      if (value.length < min)
        refuse(min > 1 ? `"${at}" needs at least ${min} entries.` : `"${at}" is empty.`);
      return value.map((entry, index) => item.parse(entry, `${at}[${index}]`));
    },
  };
}

export function dictionary<T>(item: Schema<T>): Schema<Record<string, T>> {
  return {
    json: { type: 'object', additionalProperties: item.json },
    parse(value, at) {
      if (!isObject(value)) mismatch(at, 'an object', value);
      return Object.fromEntries(
        Object.entries(value).map(([key, entry]) => [key, item.parse(entry, `${at}.${key}`)]),
      );
    },
  };
}

export function anyObject(): Schema<JsonObject> {
  return {
    json: { type: 'object' },
    parse: (value, at) => (isObject(value) ? value : mismatch(at, 'an object', value)),
  };
}

export function described<T>(schema: Schema<T>, description?: string): Schema<T> {
  return description ? { ...schema, json: { ...schema.json, description } } : schema;
}

/** Models often send `null` for an argument that they mean to leave out. */
export function optional<T>(schema: Schema<T>, description?: string): Schema<T | undefined> {
  return {
    json: described(schema, description).json,
    isOptional: true,
    parse: (value, at) =>
      value === undefined || value === null ? undefined : schema.parse(value, at),
  };
}

export function withDefault<T>(schema: Schema<T>, fallback: T, description?: string): Schema<T> {
  const base = optional(schema, description);
  return {
    ...base,
    json: { ...base.json, default: fallback },
    parse: (value, at) => base.parse(value, at) ?? fallback,
  };
}

export function object<S extends Shape>(shape: S): Schema<Fields<S>> {
  const entries = Object.entries(shape);
  const required = entries.filter(([, schema]) => !schema.isOptional).map(([key]) => key);
  return {
    json: {
      type: 'object',
      properties: Object.fromEntries(entries.map(([key, schema]) => [key, schema.json])),
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    },
    parse(value, at) {
      if (!isObject(value)) mismatch(at, 'an object', value);
      const name = (key: string): string => (at ? `${at}.${key}` : key);
      const unknown = Object.keys(value).find((key) => !Object.hasOwn(shape, key));
      if (unknown !== undefined) {
        const known = entries.length
          ? `The known keys are: ${Object.keys(shape).join(', ')}.`
          : 'None is expected.';
        refuse(`Unknown key "${name(unknown.slice(0, 100))}".`, `Remove or rename it. ${known}`);
      }
      const missing = required.find((key) => value[key] === undefined);
      if (missing) refuse(`"${name(missing)}" is required.`, 'Add it and try again.');
      const parsed = entries.map(([key, schema]) => [key, schema.parse(value[key], name(key))]);
      return Object.fromEntries(parsed.filter(([, entry]) => entry !== undefined)) as Fields<S>;
    },
  };
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** An optional object that null can take back. */
export function droppable<T>(schema: Schema<T | undefined>): Schema<T | null | undefined> {
  return {
    ...schema,
    json: { ...schema.json, type: ['object', 'null'] },
    parse: (value, at) => (value === null ? null : schema.parse(value, at)),
  };
}
