// What reading and writing a PNG have in common: https://www.w3.org/TR/png/

export interface Size {
  width: number;
  height: number;
}

export interface Chunk {
  type: string;
  data: Buffer;
}

export interface Raster extends Size {
  /** Red, green, blue and straight alpha, a byte each, row by row. */
  pixels: Uint8Array;
  /** The chunks that say what those colours mean. */
  colourSpace?: Chunk[];
}

/** The message is a reason, as in "it is cut short". */
export class UnreadablePng extends Error {}
/** It may be sound, and other programs may read it. */
export class UnsupportedPng extends UnreadablePng {}

export const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
export const COLOUR = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgba: 6 } as const;
export const FILTER = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 } as const;

/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;
const MAX_CHUNKS = 100_000;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** `zlib.crc32`, which Node lacks before 20.15. */
function crc32(bytes: Buffer): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++)
    crc = (CRC_TABLE[(crc ^ (bytes[at] ?? 0)) & 255] ?? 0) ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** The chunks of the wanted types, in order. */
export function readChunks(png: Buffer, wanted: string[]): Chunk[] {
  if (!png.subarray(0, SIGNATURE.length).equals(SIGNATURE)) throw new UnreadablePng('it is no PNG');
  const chunks: Chunk[] = [];
  let start = SIGNATURE.length;
  for (let count = 0; count < MAX_CHUNKS; count++) {
    const length = start + FRAME_BYTES <= png.length ? png.readUInt32BE(start) : png.length;
    const end = start + FRAME_BYTES + length;
    if (end > png.length) throw new UnreadablePng('it is cut short');
    const body = png.subarray(start + 4, end - 4);
    const type = body.toString('latin1', 0, 4);
    if (type === 'IEND') return chunks;
    start = end;
    if (!wanted.includes(type)) continue;
    // The pixels have zlib's own checksum, which is verified off the event loop.
    if (type !== 'IDAT' && crc32(body) !== png.readUInt32BE(end - 4))
      throw new UnreadablePng(`its ${type} chunk is damaged`);
    chunks.push({ type, data: body.subarray(4) });
  }
  throw new UnreadablePng('it has too many chunks');
}

export function writeChunk({ type, data }: Chunk): Buffer {
  const chunk = Buffer.alloc(FRAME_BYTES + data.length);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4, 'latin1');
  data.copy(chunk, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** Of a byte's three neighbours, the one that is nearest to `left + above - corner`. */
export function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  if (toLeft <= toAbove && toLeft <= toCorner) return left;
  return toAbove <= toCorner ? above : corner;
}

export function hasTransparency({ pixels }: Raster): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] !== 255) return true;
  return false;
}

export function formatSize({ width, height }: Size): string {
  return `${width}x${height}`;
}

export function parseSize(text = ''): Size | undefined {
  const [, width, height] = /^\s*(\d+) ?[x×] ?(\d+)\s*$/i.exec(text)?.map(Number) ?? [];
  return width && height ? { width, height } : undefined;
}

export function isSameSize(one: Partial<Size>, other: Partial<Size>): boolean {
  return one.width === other.width && one.height === other.height;
}
