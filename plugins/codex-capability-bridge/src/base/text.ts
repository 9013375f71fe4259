/** `text.slice`, but never through the middle of a surrogate pair. */
export function sliceWhole(text: string, start: number, end = text.length): string {
  const whole = (index: number): number =>
    /[\udc00-\udfff]/.test(text[index] ?? '') ? index - 1 : index;
  return text.slice(whole(start), whole(end));
}

/** A JSON value with U+FFFD for each half of a surrogate pair. Codex never answers a line that holds one. */
export function wellFormed<T>(value: T): T {
  if (typeof value === 'string') return value.toWellFormed() as T;
  if (Array.isArray(value)) return value.map(wellFormed) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(wellFormed)) as T;
}

/** The start of `text`, on one line. */
export function oneLine(text: string, max: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > max ? `${sliceWhole(line, 0, max - 1)}…` : line;
}

/** Keeps the start and the end, where a program's output says most. */
export function cutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const head = Math.floor(max / 3);
  const tail = sliceWhole(text, text.length - (max - head));
  return `${sliceWhole(text, 0, head)}\n[… ${text.length - max} characters left out …]\n${tail}`;
}

/** Names a few of `items`, and counts the rest. */
export function listSome(items: readonly string[], max = 20): string {
  return (
    items.slice(0, max).join(', ') + (items.length > max ? ` and ${items.length - max} more` : '')
  );
}

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function counted(count: number, noun: string, digits = String(count)): string {
  return `${digits} ${noun}${count === 1 ? '' : 's'}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}
