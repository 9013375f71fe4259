import { isObject, type JsonObject } from '../base/schema.ts';
import { Cursor } from './cursor.ts';

const ESCAPES = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', e: '\x1b', '"': '"', '\\': '\\' };
const SPACES = /[ \t]*/y;

/** With no prototype, so that a key such as `__proto__` is only a key. */
function newTable(): JsonObject {
  return Object.create(null);
}

class TomlReader extends Cursor {
  document(): JsonObject {
    const bareReturn = this.text.search(/\r(?!\n)/);
    if (bareReturn >= 0) this.fail('a line ends in a bare CR, not in LF or CRLF', bareReturn);
    const root = newTable();
    let table = root;
    for (this.skipBlank(); !this.isAtEnd; this.skipBlank()) {
      if (this.peek(/\[/y)) table = this.header(root);
      else this.assignment(table);
      if (this.take(/[ \t]*(?=[#\r\n]|$)/y) === undefined) this.fail('there is text after the end of a value');
    }
    return root;
  }

  private skipBlank(): void {
    while (this.take(/\s+|#[^\n]*/y));
  }

  private header(root: JsonObject): JsonObject {
    const isList = this.take(/\[\[?/y) === '[[';
    const { parent, key } = this.dottedKey(root);
    if (!this.take(isList ? /]]/y : /]/y)) this.fail('a table header is not closed');
    if (isList) {
      parent[key] ??= [];
      if (Array.isArray(parent[key])) parent[key].push(newTable());
    }
    return this.tableAt(parent, key);
  }

  private tableAt(parent: JsonObject, key: string): JsonObject {
    parent[key] ??= newTable();
    const table = Array.isArray(parent[key]) ? parent[key].at(-1) : parent[key];
    return isObject(table) ? table : this.fail('a key is given twice');
  }

  private dottedKey(table: JsonObject): { parent: JsonObject; key: string } {
    for (let parent = table; ; ) {
      this.take(SPACES);
      const key = this.string() ?? this.take(/[\w-]+/y) ?? this.fail('the line is not "key = value"');
      this.take(SPACES);
      if (!this.take(/\./y)) return { parent, key };
      parent = this.tableAt(parent, key);
    }
  }

  private assignment(table: JsonObject): void {
    const { parent, key } = this.dottedKey(table);
    if (!this.take(/=[ \t]*/y)) this.fail('the line is not "key = value"');
    if (key in parent) this.fail('a key is given twice');
    parent[key] = this.nested(() => this.value());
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
      if (!this.take(/,/y) && !this.peek(closer)) this.fail('a comma or a closing bracket is missing');
    }
  }

  private string(): string | undefined {
    const start = this.at;
    const quote = this.take(/"""|'''|["']/y);
    if (!quote) return undefined;
    const [mark, isMultiline] = [quote.charAt(0), quote.length > 1];
    if (isMultiline) this.take(/\r?\n/y);
    let value = '';
    for (;;) {
      if (this.isAtEnd || (!isMultiline && this.peek(/\n/y))) this.fail('a quote is not closed', start);
      // Up to two quotes may stand right before the closing three.
      const isClosing = this.text.startsWith(quote, this.at) && !(isMultiline && this.text[this.at + 3] === mark);
      if (isClosing) break;
      if (mark === "'" || !this.take(/\\/y)) value += this.take(/[^"'\\\n]+|./sy);
      else if (!(isMultiline && this.take(/[ \t\r]*\n\s*/y))) value += this.escaped(ESCAPES);
    }
    this.at += quote.length;
    return value;
  }
}

/** Numbers and dates, which the catalogue never needs, are read as null. Throws a `SyntaxFault`. */
export function parseToml(text: string): JsonObject {
  return new TomlReader(text).document();
}
