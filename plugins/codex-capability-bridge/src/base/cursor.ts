const MAX_NESTING = 128;

/** A fault in a file's syntax. It quotes none of the file, which may hold a secret. */
export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }

  lineIn(text: string): number {
    return text.slice(0, this.offset).split('\n').length;
  }
}

/** A reading position that only moves forward. */
export class Cursor {
  protected at = 0;
  private depth = 0;

  constructor(protected readonly text: string) {}

  protected get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  /** `pattern` must be sticky. */
  protected peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  protected take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    this.at += found?.length ?? 0;
    return found;
  }

  protected fail(message: string, offset = this.at): never {
    throw new SyntaxFault(message, offset);
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) this.fail(`values are nested more than ${MAX_NESTING} deep`);
    const value = read();
    this.depth--;
    return value;
  }

  /** Reads what follows a backslash: a code point in hex, or a key of `named`. */
  protected escaped(named: Record<string, string>): string {
    const hex = this.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y);
    if (hex) return String.fromCodePoint(Number.parseInt(hex.slice(1), 16));
    return (
      named[this.take(/./sy) ?? ''] ?? this.fail('a backslash inside double quotes must be doubled')
    );
  }
}
