import { open } from 'node:fs/promises';
import { MIB } from './limits.ts';

const NEWLINE = 0x0a;

/** A file's lines, last first, with only one of them in memory. It reads no more than the last `maxBytes`. */
export async function* linesFromEnd(path: string, maxBytes = Infinity): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const first = Math.max(size - maxBytes, 0);
    let lineParts: Buffer[] = [];
    for (let end = size; end > first; end -= MIB) {
      const start = Math.max(end - MIB, first);
      let chunk = Buffer.alloc(end - start);
      await file.read(chunk, 0, chunk.length, start);
      for (let at = chunk.lastIndexOf(NEWLINE); at !== -1; at = chunk.lastIndexOf(NEWLINE)) {
        yield Buffer.concat([chunk.subarray(at + 1), ...lineParts]);
        lineParts = [];
        chunk = chunk.subarray(0, at);
      }
      lineParts.unshift(chunk);
    }
    if (first === 0) yield Buffer.concat(lineParts);
  } finally {
    await file.close();
  }
}
