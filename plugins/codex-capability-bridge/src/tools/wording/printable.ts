// What may be written to a terminal, and how it looks there.

import { MISLEADING } from './unseen.ts';

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const DEFAULT_COLUMNS = 80;

export type Colour = keyof typeof COLOURS;

/** How text looks on one stream. Off a terminal it has no colour and no last column. */
export interface Look {
  isTerminal: boolean;
  columns: number;
  paint(colour: Colour | undefined, text: string): string;
}

export function lookOf(stream: NodeJS.WriteStream): Look {
  const isTerminal = !!stream.isTTY;
  // This obeys NO_COLOR and TERM.
  const hasColours = isTerminal && stream.hasColors();
  return {
    isTerminal,
    columns: isTerminal ? stream.columns || DEFAULT_COLUMNS : Number.POSITIVE_INFINITY,
    paint: (colour, text) =>
      hasColours && colour && text ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text,
  };
}

/** An agent's text must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replaceAll('\r', '\ufffd').replace(MISLEADING, '\ufffd');
}

/** Makes data printable before colours are added, whose codes must stay. */
export function printableDeep<T extends object>(data: T): T {
  return JSON.parse(JSON.stringify(data), (_key, value) =>
    typeof value === 'string' ? printable(value) : value,
  );
}

/** `JSON.stringify` leaves DEL, the 8-bit control codes and the marks of direction as they are, and terminals obey those too. */
export function printableJson(data: unknown, indent = 2): string {
  return JSON.stringify(data, null, indent).replace(
    MISLEADING,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
