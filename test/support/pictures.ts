// Pictures for tests, written and read by pngjs, which shares no code with the bridge.
import { PNG } from 'pngjs';

/** `colourAt(x, y)` gives [red, green, blue, alpha]. Alpha may be left out. */
export function paint(width, height, colourAt, options = {}) {
  const png = new PNG({ width, height });
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [red, green, blue, alpha = 255] = colourAt(x, y);
      png.data.set([red, green, blue, alpha], (y * width + x) * 4);
    }
  }
  return PNG.sync.write(png, { filterType: 4, ...options });
}

/** Soft shapes under grain. Like a photo, it packs to about two bytes a pixel. */
export function photo(width, height) {
  let state = 1;
  const grain = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 27) - 16;
  };
  const colourAt = (x, y) => [
    128 + 90 * Math.sin(x / 83 + y / 190) + grain(),
    128 + 90 * Math.sin(y / 57) * Math.cos(x / 131) + grain(),
    128 + 90 * Math.cos((x + y) / 41) + grain(),
  ];
  return paint(width, height, colourAt, { colorType: 2 });
}

/** A red disc. What is transparent is green underneath, which wrong scaling would bring out. */
export function logo(width, height) {
  const radius = Math.min(width, height) * 0.4;
  const isInside = (x, y) => Math.hypot(x + 0.5 - width / 2, y + 0.5 - height / 2) < radius;
  return paint(width, height, (x, y) => (isInside(x, y) ? [220, 30, 30] : [0, 255, 0, 0]));
}

export function readPicture(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  const at = (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
  return { width, height, size: `${width}x${height}`, data, at };
}

export const ODD_SIZES = [
  [1, 1],
  [1, 9],
  [7, 3],
  [16, 16],
  [17, 33],
  [255, 31],
  [256, 256],
].map(([width, height]) => ({ width, height }));

/** The peak signal-to-noise ratio of two RGBA buffers' colours, in decibels. */
export function psnr(one, other) {
  let squares = 0;
  for (let at = 0; at < one.length; at++) if (at % 4 < 3) squares += (one[at] - other[at]) ** 2;
  return 10 * Math.log10((255 ** 2 * one.length * 0.75) / squares);
}
