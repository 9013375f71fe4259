// Fits plain text to a terminal's columns.

const WIDE =
  /[\p{Emoji_Presentation}\p{Script=Han}\u1100-\u115f\u3000-\u33ff\uac00-\ud7a3\uff01-\uff60\uffe0-\uffe6]/u;
const INVISIBLE = /[\p{Mn}\p{Me}\p{Cf}]/u;
/** A quoted command counts as one word, so that it can be copied. */
const WORD = /(?:"codex-bridge [^"]*"|\S)+/g;

function cellsOf(character: string): number {
  if (INVISIBLE.test(character)) return 0;
  return WIDE.test(character) ? 2 : 1;
}

export function widthOf(text: string): number {
  return [...text].reduce((sum, character) => sum + cellsOf(character), 0);
}

/** The start of `text`, as one row of at most `columns`. */
export function fit(text: string, columns: number): string {
  const row = text.replace(/\s*\n\s*|\t/g, ' ').trimEnd();
  if (widthOf(row) <= columns) return row;
  let kept = '';
  let room = columns - 1;
  for (const character of row) {
    room -= cellsOf(character);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

function wrapLine(line: string, columns: number, lead: string, indent: string): string {
  if (widthOf(lead + line) <= columns) return lead + line;
  const [first = '', ...words] = line.match(WORD) ?? [];
  const rows: string[] = [];
  let row = lead + first;
  for (const word of words) {
    const fits = widthOf(`${row} ${word}`) <= columns;
    if (!fits) rows.push(row);
    row = fits ? `${row} ${word}` : indent + word;
  }
  return [...rows, row].join('\n');
}

/** Breaks `text` between words. It starts after `lead`, and its other rows line up with that start. */
export function wrap(text: string, columns: number, lead = ''): string {
  if (!Number.isFinite(columns)) return lead + text;
  const indent = ' '.repeat(widthOf(lead));
  return text
    .split('\n')
    .map((line, index) => wrapLine(line, columns, index === 0 ? lead : indent, indent))
    .join('\n');
}
