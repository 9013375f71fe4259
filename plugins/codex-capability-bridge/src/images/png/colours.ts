// From a row's bytes, in any colour type and depth, to RGBA.

import { COLOUR, UnreadablePng } from './format.ts';
import type { Header } from './header.ts';

/** Writes the pixels of `samples` into `pixels`, from the byte `start` on, `stride` bytes apart. */
type Painter = (samples: Uint16Array, pixels: Uint8Array, start: number, stride: number) => void;

export function unpackSamples(row: Uint8Array, depth: number, samples: Uint16Array): void {
  if (depth === 8) samples.set(row);
  else if (depth === 16) {
    for (let index = 0; index < samples.length; index++)
      samples[index] = ((row[2 * index] ?? 0) << 8) | (row[2 * index + 1] ?? 0);
  } else {
    const mask = (1 << depth) - 1;
    for (let index = 0; index < samples.length; index++) {
      const bit = index * depth;
      samples[index] = ((row[bit >> 3] ?? 0) >> (8 - depth - (bit & 7))) & mask;
    }
  }
}

function palettePainter(palette: Buffer, alphas?: Buffer): Painter {
  return (samples, pixels, start, stride) => {
    let at = start;
    for (const entry of samples) {
      if (3 * entry + 3 > palette.length)
        throw new UnreadablePng('a colour is missing from its palette');
      pixels[at] = palette[3 * entry] ?? 0;
      pixels[at + 1] = palette[3 * entry + 1] ?? 0;
      pixels[at + 2] = palette[3 * entry + 2] ?? 0;
      pixels[at + 3] = alphas?.[entry] ?? 255;
      at += stride;
    }
  };
}

/** With no alpha channel, `key` may name the one colour that is transparent. */
function directPainter({ depth, channels }: Header, key?: Buffer): Painter {
  const top = 2 ** depth - 1;
  const levels = Uint8Array.from({ length: top + 1 }, (_, value) =>
    Math.round((value * 255) / top),
  );
  const hasAlpha = channels % 2 === 0;
  const toNextColour = channels >= 3 ? 1 : 0;
  const [keyRed = -1, keyGreen = -1, keyBlue = -1] =
    key?.length === 2 * channels && !hasAlpha
      ? [0, 1, 2].map((colour) => key.readUInt16BE(2 * colour * toNextColour))
      : [];
  return (samples, pixels, start, stride) => {
    let at = start;
    for (let index = 0; index < samples.length; index += channels) {
      const red = samples[index] ?? 0;
      const green = samples[index + toNextColour] ?? 0;
      const blue = samples[index + 2 * toNextColour] ?? 0;
      const alpha = hasAlpha ? (samples[index + channels - 1] ?? 0) : top;
      const isKey = red === keyRed && green === keyGreen && blue === keyBlue;
      pixels[at] = levels[red] ?? 0;
      pixels[at + 1] = levels[green] ?? 0;
      pixels[at + 2] = levels[blue] ?? 0;
      pixels[at + 3] = isKey ? 0 : (levels[alpha] ?? 0);
      at += stride;
    }
  };
}

export function painterFor(header: Header, palette?: Buffer, transparency?: Buffer): Painter {
  if (header.colourType !== COLOUR.palette) return directPainter(header, transparency);
  if (!palette) throw new UnreadablePng('it has no palette');
  return palettePainter(palette, transparency);
}
