import { extname, parse } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { gifFacts, type ImageFacts, jpegFacts, pngFacts, webpFacts } from './headers.ts';
import { icoFacts } from './ico.ts';
import { decodePng } from './png/decode.ts';
import { type Raster, UnreadablePng } from './png/format.ts';

interface ImageType {
  mimeType: string;
  extensions: string[];
  signature: RegExp;
  factsOf(bytes: Buffer): ImageFacts;
}

export const PNG_TYPE = 'image/png';
export const JPEG_TYPE = 'image/jpeg';
export const ICO_TYPE = 'image/x-icon';

const IMAGE_TYPES: ImageType[] = [
  { mimeType: PNG_TYPE, extensions: ['.png'], signature: /^89504e470d0a1a0a/, factsOf: pngFacts },
  {
    mimeType: JPEG_TYPE,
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
  { mimeType: ICO_TYPE, extensions: ['.ico'], signature: /^00000100/, factsOf: icoFacts },
];

/** An agent can convert a picture to these. The bridge knows no more of them than how they start. */
const CONVERTED_TYPES = [
  { mimeType: 'image/svg+xml', extensions: ['.svg'], start: /^[^<]{0,9}<(?:[?!].*<)?svg\b/s },
  { mimeType: 'image/avif', extensions: ['.avif'], start: /^.{4}ftypavi/s },
  { mimeType: 'image/heic', extensions: ['.heic'], start: /^.{4}ftyp(hei|mif)/s },
  { mimeType: 'image/bmp', extensions: ['.bmp'], start: /^BM/ },
  { mimeType: 'image/tiff', extensions: ['.tif', '.tiff'], start: /^(II\*|MM.\*)/ },
  { mimeType: 'image/icns', extensions: ['.icns'], start: /^icns/ },
  { mimeType: 'application/pdf', extensions: ['.pdf'], start: /^%PDF-/ },
];

type Format = Pick<ImageType, 'mimeType' | 'extensions'>;

export const IMAGE_FORMATS = 'PNG, JPEG, WebP or GIF';

export function imageTypeOf(bytes: Buffer): ImageType | undefined {
  const start = bytes.toString('hex', 0, 12);
  return IMAGE_TYPES.find(({ signature }) => signature.test(start));
}

export function imageTypeByName(path: string): ImageType | undefined {
  return IMAGE_TYPES.find((type) => type === formatByName(path));
}

/** Of any picture that a task may deliver. */
export function formatOf(bytes: Buffer): Format | undefined {
  const text = bytes.toString('latin1', 0, 4096);
  return imageTypeOf(bytes) ?? CONVERTED_TYPES.find(({ start }) => start.test(text));
}

export function formatByName(path: string): Format | undefined {
  const extension = extname(path).toLowerCase();
  return [...IMAGE_TYPES, ...CONVERTED_TYPES].find(({ extensions }) =>
    extensions.includes(extension),
  );
}

/** Whether the bridge itself can write the format that `path` names. */
export function isEncodable(path: string): boolean {
  return [PNG_TYPE, JPEG_TYPE, ICO_TYPE].includes(formatByName(path)?.mimeType ?? '');
}

/** Whether only an agent can write the format that `path` names. */
export function needsConversion(path: string): boolean {
  return !!extname(path) && !isEncodable(path);
}

/** An extension that the bridge does not know is taken at its word, unless the bytes have a format that it knows. */
export function suitsName(bytes: Buffer, path: string): boolean {
  return !!extname(path) && formatOf(bytes) === formatByName(path);
}

/** `name`, with the extension that `bytes` call for. */
export function trueName(bytes: Buffer, name: string): string {
  return suitsName(bytes, name) ? name : `${parse(name).name}${formatOf(bytes)?.extensions[0]}`;
}

export function isPng(bytes: Buffer): boolean {
  return imageTypeOf(bytes)?.mimeType === PNG_TYPE;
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
