import { extname } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { gifFacts, type ImageFacts, jpegFacts, pngFacts, webpFacts } from './headers.ts';
import { decodePng } from './png/decode.ts';
import { type Raster, UnreadablePng } from './png/format.ts';

interface ImageType {
  mimeType: string;
  extensions: string[];
  signature: RegExp;
  factsOf(bytes: Buffer): ImageFacts;
}

export const PNG_TYPE = 'image/png';

const IMAGE_TYPES: ImageType[] = [
  { mimeType: PNG_TYPE, extensions: ['.png'], signature: /^89504e470d0a1a0a/, factsOf: pngFacts },
  {
    mimeType: 'image/jpeg',
    extensions: ['.jpg', '.jpeg'],
    signature: /^ffd8ff/,
    factsOf: jpegFacts,
  },
  {
    mimeType: 'image/webp',
    extensions: ['.webp'],
    signature: /^52494646.{8}57454250/,
    factsOf: webpFacts,
  },
  { mimeType: 'image/gif', extensions: ['.gif'], signature: /^474946383[79]61/, factsOf: gifFacts },
];

export const IMAGE_FORMATS = 'PNG, JPEG, WebP or GIF';

export function imageTypeOf(bytes: Buffer): ImageType | undefined {
  const start = bytes.toString('hex', 0, 12);
  return IMAGE_TYPES.find(({ signature }) => signature.test(start));
}

export function imageTypeByName(path: string): ImageType | undefined {
  return IMAGE_TYPES.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));
}

export function headerFactsOf(bytes: Buffer): ImageFacts {
  return unlessThrows(() => imageTypeOf(bytes)?.factsOf(bytes)) ?? {};
}

/** The pixels of an image, or why they cannot be read. */
export async function readPixels(bytes: Buffer): Promise<{ raster?: Raster; obstacle?: string }> {
  try {
    return { raster: await decodePng(bytes) };
  } catch (error) {
    if (error instanceof UnreadablePng) return { obstacle: error.message };
    throw error;
  }
}
