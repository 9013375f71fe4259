// Schemas for what the bridge itself has stored. They have no limits, and keep the keys that they
// do not know, which a later release may have added.
import { invalid } from './errors.ts';
import { anyObject, type Fields, list, type Schema, type Shape, text } from './schema.ts';

export const anyText = text({ allowBlank: true });

export function many<T>(item: Schema<T>): Schema<T[]> {
  return list(item, { max: Number.POSITIVE_INFINITY });
}

export const texts = many(anyText);

export function matching(isValid: (value: string) => boolean): Schema<string> {
  return {
    json: anyText.json,
    parse(value, at) {
      const parsed = anyText.parse(value, at);
      if (isValid(parsed)) return parsed;
      throw invalid(`"${at}" has the wrong form.`, 'Correct it.');
    },
  };
}

/** A path that cannot lead out of the folder to which it is joined. */
export const innerPath = matching(
  (path) => !path.startsWith('/') && !path.split('/').includes('..'),
);

export function orNull<T>(schema: Schema<T>): Schema<T | null> {
  return {
    json: schema.json,
    parse: (value, at) => (value === null ? null : schema.parse(value, at)),
  };
}

export function pair<A, B>(first: Schema<A>, second: Schema<B>): Schema<[A, B]> {
  const entries = many({ json: {}, parse: (value) => value });
  return {
    json: entries.json,
    parse(value, at) {
      const [one, other] = entries.parse(value, at);
      return [first.parse(one, at), second.parse(other, at)];
    },
  };
}

export function stored<S extends Shape>(shape: S): Schema<Fields<S>> {
  const whole = anyObject();
  const entries = Object.entries(shape);
  return {
    json: whole.json,
    parse(value, at) {
      const fields = { ...whole.parse(value, at) };
      for (const [key, schema] of entries) {
        const parsed = schema.parse(fields[key], key);
        if (parsed !== undefined) fields[key] = parsed;
      }
      return fields as Fields<S>;
    },
  };
}
