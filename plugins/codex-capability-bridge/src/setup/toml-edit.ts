import { formatToml, type Statement, statementsIn } from '../base/toml.ts';
import { lineEndingOf } from './host-file.ts';

export function isUnder(statement: Statement, key: string[]): boolean {
  return key.every((name, index) => statement.key[index] === name);
}

export function headerOf(text: string, table: string[]): Statement | undefined {
  return statementsIn(text).find(
    (each) => each.isHeader && each.key.length === table.length && isUnder(each, table),
  );
}

/** Removes `key` and all below it. It is the exact inverse of adding a table with `withValues`. */
export function without(text: string, key: string[]): string {
  const doomed = statementsIn(text).filter((statement) => isUnder(statement, key));
  return doomed.reduceRight((rest, { isHeader, start, end }) => {
    const before = rest.slice(0, start);
    const after = rest.slice(end);
    if (!before.endsWith('\n')) return before + after.replace(/^\r?\n/, '');
    return before.replace(isHeader ? /(\r?\n){1,2}$/ : /\r?\n$/, '') + after;
  }, text);
}

type TomlValue = string | string[] | Record<string, string>;

/** Sets `values` in `table`, which is added at the end if it is new. Every other byte stays. */
export function withValues(
  text: string,
  table: string[],
  values: Record<string, TomlValue>,
): string {
  const newline = lineEndingOf(text);
  const lines = Object.entries(values).map(
    ([name, value]) => `${newline}${name} = ${formatToml(value)}`,
  );
  const rest = Object.keys(values).reduce(
    (result, name) => without(result, [...table, name]),
    text,
  );
  const header = headerOf(rest, table);
  if (header) return rest.slice(0, header.end) + lines.join('') + rest.slice(header.end);
  const block = `[${table.join('.')}]${lines.join('')}`;
  if (/^\uFEFF?$/.test(rest)) return rest + block + newline;
  const end = rest.search(/(\r?\n)?$/);
  return rest.slice(0, end) + newline + newline + block + rest.slice(end);
}
