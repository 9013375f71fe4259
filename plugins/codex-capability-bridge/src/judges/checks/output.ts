// What is kept of a check's output.

import { stripVTControlCharacters } from 'node:util';
import { isFailure, LINE_CHARS, STACK_FRAME } from '../../base/failure-lines.ts';
import { MIB } from '../../base/limits.ts';
import { cutMiddle, sliceWhole } from '../../base/text.ts';

const OUTPUT_CHARS = 6000;
const HEAD_CHARS = 600;
const TAIL_CHARS = 1800;
const LINES_BEFORE = 2;
const LINES_AFTER = 8;
const KEPT_FRAMES = 3;

/** Holds the first and the last MiB of an output, and up to one more from around its failures. */
export class OutputBuffer {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private headBytes = 0;
  private tailBytes = 0;

  /** The start of a line that has not ended yet. */
  private partial: Buffer = Buffer.alloc(0);

  /** Output is cut only between lines, unless a line is very long. */
  add(chunk: Buffer): void {
    const bytes = Buffer.concat([this.partial, chunk]);
    const end = bytes.length > MIB ? bytes.length : bytes.lastIndexOf('\n') + 1;
    this.partial = bytes.subarray(end);
    if (end > 0) this.addLines(bytes.subarray(0, end));
  }

  text(): string {
    return stripVTControlCharacters(
      Buffer.concat([...this.head, ...this.tail, this.partial]).toString(),
    );
  }

  private addLines(chunk: Buffer): void {
    if (this.headBytes < MIB) {
      this.keep(chunk);
      return;
    }
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    while (this.tail.length > 1 && this.tailBytes > MIB) {
      const dropped = this.tail.shift() as Buffer;
      this.tailBytes -= dropped.length;
      if (this.headBytes < 2 * MIB && dropped.toString().split('\n').some(isFailure))
        this.keep(dropped);
    }
  }

  private keep(chunk: Buffer): void {
    this.head.push(chunk);
    this.headBytes += chunk.length;
  }
}

function withShortStacks(lines: string[]): string[] {
  let depth = 0;
  return lines.flatMap((line) => {
    depth = STACK_FRAME.test(line.slice(0, LINE_CHARS)) ? depth + 1 : 0;
    if (depth <= KEPT_FRAMES) return [line];
    return depth === KEPT_FRAMES + 1 ? ['    [… more stack frames …]'] : [];
  });
}

/** The first failures with the lines around them, in at most `room` characters. */
function failuresIn(lines: string[], room: number): string {
  let text = '';
  let copiedUpTo = 0;
  for (const [index, line] of lines.entries()) {
    if (text.length > room) break;
    if (!isFailure(line)) continue;
    const start = Math.max(copiedUpTo, index - LINES_BEFORE);
    if (text && start > copiedUpTo) text += '[…]\n';
    copiedUpTo = index + LINES_AFTER + 1;
    for (const kept of lines.slice(start, copiedUpTo))
      text += `${sliceWhole(kept, 0, LINE_CHARS)}\n`;
  }
  return sliceWhole(text, 0, room);
}

/** Shortens masked output. The failure is often neither at its start nor at its end. */
export function digest(output: string): string {
  if (output.length <= OUTPUT_CHARS) return output;
  const text = withShortStacks(output.split('\n')).join('\n');
  if (text.length <= OUTPUT_CHARS) return text;
  const head = sliceWhole(text, 0, HEAD_CHARS);
  const lineStart = text.indexOf('\n', text.length - TAIL_CHARS) + 1;
  const isNear = lineStart > 0 && lineStart < text.length - TAIL_CHARS / 2;
  const tail = sliceWhole(text, isNear ? lineStart : text.length - TAIL_CHARS);
  const middle = text.slice(text.lastIndexOf('\n', head.length) + 1, -tail.length);
  const failures = failuresIn(middle.split('\n'), OUTPUT_CHARS - HEAD_CHARS - TAIL_CHARS);
  if (!failures) return cutMiddle(text, OUTPUT_CHARS);
  const leftOut = output.length - head.length - failures.length - tail.length;
  return `${head}\n[… ${leftOut} characters left out, but for these failures …]\n${failures}[…]\n${tail}`;
}
