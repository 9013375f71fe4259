// Tells whether an image is whole. An agent passes over a broken one, and its model never sees it.

import { unlessThrows } from '../base/errors.ts';
import { headerFactsOf, ICO_TYPE, imageTypeOf, PNG_TYPE } from './files.ts';
import { isWholeIco } from './ico.ts';
import { decodePng } from './png/decode.ts';
import { UnreadablePng, UnsupportedPng } from './png/format.ts';

const JPEG_SCAN = 0xda;
const GIF = { extension: 0x21, picture: 0x2c, end: 0x3b };

/** The segments before the scan may hold a thumbnail, which has an end of its own. */
function isWholeJpeg(bytes: Buffer): boolean {
  let at = 2;
  while (bytes[at] === 0xff && bytes[at + 1] !== JPEG_SCAN)
    at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  return bytes[at] === 0xff && bytes.includes('ffd9', at, 'hex');
}

function isWholeGif(bytes: Buffer): boolean {
  const paletteBytes = (flags: number): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteBytes(bytes.readUInt8(10));
  while (bytes[at] === GIF.extension || bytes[at] === GIF.picture) {
    at += bytes[at] === GIF.extension ? 2 : 11 + paletteBytes(bytes.readUInt8(at + 9));
    while (bytes.readUInt8(at) > 0) at += 1 + bytes.readUInt8(at);
    at++;
  }
  return bytes[at] === GIF.end;
}

const IS_WHOLE: Record<string, (bytes: Buffer) => boolean> = {
  'image/jpeg': isWholeJpeg,
  'image/gif': isWholeGif,
  [ICO_TYPE]: isWholeIco,
  'image/webp': (bytes) => bytes.length >= 8 + bytes.readUInt32LE(4),
};

/** A reason, as in "it is cut short". Only a PNG's pixels are decoded, and a format that the bridge does not read passes. */
export async function damageOf(bytes: Buffer): Promise<string | undefined> {
  if (bytes.length === 0) return 'it is empty';
  const mimeType = imageTypeOf(bytes)?.mimeType;
  if (!mimeType) return undefined;
  if (mimeType !== PNG_TYPE) {
    const isWhole = headerFactsOf(bytes).width && unlessThrows(() => IS_WHOLE[mimeType]?.(bytes));
    return isWhole ? undefined : 'it is cut short or damaged';
  }
  try {
    await decodePng(bytes);
  } catch (error) {
    if (!(error instanceof UnreadablePng)) throw error;
    if (!(error instanceof UnsupportedPng)) return error.message;
  }
  return undefined;
}
