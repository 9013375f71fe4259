// An ICO file is a directory of pictures. Here each is a PNG.

import { encodePng } from './png/encode.ts';
import type { Raster, Size } from './png/format.ts';

export const MAX_ICON_SIDE = 256;
export const ICON_SIZES: Size[] = [16, 32, 48].map((side) => ({ width: side, height: side }));

const HEADER_BYTES = 6;
const ENTRY_BYTES = 16;

export async function encodeIco(rasters: Raster[]): Promise<Buffer> {
  const directory = Buffer.alloc(HEADER_BYTES + ENTRY_BYTES * rasters.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(rasters.length, 4);
  const parts: Buffer[] = [directory];
  for (const [index, raster] of rasters.entries()) {
    // Windows takes only 32 bits a pixel here.
    const png = await encodePng(raster, 4);
    const entry = directory.subarray(HEADER_BYTES + ENTRY_BYTES * index);
    const offset = parts.reduce((sum, part) => sum + part.length, 0);
    entry.writeUInt8(raster.width % MAX_ICON_SIDE, 0);
    entry.writeUInt8(raster.height % MAX_ICON_SIDE, 1);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(png.length, 8);
    entry.writeUInt32LE(offset, 12);
    parts.push(png);
  }
  return Buffer.concat(parts);
}

/** Whether each picture in its directory ends inside the file. */
export function isWholeIco(bytes: Buffer): boolean {
  const ends = Array.from({ length: bytes.readUInt16LE(4) }, (_, index) => {
    const entry = bytes.subarray(HEADER_BYTES + ENTRY_BYTES * index);
    return entry.readUInt32LE(12) + entry.readUInt32LE(8);
  });
  return ends.every((end) => end <= bytes.length);
}

/** The size of its largest picture. */
export function icoFacts(bytes: Buffer): Partial<Size> {
  const sizes = Array.from({ length: bytes.readUInt16LE(4) }, (_, index) => ({
    width: bytes.readUInt8(HEADER_BYTES + ENTRY_BYTES * index) || MAX_ICON_SIDE,
    height: bytes.readUInt8(HEADER_BYTES + ENTRY_BYTES * index + 1) || MAX_ICON_SIDE,
  }));
  return sizes.sort((one, other) => other.width - one.width)[0] ?? {};
}
