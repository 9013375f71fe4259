// Scaling by area. Colours are weighted by their alpha, so a colour that cannot be seen leaves no fringe.

import { paced } from '../../base/pace.ts';
import type { Raster, Size } from './format.ts';

interface Region extends Size {
  left: number;
  top: number;
}

/** The source pixels, along one axis, that make one pixel of the result. The weights add up to 1. */
interface Footprint {
  first: number;
  weights: number[];
}

/** The largest region in the middle of `source` that has the shape of `target`. */
export function centreCrop(source: Size, target: Size): Region {
  const scale = Math.min(source.width / target.width, source.height / target.height);
  const width = Math.max(1, Math.round(target.width * scale));
  const height = Math.max(1, Math.round(target.height * scale));
  return { width, height, left: (source.width - width) >> 1, top: (source.height - height) >> 1 };
}

function footprints(sourceLength: number, targetLength: number): Footprint[] {
  const step = sourceLength / targetLength;
  // When enlarging, a footprint of a whole pixel blends neighbours, where a smaller one gives blocks.
  const reach = Math.max(step, 1) / 2;
  return Array.from({ length: targetLength }, (_, index) => {
    const centre = (index + 0.5) * step;
    const from = Math.max(0, centre - reach);
    const to = Math.min(sourceLength, centre + reach);
    const first = Math.floor(from);
    const weights: number[] = [];
    for (let pixel = first; pixel < to; pixel++)
      weights.push((Math.min(pixel + 1, to) - Math.max(pixel, from)) / (to - from));
    return { first, weights };
  });
}

function addRow(sums: Float64Array, row: Uint8Array, weight: number): void {
  for (let at = 0; at < sums.length; at += 4) {
    const alpha = (row[at + 3] ?? 0) * weight;
    sums[at] = (sums[at] ?? 0) + (row[at] ?? 0) * alpha;
    sums[at + 1] = (sums[at + 1] ?? 0) + (row[at + 1] ?? 0) * alpha;
    sums[at + 2] = (sums[at + 2] ?? 0) + (row[at + 2] ?? 0) * alpha;
    sums[at + 3] = (sums[at + 3] ?? 0) + alpha;
  }
}

function writeRow(sums: Float64Array, columns: Footprint[], out: Uint8Array): void {
  let written = 0;
  for (const { first, weights } of columns) {
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    let at = first * 4;
    for (const weight of weights) {
      red += (sums[at++] ?? 0) * weight;
      green += (sums[at++] ?? 0) * weight;
      blue += (sums[at++] ?? 0) * weight;
      alpha += (sums[at++] ?? 0) * weight;
    }
    // The array drops fractions, so adding a half rounds.
    const toStraight = alpha < 0.5 ? 0 : 1 / alpha;
    out[written++] = red * toStraight + 0.5;
    out[written++] = green * toStraight + 0.5;
    out[written++] = blue * toStraight + 0.5;
    out[written++] = alpha + 0.5;
  }
}

/** `region` of the source, or all of it, at exactly `size`. */
export async function scale(
  source: Raster,
  { width, height }: Size,
  region: Region = { width: source.width, height: source.height, left: 0, top: 0 },
): Promise<Raster> {
  const pixels = new Uint8Array(width * height * 4);
  const columns = footprints(region.width, width);
  const sums = new Float64Array(region.width * 4);
  for (const [y, { first, weights }] of footprints(region.height, height).entries()) {
    sums.fill(0);
    for await (const [index, weight] of paced(weights.entries())) {
      const start = ((region.top + first + index) * source.width + region.left) * 4;
      addRow(sums, source.pixels.subarray(start), weight);
    }
    writeRow(sums, columns, pixels.subarray(y * width * 4));
  }
  return { width, height, pixels, colourSpace: source.colourSpace };
}
