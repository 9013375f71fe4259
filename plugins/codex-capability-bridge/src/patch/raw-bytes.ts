// A diff travels as text, but a file need not be UTF-8. Each byte that is not gets a mark, as in "caf‹0xE9›".

import { isUtf8 } from 'node:buffer';
import { escapeRegExp } from '../base/text.ts';

const MARK = '‹0x([89A-F][0-9A-F])›';
/** In a text with one character for each byte: what may be one character of UTF-8, or else one byte. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

function marksFor(bytes: Buffer): string {
  return Array.from(bytes, (byte) => `‹0x${byte.toString(16).toUpperCase()}›`).join('');
}

/** `bytesOfMarked` gives the same bytes back. */
export function withBytesMarked(bytes: Buffer): string {
  if (isUtf8(bytes) && !bytes.includes('‹0x')) return bytes.toString();
  const text = bytes.toString('latin1');
  return text.replace(SEQUENCE, (sequence, at: number) => {
    const own = Buffer.from(sequence, 'latin1');
    // A file's own text must not pass for a mark.
    const opensMark = own.toString() === '‹' && text.startsWith('0x', at + sequence.length);
    return isUtf8(own) && !opensMark ? own.toString() : marksFor(own);
  });
}

export function bytesOfMarked(text: string): Buffer {
  const parts = text.split(new RegExp(MARK));
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? 'hex' : 'utf8')));
}

/** How `marked` spells a `value` that was read as UTF-8, which left U+FFFD for each such byte. */
export function markedSpellings(value: string, marked: string): string[] {
  const parts = value.split(/\ufffd+/);
  if (parts.length === 1) return [];
  return marked.match(new RegExp(parts.map(escapeRegExp).join(`(?:${MARK})+`), 'g')) ?? [];
}
