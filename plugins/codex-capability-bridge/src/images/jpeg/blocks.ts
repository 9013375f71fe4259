// From pixels to the quantised blocks of 8x8 frequencies that a JPEG holds.

import { paced } from '../../base/pace.ts';
import type { Raster, Size } from '../png/format.ts';

/** The example tables of ITU-T T.81, annex K, are for quality 50. This gives quality 85. */
const STEP_SCALE = 0.3;
const LUMA_STEPS = `
  16 11 10 16 24 40 51 61     12 12 14 19 26 58 60 55     14 13 16 24 40 57 69 56      14 17 22 29 51 87 80 62
  18 22 37 56 68 109 103 77   24 35 55 64 81 104 113 92   49 64 78 87 103 121 120 101  72 92 95 98 112 100 103 99`;
const CHROMA_STEPS = `
  17 18 24 47 99 99 99 99   18 21 26 66 99 99 99 99   24 26 56 99 99 99 99 99   47 66 99 99 99 99 99 99
  99 99 99 99 99 99 99 99   99 99 99 99 99 99 99 99   99 99 99 99 99 99 99 99   99 99 99 99 99 99 99 99`;

/** A jump in colour between neighbours that no photo has, and the share of such jumps that means lettering or lines. */
const SHARP_JUMP = 48;
const SHARP_SHARE = 0.001;

/** The places in a block, diagonal by diagonal. */
const ZIGZAG = [...Array(64).keys()].sort((one, other) => zigzagRank(one) - zigzagRank(other));
const COSINES = Float64Array.from({ length: 64 }, (_, at) => {
  const frequency = at >> 3;
  const norm = frequency === 0 ? Math.SQRT1_2 / 2 : 1 / 2;
  return norm * Math.cos(((2 * (at & 7) + 1) * frequency * Math.PI) / 16);
});

/** For brightness and for colour, in zigzag order. */
export const STEPS = [stepsOf(LUMA_STEPS), stepsOf(CHROMA_STEPS)] as const;

export interface Blocks {
  /** How many pixels across, and down, share one colour. */
  colourSpan: 1 | 2;
  /** 64 for each block, in the order of the file. */
  coefficients: Int16Array;
  /** The component of each block in one unit: 0 is brightness, 1 and 2 are colour. */
  unit: number[];
}

interface Plane extends Size {
  samples: Float32Array;
}

function zigzagRank(at: number): number {
  const row = at >> 3;
  const diagonal = row + (at & 7);
  return diagonal * 16 + (diagonal % 2 === 1 ? row : 7 - row);
}

function stepsOf(table: string): number[] {
  const steps = table.trim().split(/\s+/);
  return ZIGZAG.map((at) => Math.round(Number(steps[at]) * STEP_SCALE));
}

/** Y, Cb and Cr around zero, with what is transparent laid on white. */
async function planesOf({ width, height, pixels }: Raster): Promise<Plane[]> {
  const luma = new Float32Array(width * height);
  const toBlue = new Float32Array(luma.length);
  const toRed = new Float32Array(luma.length);
  for await (const y of paced(Array(height).keys())) {
    for (let at = y * width; at < (y + 1) * width; at++) {
      const alpha = (pixels[4 * at + 3] ?? 0) / 255;
      const white = 255 * (1 - alpha);
      const red = (pixels[4 * at] ?? 0) * alpha + white;
      const green = (pixels[4 * at + 1] ?? 0) * alpha + white;
      const blue = (pixels[4 * at + 2] ?? 0) * alpha + white;
      const brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
      luma[at] = brightness - 128;
      toBlue[at] = (blue - brightness) / 1.772;
      toRed[at] = (red - brightness) / 1.402;
    }
  }
  return [luma, toBlue, toRed].map((samples) => ({ width, height, samples }));
}

function hasSharpEdges({ samples }: Plane): boolean {
  let jumps = 0;
  for (let at = 1; at < samples.length; at += 2)
    if (Math.abs((samples[at] ?? 0) - (samples[at - 1] ?? 0)) > SHARP_JUMP) jumps++;
  return jumps > (samples.length / 2) * SHARP_SHARE;
}

/** Each of the 64 samples is the mean of `span` by `span` pixels. Past the edge, the last pixel repeats. */
function readBlock(
  plane: Plane,
  left: number,
  top: number,
  span: number,
  block: Float64Array,
): void {
  const { width, height, samples } = plane;
  block.fill(0);
  for (let y = 0; y < 8 * span; y++) {
    const row = Math.min(top + y, height - 1) * width;
    for (let x = 0; x < 8 * span; x++) {
      const at = (y >> (span - 1)) * 8 + (x >> (span - 1));
      const sample = samples[row + Math.min(left + x, width - 1)] ?? 0;
      block[at] = (block[at] ?? 0) + sample / (span * span);
    }
  }
}

/** The cosine transform of each row, written as a column. Twice gives that of the block. */
function transformRows(from: Float64Array, to: Float64Array): void {
  for (let row = 0; row < 8; row++) {
    for (let frequency = 0; frequency < 8; frequency++) {
      let sum = 0;
      for (let x = 0; x < 8; x++)
        sum += (from[row * 8 + x] ?? 0) * (COSINES[frequency * 8 + x] ?? 0);
      to[frequency * 8 + row] = sum;
    }
  }
}

/** Colour has half the resolution, unless that would smear coloured lettering. */
export async function blocksOf(raster: Raster): Promise<Blocks> {
  const planes = await planesOf(raster);
  const colourSpan = planes.slice(1).some(hasSharpEdges) ? 1 : 2;
  const unit = colourSpan === 1 ? [0, 1, 2] : [0, 0, 0, 0, 1, 2];
  const side = 8 * colourSpan;
  const columns = Math.ceil(raster.width / side);
  const units = columns * Math.ceil(raster.height / side);
  const coefficients = new Int16Array(units * unit.length * 64);
  const block = new Float64Array(64);
  const halfDone = new Float64Array(64);
  let written = 0;
  for await (const index of paced(Array(units).keys())) {
    for (const [place, component] of unit.entries()) {
      const isLuma = component === 0;
      const left = (index % columns) * side + (isLuma ? 8 * (place & 1) : 0);
      const top = Math.floor(index / columns) * side + (isLuma ? 8 * (place >> 1) : 0);
      readBlock(planes[component] as Plane, left, top, isLuma ? 1 : colourSpan, block);
      transformRows(block, halfDone);
      transformRows(halfDone, block);
      const steps = STEPS[isLuma ? 0 : 1];
      for (let at = 0; at < 64; at++)
        coefficients[written++] = Math.round((block[ZIGZAG[at] ?? 0] ?? 0) / (steps[at] ?? 1));
    }
  }
  return { colourSpan, coefficients, unit };
}
