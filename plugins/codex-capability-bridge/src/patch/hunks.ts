// The hunks of a unified diff. The texts have one character for each byte, so no byte is changed.

import type { Edit } from './line-diff.ts';

const CONTEXT_LINES = 3;
/** Up to 80 bytes, and no half of a character. */
const HEADING = /^.{0,80}(?![\x80-\xbf])/s;

export function linesIn(bytes: Buffer): string[] {
  return bytes.length === 0 ? [] : bytes.toString('latin1').split(/(?<=\n)/);
}

/** Edits whose context would touch share a hunk. */
function grouped(edits: Edit[]): Edit[][] {
  const groups: Edit[][] = [];
  for (const edit of edits) {
    const group = groups.at(-1);
    const previous = group?.at(-1);
    if (previous && edit.before.start - previous.before.end <= 2 * CONTEXT_LINES) group?.push(edit);
    else groups.push([edit]);
  }
  return groups;
}

function rangeOf(start: number, end: number): string {
  const count = end - start;
  if (count === 1) return String(end);
  return `${count === 0 ? start : start + 1},${count}`;
}

function marked(mark: string, lines: string[]): string {
  const text = lines.map((line) => mark + line).join('');
  return text === '' || text.endsWith('\n') ? text : `${text}\n\\ No newline at end of file\n`;
}

/** As git does by default: the nearest line above that starts with a letter names the hunk. */
function headingAmong(lines: string[]): string | undefined {
  return lines
    .findLast((line) => /^[A-Za-z_$]/.test(line))
    ?.match(HEADING)?.[0]
    .replace(/[ \t\r\n]+$/, '');
}

export function hunksOf(before: string[], after: string[], edits: Edit[]): Buffer {
  let text = '';
  let heading = '';
  let searchedTo = 0;
  for (const group of grouped(edits)) {
    const first = group[0] as Edit;
    const last = group.at(-1) as Edit;
    const lead = Math.min(CONTEXT_LINES, first.before.start);
    const tail = Math.min(CONTEXT_LINES, before.length - last.before.end);
    let position = first.before.start - lead;
    heading = headingAmong(before.slice(searchedTo, position)) ?? heading;
    searchedTo = position;
    const oldRange = rangeOf(position, last.before.end + tail);
    const newRange = rangeOf(first.after.start - lead, last.after.end + tail);
    text += `@@ -${oldRange} +${newRange} @@${heading && ` ${heading}`}\n`;
    for (const edit of group) {
      text += marked(' ', before.slice(position, edit.before.start));
      text += marked('-', before.slice(edit.before.start, edit.before.end));
      text += marked('+', after.slice(edit.after.start, edit.after.end));
      position = edit.before.end;
    }
    text += marked(' ', before.slice(position, position + tail));
  }
  return Buffer.from(text, 'latin1');
}
