import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { MIB } from '../../base/limits.ts';
import { paced } from '../../base/pace.ts';
import { painterFor, unpackSamples } from './colours.ts';
import {
  type Chunk,
  COLOUR,
  FILTER,
  paeth,
  type Raster,
  readChunks,
  UnreadablePng,
  UnsupportedPng,
} from './format.ts';
import { type Header, readHeader } from './header.ts';

const COLOUR_SPACE = ['cHRM', 'cICP', 'gAMA', 'iCCP', 'sRGB'];
const WANTED = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'acTL', ...COLOUR_SPACE];

const WHOLE = [{ left: 0, top: 0, across: 1, down: 1 }];
/** The seven passes of an interlaced image: where each starts, and how it steps. */
const ADAM7 = [
  { left: 0, top: 0, across: 8, down: 8 },
  { left: 4, top: 0, across: 8, down: 8 },
  { left: 0, top: 4, across: 4, down: 8 },
  { left: 2, top: 0, across: 4, down: 4 },
  { left: 0, top: 2, across: 2, down: 4 },
  { left: 1, top: 0, across: 2, down: 2 },
  { left: 0, top: 1, across: 1, down: 2 },
];

function passesOf({ width, height, depth, channels, isInterlaced }: Header) {
  const passes = (isInterlaced ? ADAM7 : WHOLE).map((pass) => {
    const columns = Math.ceil((width - pass.left) / pass.across);
    const rows = Math.ceil((height - pass.top) / pass.down);
    return { ...pass, columns, rows, rowBytes: Math.ceil((columns * channels * depth) / 8) };
  });
  return passes.filter(({ columns, rows }) => columns > 0 && rows > 0);
}

async function inflateExactly(chunks: Chunk[], length: number): Promise<Buffer> {
  const packed = Buffer.concat(chunks.flatMap(({ type, data }) => (type === 'IDAT' ? data : [])));
  const options = { maxOutputLength: length, chunkSize: MIB };
  const unpacked = await promisify(inflate)(packed, options).catch(() => undefined);
  if (unpacked?.length !== length) throw new UnreadablePng('its pixels are damaged');
  return unpacked;
}

/** Both rows begin with one pixel of zeros, which stands for what lies left of the image. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, pixelBytes: number): void {
  if (filter === FILTER.none) return;
  if (filter > FILTER.paeth) throw new UnreadablePng('a row has an unknown filter');
  for (let at = pixelBytes; at < row.length; at++) {
    const left = row[at - pixelBytes] ?? 0;
    const up = above[at] ?? 0;
    let predicted = left;
    if (filter === FILTER.paeth) predicted = paeth(left, up, above[at - pixelBytes] ?? 0);
    else if (filter === FILTER.average) predicted = (left + up) >> 1;
    else if (filter === FILTER.up) predicted = up;
    row[at] = (row[at] ?? 0) + predicted;
  }
}

/** A raster is RGB, which the profile of a grey image would not fit. */
function colourSpaceOf(chunks: Chunk[], { colourType }: Header): Chunk[] {
  const isGrey = colourType === COLOUR.grey || colourType === COLOUR.greyAlpha;
  return chunks.filter(({ type }) => COLOUR_SPACE.includes(type) && !(isGrey && type === 'iCCP'));
}

/** Throws `UnreadablePng`. Samples of 16 bits are rounded to 8. */
export async function decodePng(png: Buffer): Promise<Raster> {
  const chunks = readChunks(png, WANTED);
  const dataOf = (wanted: string) => chunks.find(({ type }) => type === wanted)?.data;
  const header = readHeader(chunks[0]);
  if (dataOf('acTL')) throw new UnsupportedPng('it is animated');
  const { width, height, depth, channels } = header;
  const paint = painterFor(header, dataOf('PLTE'), dataOf('tRNS'));
  const passes = passesOf(header);
  const length = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const filtered = await inflateExactly(chunks, length);

  const pixels = new Uint8Array(width * height * 4);
  const pixelBytes = Math.ceil((channels * depth) / 8);
  let offset = 0;
  for (const { left, top, across, down, columns, rows, rowBytes } of passes) {
    const row = new Uint8Array(pixelBytes + rowBytes);
    const above = new Uint8Array(row.length);
    const samples = new Uint16Array(columns * channels);
    for await (const index of paced(Array(rows).keys())) {
      row.set(filtered.subarray(offset + 1, offset + 1 + rowBytes), pixelBytes);
      unfilter(filtered.readUInt8(offset), row, above, pixelBytes);
      unpackSamples(row.subarray(pixelBytes), depth, samples);
      paint(samples, pixels, ((top + index * down) * width + left) * 4, across * 4);
      above.set(row);
      offset += 1 + rowBytes;
    }
  }
  return { width, height, pixels, colourSpace: colourSpaceOf(chunks, header) };
}
