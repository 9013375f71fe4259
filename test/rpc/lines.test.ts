import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LineReader } from '../../plugins/codex-capability-bridge/src/rpc/lines.ts';
import { createRandom } from '../support/random.ts';

const LIMIT = 600;

function read(chunks) {
  const seen = [];
  const reader = new LineReader(
    LIMIT,
    (line) => seen.push(line),
    (oversized) => seen.push(oversized),
  );
  for (const chunk of chunks) reader.push(chunk);
  reader.flush();
  return seen;
}

function cut(bytes, random) {
  const longest = random.pick([1, 3, 50, 700, 5000]);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + random.int(0, longest)));
  return chunks;
}

test('any chunking of a stream gives the lines that were written', () => {
  for (let seed = 1; seed <= 150; seed++) {
    const random = createRandom(seed);
    const lines = Array.from(
      { length: random.int(1, 8) },
      () => `[${random.string(random.int(0, 400), 'a 猫😺é\u2028')}]`,
    );
    const ending = random.pick(['\n', '\r\n', '\n\n \n']);
    const text = lines.join(ending) + random.pick([ending, '']);
    const expected = text.split('\n').flatMap((line) => {
      const bytes = Buffer.byteLength(line);
      return bytes > LIMIT ? bytes : line.trim() || [];
    });
    const seen = read(cut(Buffer.from(text), random));
    assert.deepEqual(
      seen.map((line) => line.bytes ?? line),
      expected,
      `seed ${seed}`,
    );
  }
});

test('any chunking of arbitrary bytes reads as one chunk does', () => {
  for (let seed = 1; seed <= 100; seed++) {
    const random = createRandom(seed);
    const bytes = random.bytes(2000);
    const whole = read([bytes]);
    assert.deepEqual(read(cut(bytes, random)), whole, `seed ${seed}`);
    // Latin-1 keeps one character to a byte.
    const lines = bytes.toString('latin1').split('\n');
    const expected = lines.flatMap((line) =>
      line.length > LIMIT ? line.length : Buffer.from(line, 'latin1').toString().trim() || [],
    );
    assert.deepEqual(
      whole.map((line) => line.bytes ?? line),
      expected,
      `seed ${seed}`,
    );
  }
});

test('a line at the limit passes, and one byte more is refused with both its ends', () => {
  const line = (length) => `<${'x'.repeat(length - 2)}>`;
  const [fits, { bytes, head, tail }, next] = read([
    Buffer.from(`${line(LIMIT)}\n${line(LIMIT + 1)}\nnext`),
  ]);
  assert.deepEqual(
    [fits, bytes, head[0], tail.at(-1), next],
    [line(LIMIT), LIMIT + 1, '<', '>', 'next'],
  );
});
