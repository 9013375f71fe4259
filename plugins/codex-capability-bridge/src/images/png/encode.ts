import { promisify } from 'node:util';
import { constants, deflate } from 'node:zlib';
import { MIB } from '../../base/limits.ts';
import { paced } from '../../base/pace.ts';
import {
  type Chunk,
  COLOUR,
  FILTER,
  hasTransparency,
  paeth,
  type Raster,
  SIGNATURE,
  writeChunk,
} from './format.ts';

/** After the Paeth filter, looking only for runs packs a photo as well as a full search, and faster. */
const PACKING = { strategy: constants.Z_RLE, chunkSize: MIB };

function headerOf({ width, height }: Raster, channels: number): Chunk {
  const data = Buffer.alloc(13);
  data.writeUInt32BE(width, 0);
  data.writeUInt32BE(height, 4);
  data.writeUInt8(8, 8);
  data.writeUInt8(channels === 4 ? COLOUR.rgba : COLOUR.rgb, 9);
  return { type: 'IHDR', data };
}

/** `row` and `above` begin with one pixel of zeros, which stands for what lies left of the image. */
function filterRow(row: Uint8Array, above: Uint8Array, channels: number, out: Uint8Array): void {
  out[0] = FILTER.paeth;
  let written = 1;
  for (let pixel = 4; pixel < row.length; pixel += 4) {
    for (let at = pixel; at < pixel + channels; at++)
      out[written++] = (row[at] ?? 0) - paeth(row[at - 4] ?? 0, above[at] ?? 0, above[at - 4] ?? 0);
  }
}

async function filterRows({ width, height, pixels }: Raster, channels: number): Promise<Buffer> {
  const lineBytes = 1 + width * channels;
  const filtered = Buffer.alloc(height * lineBytes);
  const row = new Uint8Array((1 + width) * 4);
  const above = new Uint8Array(row.length);
  for await (const y of paced(Array(height).keys())) {
    row.set(pixels.subarray(y * width * 4, (y + 1) * width * 4), 4);
    filterRow(row, above, channels, filtered.subarray(y * lineBytes));
    above.set(row);
  }
  return filtered;
}

function* dataChunks(packed: Buffer): Generator<Chunk> {
  for (let start = 0; start < packed.length; start += MIB)
    yield { type: 'IDAT', data: packed.subarray(start, start + MIB) };
}

/** Eight bits a sample, and by default an alpha channel only where a pixel needs one. */
export async function encodePng(
  raster: Raster,
  channels = hasTransparency(raster) ? 4 : 3,
): Promise<Buffer> {
  const packed = await promisify(deflate)(await filterRows(raster, channels), PACKING);
  const chunks = [
    headerOf(raster, channels),
    ...(raster.colourSpace ?? []),
    ...dataChunks(packed),
    { type: 'IEND', data: Buffer.alloc(0) },
  ];
  const parts: Buffer[] = [SIGNATURE];
  for await (const chunk of paced(chunks)) parts.push(writeChunk(chunk));
  return Buffer.concat(parts);
}
