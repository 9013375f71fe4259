import { Cursor, SyntaxFault } from './cursor.ts';
import { invalid } from './errors.ts';
import { isObject, type JsonObject } from './schema.ts';

const ESCAPES = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', e: '\x1b', '"': '"', '\\': '\\' };
const SPACES = /[ \t]*/y;

/** With no prototype, so that a key such as `__proto__` is only a key. */
function newTable(): JsonObject {
  return Object.create(null);
}

/** A table header or a `key = value`, with its full key and the span of its lines, less the last line break. */
export interface Statement {
  key: string[];
  isHeader: boolean;
  start: number;
  end: number;
}

class TomlReader extends Cursor {
  document(): { root: JsonObject; statements: Statement[] } {
    const bareReturn = this.text.search(/\r(?!\n)/);
    if (bareReturn >= 0) this.fail('a line ends in a bare CR, not in LF or CRLF', bareReturn);
    const root = newTable();
    const statements: Statement[] = [];
    let current = { table: root, names: [] as string[] };
    for (this.skipBlank(); !this.isAtEnd; this.skipBlank()) {
      const start =
        this.text.lastIndexOf('\n', this.at) + 1 || Number(this.text.startsWith('\uFEFF'));
      const isHeader = !!this.peek(/\[/y);
      if (isHeader) current = this.header(root);
      const key = isHeader ? current.names : [...current.names, ...this.assignment(current.table)];
      if (this.take(/[ \t]*(?:#[^\r\n]*|(?=[\r\n]|$))/y) === undefined) {
        this.fail('there is text after the end of a value');
      }
      statements.push({ key, isHeader, start, end: this.at });
    }
    return { root, statements };
  }

  private skipBlank(): void {
    while (this.take(/\s+|#[^\n]*/y));
  }

  private header(root: JsonObject): { table: JsonObject; names: string[] } {
    const isList = this.take(/\[\[?/y) === '[[';
    const { parent, key, names } = this.dottedKey(root);
    if (!this.take(isList ? /]]/y : /]/y)) this.fail('a table header is not closed');
    if (isList) {
      parent[key] ??= [];
      if (Array.isArray(parent[key])) parent[key].push(newTable());
    }
    return { table: this.tableAt(parent, key), names };
  }

  private tableAt(parent: JsonObject, key: string): JsonObject {
    parent[key] ??= newTable();
    const table = Array.isArray(parent[key]) ? parent[key].at(-1) : parent[key];
    return isObject(table) ? table : this.fail('a key is given twice');
  }

  private dottedKey(table: JsonObject): { parent: JsonObject; key: string; names: string[] } {
    const names: string[] = [];
    for (let parent = table; ; ) {
      this.take(SPACES);
      const key =
        this.string() ?? this.take(/[\w-]+/y) ?? this.fail('the line is not "key = value"');
      this.take(SPACES);
      names.push(key);
      if (!this.take(/\./y)) return { parent, key, names };
      parent = this.tableAt(parent, key);
    }
  }

  private assignment(table: JsonObject): string[] {
    const { parent, key, names } = this.dottedKey(table);
    if (!this.take(/=[ \t]*/y)) this.fail('the line is not "key = value"');
    if (key in parent) this.fail('a key is given twice');
    parent[key] = this.nested(() => this.value());
    return names;
  }

  private value(): unknown {
    if (this.take(/\[/y)) {
      const items: unknown[] = [];
      this.eachUntil(/]/y, () => items.push(this.nested(() => this.value())));
      return items;
    }
    if (this.take(/\{/y)) {
      const table = newTable();
      this.eachUntil(/}/y, () => this.assignment(table));
      return table;
    }
    const flag = this.take(/true|false/y);
    if (flag) return flag === 'true';
    if (this.take(/inf|nan|[\d+-][\w.:+-]*(?: \d\d:[\w.:+-]*)?/y)) return null;
    return this.string() ?? this.fail('a value is missing, or lacks its straight quotes');
  }

  private eachUntil(closer: RegExp, readItem: () => void): void {
    for (this.skipBlank(); !this.take(closer); this.skipBlank()) {
      readItem();
      this.skipBlank();
      if (!this.take(/,/y) && !this.peek(closer))
        this.fail('a comma or a closing bracket is missing');
    }
  }

  private string(): string | undefined {
    const start = this.at;
    const quote = this.take(/"""|'''|["']/y);
    if (!quote) return undefined;
    const mark = quote.charAt(0);
    const isMultiline = quote.length > 1;
    if (isMultiline) this.take(/\r?\n/y);
    let value = '';
    for (;;) {
      if (this.isAtEnd || (!isMultiline && this.peek(/\n/y)))
        this.fail('a quote is not closed', start);
      // Up to two quotes may stand right before the closing three.
      const isClosing =
        this.text.startsWith(quote, this.at) && !(isMultiline && this.text[this.at + 3] === mark);
      if (isClosing) break;
      if (mark === "'" || !this.take(/\\/y)) value += this.take(/[^"'\\\n]+|./sy);
      else if (!(isMultiline && this.take(/[ \t\r]*\n\s*/y))) value += this.escaped(ESCAPES);
    }
    this.at += quote.length;
    return value;
  }
}

function read(text: string): ReturnType<TomlReader['document']> {
  try {
    return new TomlReader(text).document();
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    const message = `Line ${error.lineIn(text)} is not valid TOML: ${error.message}`;
    throw invalid(message, 'Correct it, and save as UTF-8.');
  }
}

/** Numbers and dates, which the bridge never needs, are read as null. */
export function parseToml(text: string): JsonObject {
  return read(text).root;
}

export function statementsIn(text: string): Statement[] {
  return read(text).statements;
}

/** A value on one line. */
export function formatToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatToml).join(', ')}]`;
  if (!isObject(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  const pairs = Object.entries(value).map(
    ([name, entry]) => `${formatToml(name)} = ${formatToml(entry)}`,
  );
  return `{${pairs.join(', ')}}`;
}
