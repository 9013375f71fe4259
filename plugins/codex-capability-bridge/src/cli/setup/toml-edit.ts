import { lineEndingOf } from './host-file.ts';

/** A table header or a `key = value`, with its full key and the span of its lines, less the last line break. */
export interface Statement {
  key: string[];
  isHeader: boolean;
  start: number;
  end: number;
}

const TOKEN =
  /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\r\n]*|\r?\n|[\w-]+|[\s\S]/g;

/** Finds the statements of valid TOML. It reads no values, and leaves it to Codex to say what is valid. */
export function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let tokens: string[] = [];
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  let depth = 0;
  const finish = (end: number): void => {
    const isHeader = tokens[0] === '[';
    const names = (isHeader ? tokens : tokens.slice(0, tokens.indexOf('=')))
      .filter((token) => !'[].'.includes(token))
      .map((token) => token.replace(/^(["'])(.*)\1$/, '$2'));
    if (isHeader) table = names;
    if (tokens.length > 0) statements.push({ key: isHeader ? table : [...table, ...names], isHeader, start, end });
    tokens = [];
  };
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (token.endsWith('\n') && depth === 0) {
      finish(index);
      start = index + token.length;
    } else if (token.trim() && !token.startsWith('#')) tokens.push(token);
  }
  finish(text.length);
  return statements;
}

export function isUnder(statement: Statement, key: string[]): boolean {
  return key.every((name, index) => statement.key[index] === name);
}

export function headerOf(text: string, table: string[]): Statement | undefined {
  return statementsIn(text).find((each) => each.isHeader && each.key.length === table.length && isUnder(each, table));
}

/** Removes `key` and all below it. It is the exact inverse of adding a table with `withValues`. */
export function without(text: string, key: string[]): string {
  const doomed = statementsIn(text).filter((statement) => isUnder(statement, key));
  return doomed.reduceRight((rest, { isHeader, start, end }) => {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    if (!before.endsWith('\n')) return before + after.replace(/^\r?\n/, '');
    return before.replace(isHeader ? /(\r?\n){1,2}$/ : /\r?\n$/, '') + after;
  }, text);
}

export type TomlValue = string | string[] | Record<string, string>;

function format(value: TomlValue): string {
  if (typeof value === 'string') return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  if (Array.isArray(value)) return `[${value.map(format).join(', ')}]`;
  const pairs = Object.entries(value).map(([name, text]) => `${format(name)} = ${format(text)}`);
  return `{${pairs.join(', ')}}`;
}

/** Sets `values` in `table`, which is added at the end if it is new. Every other byte stays. */
export function withValues(text: string, table: string[], values: Record<string, TomlValue>): string {
  const newline = lineEndingOf(text);
  const lines = Object.entries(values).map(([name, value]) => `${newline}${name} = ${format(value)}`);
  const rest = Object.keys(values).reduce((result, name) => without(result, [...table, name]), text);
  const header = headerOf(rest, table);
  if (header) return rest.slice(0, header.end) + lines.join('') + rest.slice(header.end);
  const block = `[${table.join('.')}]${lines.join('')}`;
  if (/^\uFEFF?$/.test(rest)) return rest + block + newline;
  const end = rest.search(/(\r?\n)?$/);
  return rest.slice(0, end) + newline + newline + block + rest.slice(end);
}
