import { Cursor } from '../../base/cursor.ts';

/** Scalars stay text. `undefined` is a value left out, `null` one spelled out. */
export type Yaml = string | null | undefined | Yaml[] | YamlMapping;

/** Pairs, since Codex minds a repeated key only where it reads that key. */
interface YamlMapping {
  pairs: [Yaml, Yaml][];
}

const ESCAPES: Record<string, string> = {
  ...{ 0: '\0', a: '\x07', b: '\b', e: '\x1b', '"': '"', '/': '/', '\\': '\\' },
  ...{
    t: ' ',
    n: ' ',
    v: ' ',
    f: ' ',
    r: ' ',
    N: ' ',
    _: ' ',
    L: ' ',
    P: ' ',
    ' ': ' ',
    '\t': ' ',
  },
};
const DASH = /-(?![^ \t\n])/y;
const COLON = /[ \t]*:(?![^ \t\n])/y;
const PLAIN_END = /\n|[ \t]#|:(?![^ \t\n])|$/g;
const PLAIN_END_IN_BRACKETS = /[\n,[\]{}]|[ \t]#|:(?![^ \t\n])|$/g;
const IN_BRACKETS = Number.NEGATIVE_INFINITY;

/** The YAML of front matter. It keeps white space only roughly, because Codex collapses it. */
class YamlReader extends Cursor {
  private lineStart = 0;
  private readonly anchors = new Map<string, Yaml>();

  private get column(): number {
    return this.at - this.lineStart;
  }

  document(): Yaml {
    const value = this.node(-1, false);
    this.skipBlank();
    if (!this.isAtEnd) this.fail('the indentation does not match the lines above');
    return value;
  }

  private skipBlank(allowTabs = false): void {
    for (;;) {
      const isIndent = this.column === 0;
      const blank = this.take(/[ \t]*/y);
      this.take(/#[^\n]*/y);
      if (!this.take(/\n/y)) {
        if (isIndent && !allowTabs && !this.isAtEnd && blank?.includes('\t'))
          this.fail('a tab is used to indent');
        return;
      }
      this.lineStart = this.at;
    }
  }

  /** Reads a value that belongs to the key or dash in column `parent`. */
  private node(parent: number, isAfterKey: boolean): Yaml {
    return this.nested(() => {
      const line = this.lineStart;
      this.skipBlank();
      const { column, lineStart } = this;
      const mayNest = lineStart !== line || !isAfterKey;
      if (this.isAtEnd) return undefined;
      if (this.peek(DASH) && mayNest && column >= parent + (isAfterKey ? 0 : 1))
        return this.sequence(column);
      if (column <= parent) return undefined;
      const property = this.take(/&[\w-]+|![^ \t\n]*/y);
      if (property) {
        const value = this.node(parent, isAfterKey);
        this.anchors.set(property, value);
        return value;
      }
      if (this.peek(/[|>]/y)) return this.blockText(parent);
      const value = this.inline(parent);
      if (!this.take(COLON)) return value;
      if (!mayNest || this.lineStart !== lineStart)
        this.fail('a value holds a colon but has no quotes');
      return this.mapping(column, value);
    });
  }

  private sequence(column: number): Yaml[] {
    const items: Yaml[] = [];
    while (this.column === column && this.take(DASH)) {
      items.push(this.node(column, false));
      this.skipBlank();
    }
    return items;
  }

  private mapping(column: number, firstKey: Yaml): YamlMapping {
    const pairs: YamlMapping['pairs'] = [];
    for (let key = firstKey; ; ) {
      pairs.push([key, this.node(column, true)]);
      this.skipBlank();
      if (this.isAtEnd || this.column < column) return { pairs };
      if (this.column > column)
        this.fail('there is text after the end of a value, or the indentation is uneven');
      const { lineStart } = this;
      key = this.inline(column);
      if (this.lineStart !== lineStart || !this.take(COLON))
        this.fail('the line is not "key: value"', lineStart);
    }
  }

  private blockText(parent: number): string {
    const header = this.take(/[|>](?:[+-][1-9]?|[1-9][+-]?)?[ \t]*(?:#[^\n]*)?(?![^\n])/y);
    if (!header) this.fail('text must start on the line after "|" or ">"');
    const stated = /^.[+-]?(\d)/.exec(header)?.[1];
    let indent = stated ? Math.max(parent, 0) + Number(stated) : undefined;
    const start = this.at;
    for (let line = this.peek(/\n[^\n]*/y); line; line = this.peek(/\n[^\n]*/y)) {
      const column = line.slice(1).search(/[^ ]/);
      if (column >= 0) indent ??= Math.max(column, parent + 1);
      if (column >= 0 && column < (indent ?? 0)) break;
      this.at += line.length;
    }
    return this.text.slice(start, this.at);
  }

  private inline(parent: number): Yaml {
    if (this.take(/\[/y)) return this.bracketed(/]/y).map(([item]) => item);
    if (this.take(/\{/y)) return { pairs: this.bracketed(/}/y) };
    if (this.peek(/["']/y)) return this.quoted();
    const anchor = this.take(/\*[\w-]+/y)?.replace('*', '&');
    if (anchor && this.anchors.has(anchor)) return this.anchors.get(anchor);
    if (anchor || this.peek(/[*&,\]}%@`|>]|[-?:](?![^ \t\n])/y)) {
      this.fail('a value starts with a sign but has no quotes');
    }
    const text = this.plain(parent);
    return /^(~|null|Null|NULL)$/.test(text) ? null : text;
  }

  private bracketed(closer: RegExp): YamlMapping['pairs'] {
    const start = this.at;
    const pairs: YamlMapping['pairs'] = [];
    const next = (): Yaml => {
      this.skipBlank(true);
      const value = this.peek(/[,\]}]/y) ? undefined : this.nested(() => this.inline(IN_BRACKETS));
      this.skipBlank(true);
      return value;
    };
    do pairs.push([next(), this.take(/:/y) && next()]);
    while (this.take(/,/y));
    return this.take(closer) ? pairs : this.fail('a bracket is not closed', start);
  }

  private quoted(): string {
    const start = this.at;
    const isDouble = this.take(/./y) === '"';
    let value = '';
    for (;;) {
      value += this.take(isDouble ? /[^"\\]*/y : /[^']*/y);
      if (this.isAtEnd) this.fail('a quote is not closed', start);
      if (!isDouble && this.take(/''/y)) value += "'";
      else if (this.take(/["']/y)) break;
      else if (!this.take(/\\\n[ \t]*/y) && this.take(/\\/y)) value += this.escaped(ESCAPES);
    }
    const lastBreak = this.text.slice(start, this.at).lastIndexOf('\n');
    if (lastBreak >= 0) this.lineStart = start + lastBreak + 1;
    return value;
  }

  private plain(parent: number): string {
    const start = this.at;
    const end = parent === IN_BRACKETS ? PLAIN_END_IN_BRACKETS : PLAIN_END;
    for (;;) {
      end.lastIndex = this.at;
      this.at = end.exec(this.text)?.index ?? this.text.length;
      const gap = this.peek(/\n[ \t\n]*/y) ?? '';
      const indent = gap.slice(gap.lastIndexOf('\n') + 1);
      const goesOn =
        gap && `${indent}\t`.indexOf('\t') > parent && this.text[this.at + gap.length] !== '#';
      if (!goesOn) return this.text.slice(start, this.at).trim();
      this.at += gap.length;
      this.lineStart = this.at - indent.length;
    }
  }
}

/** Takes text with "\n" line ends, and throws a `SyntaxFault`. */
export function parseYaml(text: string): Yaml {
  return new YamlReader(text).document();
}
