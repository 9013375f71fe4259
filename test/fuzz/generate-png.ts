// Random PNGs in every layout of the standard, each with the pixels that it must be read as.
import { deflateSync } from 'node:zlib';
import { PNG_SIGNATURE, pngChunk } from '../support/codex-model.ts';

const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
const DEPTHS = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
/** The pass of each pixel in a tile of 8 by 8, as the standard draws it. */
const PASSES = [
  '16462646',
  '77777777',
  '56565656',
  '77777777',
  '36463646',
  '77777777',
  '56565656',
  '77777777',
];

export const LAYOUTS = Object.entries(DEPTHS).flatMap(([type, depths]) =>
  depths.flatMap((depth) =>
    [false, true].map((isInterlaced) => ({ colourType: Number(type), depth, isInterlaced })),
  ),
);

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function packed(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
  return bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
}

function filtered(filter, row, above, step) {
  const differences = row.map((byte, at) => {
    const left = row[at - step] ?? 0;
    const up = above[at] ?? 0;
    const corner = above[at - step] ?? 0;
    const distance = (value) => Math.abs(left + up - corner - value);
    const [nearest] = [left, up, corner].sort((one, other) => distance(one) - distance(other));
    return (byte - [0, left, up, (left + up) >> 1, nearest][filter]) & 255;
  });
  return [filter, ...differences];
}

function scanlines(grid, { colourType, depth, isInterlaced }, nextFilter) {
  const rowsOf = (pass) =>
    grid.map((row, y) => row.filter((_, x) => PASSES[y % 8][x % 8] === pass));
  const step = Math.ceil((CHANNELS[colourType] * depth) / 8);
  return (isInterlaced ? [...'1234567'].map(rowsOf) : [grid]).flatMap((pass) => {
    const rows = pass.filter((row) => row.length > 0).map((row) => packed(row.flat(), depth));
    return rows.flatMap((row, y) => filtered(nextFilter(), row, rows[y - 1] ?? [], step));
  });
}

export function pngHeader({ width, height, depth = 8, colourType = 6, isInterlaced = false }) {
  const header = Buffer.from([
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    depth,
    colourType,
    0,
    0,
    Number(isInterlaced),
  ]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return header;
}

/** `parts` is { type: data }. The pixels go last, in two chunks. */
export function assemblePng({ IDAT, ...parts }) {
  const data = deflateSync(IDAT);
  const chunks = Object.entries(parts).filter(([, content]) => content);
  return Buffer.concat([
    PNG_SIGNATURE,
    ...chunks.map(([type, content]) => pngChunk(type, content)),
    pngChunk('IDAT', data.subarray(0, 5)),
    pngChunk('IDAT', data.subarray(5)),
    pngChunk('IEND', Buffer.alloc(0)),
  ]);
}

/** With no `filter`, each row has one of its own. */
export function randomPng(random, layout = random.pick(LAYOUTS), filter = undefined) {
  const { colourType, depth } = layout;
  const width = random.int(1, 19);
  const height = random.int(1, 19);
  const top = 2 ** depth - 1;
  const pixel = () => times(CHANNELS[colourType], () => random.int(0, top));
  const grid = times(height, () => times(width, pixel));
  const palette = colourType === 3 && times(top + 1, () => [...random.bytes(3)]);
  const alphas = palette && random.chance() && random.bytes(random.int(1, top + 1));
  const key = colourType <= 2 && random.chance() && random.pick(grid.flat());
  const rgbaOf = (samples) => {
    if (palette) return [...palette[samples[0]], alphas?.[samples[0]] ?? 255];
    const levels = samples.map((sample) => Math.round((sample / top) * 255));
    const colour = colourType & 2 ? levels.slice(0, 3) : times(3, () => levels[0]);
    if (colourType & 4) return [...colour, levels.at(-1)];
    return [...colour, String(key) === String(samples) ? 0 : 255];
  };
  const parts = {
    IHDR: pngHeader({ width, height, ...layout }),
    PLTE: palette && Buffer.from(palette.flat()),
    tRNS: alphas || (key && Buffer.from(packed(key, 16))),
    IDAT: Buffer.from(scanlines(grid, layout, () => filter ?? random.int(0, 4))),
  };
  return { width, height, parts, bytes: assemblePng(parts), pixels: grid.flat().flatMap(rgbaOf) };
}
