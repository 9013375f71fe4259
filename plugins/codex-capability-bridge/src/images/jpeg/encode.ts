// Baseline JPEG in a JFIF file: https://www.w3.org/Graphics/JPEG/itu-t81.pdf

import { inflateSync } from 'node:zlib';
import { unlessThrows } from '../../base/errors.ts';
import { paced } from '../../base/pace.ts';
import type { Raster } from '../png/format.ts';
import { type Blocks, blocksOf, STEPS } from './blocks.ts';
import { BitWriter, tableFor } from './huffman.ts';

const MARKER = { jfif: 0xe0, profile: 0xe2, steps: 0xdb, frame: 0xc0, codes: 0xc4, scan: 0xda };
const END_OF_BLOCK = 0x00;
const SIXTEEN_ZEROS = 0xf0;
/** How the file names the tables for DC and AC of brightness, and then for those of colour. */
const TABLE_IDS = [0x00, 0x10, 0x01, 0x11];
/** A larger one would need several segments. */
const MAX_PROFILE_BYTES = 65_519;

/** The low four bits of `symbol` say how many bits of `value` follow it. */
type Emit = (table: number, symbol: number, value: number) => void;

function bitsOf(value: number): number {
  return 32 - Math.clz32(Math.abs(value));
}

function emitBlock(block: Int16Array, lastDc: number, dcTable: number, emit: Emit): void {
  const difference = (block[0] ?? 0) - lastDc;
  emit(dcTable, bitsOf(difference), difference);
  let zeros = 0;
  for (let at = 1; at < 64; at++) {
    const value = block[at] ?? 0;
    if (value === 0) {
      zeros++;
      continue;
    }
    for (; zeros > 15; zeros -= 16) emit(dcTable + 1, SIXTEEN_ZEROS, 0);
    emit(dcTable + 1, (zeros << 4) | bitsOf(value), value);
    zeros = 0;
  }
  if (zeros > 0) emit(dcTable + 1, END_OF_BLOCK, 0);
}

async function emitAll({ coefficients, unit }: Blocks, emit: Emit): Promise<void> {
  const lastDc = [0, 0, 0];
  for await (const index of paced(Array(coefficients.length / 64).keys())) {
    const component = unit[index % unit.length] ?? 0;
    const block = coefficients.subarray(index * 64, (index + 1) * 64);
    emitBlock(block, lastDc[component] ?? 0, component === 0 ? 0 : 2, emit);
    lastDc[component] = block[0] ?? 0;
  }
}

function twoBytes(value: number): number[] {
  return [value >> 8, value & 0xff];
}

function segment(marker: number, ...parts: Iterable<number>[]): Buffer {
  const body = parts.flatMap((part) => [...part]);
  return Buffer.from([0xff, marker, ...twoBytes(body.length + 2), ...body]);
}

function profileSegments({ colourSpace }: Raster): Buffer[] {
  const chunk = colourSpace?.find(({ type }) => type === 'iCCP')?.data;
  const packed = chunk?.subarray(chunk.indexOf(0) + 2);
  const profile =
    packed && unlessThrows(() => inflateSync(packed, { maxOutputLength: MAX_PROFILE_BYTES }));
  return profile ? [segment(MARKER.profile, Buffer.from('ICC_PROFILE\0\x01\x01'), profile)] : [];
}

export async function encodeJpeg(raster: Raster): Promise<Buffer> {
  const blocks = await blocksOf(raster);
  const counts = TABLE_IDS.map(() => new Array<number>(256).fill(0));
  await emitAll(blocks, (table, symbol) => {
    const ofTable = counts[table] ?? [];
    ofTable[symbol] = (ofTable[symbol] ?? 0) + 1;
  });
  const tables = counts.map(tableFor);
  const bits = new BitWriter();
  await emitAll(blocks, (table, symbol, value) => {
    bits.write(tables[table]?.codes[symbol] ?? 0, tables[table]?.lengths[symbol] ?? 0);
    bits.write(value < 0 ? value - 1 : value, symbol & 15);
  });

  const size = [...twoBytes(raster.height), ...twoBytes(raster.width)];
  // Each is its id, its blocks across and down in a unit, and its table of steps.
  const components = [
    [1, blocks.colourSpan * 0x11, 0],
    [2, 0x11, 1],
    [3, 0x11, 1],
  ];
  return Buffer.concat([
    Buffer.from('ffd8', 'hex'),
    // Version 1.1, square pixels, no thumbnail.
    segment(MARKER.jfif, Buffer.from('JFIF\0'), [1, 1, 0, 0, 1, 0, 1, 0, 0]),
    ...profileSegments(raster),
    ...STEPS.map((steps, id) => segment(MARKER.steps, [id], steps)),
    segment(MARKER.frame, [8], size, [3], ...components),
    ...tables.map(({ definition }, index) =>
      segment(MARKER.codes, [TABLE_IDS[index] ?? 0], definition),
    ),
    // Three components with their tables, and all 64 frequencies.
    segment(MARKER.scan, [3], [1, 0x00], [2, 0x11], [3, 0x11], [0, 63, 0]),
    bits.finish(),
    Buffer.from('ffd9', 'hex'),
  ]);
}
