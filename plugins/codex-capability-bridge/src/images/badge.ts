// A number in the corner of a preview. Claude Code drops any text between a result's images.

import type { Raster } from './png/format.ts';

/** The digits 1 to 4, in five rows of three cells. */
const DIGITS = [
  '010 110 010 010 111',
  '111 001 111 100 111',
  '111 001 111 001 111',
  '101 101 111 001 001',
];
const CELLS_ACROSS_PICTURE = 64;

/** White on black, with one cell around it. A picture that is too small for it stays as it is. */
export function withBadge(raster: Raster, digit: number): Raster {
  const { width, height } = raster;
  const cell = Math.floor(Math.min(width, height) / CELLS_ACROSS_PICTURE);
  const rows = DIGITS[digit - 1]?.split(' ') ?? [];
  const pixels = Uint8Array.from(raster.pixels);
  for (let y = 0; y < 7 * cell; y++) {
    for (let x = 0; x < 5 * cell; x++) {
      const isLit = rows[Math.floor(y / cell) - 1]?.[Math.floor(x / cell) - 1] === '1';
      const level = isLit ? 255 : 0;
      pixels.set([level, level, level, 255], (y * width + x) * 4);
    }
  }
  return { ...raster, pixels };
}
