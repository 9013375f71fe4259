// Huffman codes that are made for one picture, and the bits that they become.

const MAX_CODE_BITS = 16;
/** It takes the code of all ones, which JPEG forbids. */
const RESERVED = 256;

interface HuffmanTable {
  /** As a DHT segment has it: the number of codes of each length, then their symbols. */
  definition: number[];
  /** By symbol. */
  codes: number[];
  lengths: number[];
}

function codeLengths(counts: number[]): number[] {
  const lengths = new Array<number>(RESERVED + 1).fill(0);
  const trees = [...counts, 0.5]
    .map((weight, symbol) => ({ weight, symbols: [symbol] }))
    .filter(({ weight }) => weight > 0);
  while (trees.length > 1) {
    trees.sort((one, other) => one.weight - other.weight);
    const lightest = trees.splice(0, 2);
    const symbols = lightest.flatMap((tree) => tree.symbols);
    for (const symbol of symbols) lengths[symbol] = (lengths[symbol] ?? 0) + 1;
    trees.push({ weight: lightest.reduce((sum, { weight }) => sum + weight, 0), symbols });
  }
  if (Math.max(...lengths) <= MAX_CODE_BITS) return lengths;
  // Counts that are more alike give a shallower tree.
  return codeLengths(counts.map((count) => Math.ceil(count / 2)));
}

/** `counts` says how often each of the 256 symbols occurs. */
export function tableFor(counts: number[]): HuffmanTable {
  const lengths = codeLengths(counts);
  const codes: number[] = [];
  const perLength: number[] = [];
  const ordered: number[] = [];
  let code = 0;
  for (let length = 1; length <= MAX_CODE_BITS; length++) {
    const symbols = [...counts.keys()].filter((symbol) => lengths[symbol] === length);
    for (const symbol of symbols) codes[symbol] = code++;
    perLength.push(symbols.length);
    ordered.push(...symbols);
    code *= 2;
  }
  return { definition: [...perLength, ...ordered], codes, lengths };
}

export class BitWriter {
  private bytes = Buffer.alloc(1 << 16);
  private length = 0;
  private pending = 0;
  private pendingBits = 0;

  /** The lowest `bits` of `value`, which are 16 at most. */
  write(value: number, bits: number): void {
    this.pending = (this.pending << bits) | (value & ((1 << bits) - 1));
    this.pendingBits += bits;
    while (this.pendingBits >= 8) {
      this.pendingBits -= 8;
      const byte = (this.pending >> this.pendingBits) & 0xff;
      this.push(byte);
      // Or it would be read as a marker.
      if (byte === 0xff) this.push(0);
    }
  }

  finish(): Buffer {
    this.write(0xff, (8 - this.pendingBits) % 8);
    return this.bytes.subarray(0, this.length);
  }

  private push(byte: number): void {
    if (this.length === this.bytes.length)
      this.bytes = Buffer.concat([this.bytes], 2 * this.length);
    this.bytes[this.length++] = byte;
  }
}
