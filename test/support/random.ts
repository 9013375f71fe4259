import { createHash } from 'node:crypto';

/** The same seed gives the same values on every machine. Put `seed` in the message of an assertion. */
export function createRandom(seed) {
  let block = createHash('sha256').update(String(seed)).digest();
  let offset = 0;
  /** From 0 up to, but not including, 1. */
  const next = () => {
    if (offset === block.length) {
      block = createHash('sha256').update(block).digest();
      offset = 0;
    }
    offset += 4;
    return block.readUInt32BE(offset - 4) / 2 ** 32;
  };
  /** From `min` to `max`, both included. */
  const int = (min, max) => min + Math.floor(next() * (max - min + 1));
  const pick = (items) => items[int(0, items.length - 1)];
  return {
    seed,
    next,
    int,
    pick,
    chance: (probability = 0.5) => next() < probability,
    bytes: (length) => Buffer.from(Array.from({ length }, () => int(0, 255))),
    string(length, alphabet = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789') {
      const characters = [...alphabet];
      return Array.from({ length }, () => pick(characters)).join('');
    },
    shuffle: (items) =>
      items
        .map((item) => [next(), item])
        .sort(([one], [other]) => one - other)
        .map(([, item]) => item),
  };
}
