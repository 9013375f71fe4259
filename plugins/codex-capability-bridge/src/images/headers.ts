// What each format tells of an image without its pixels. A header that is cut short throws.

import type { Size } from './png/format.ts';

export interface ImageFacts extends Partial<Size> {
  transparent?: boolean;
}

/** Among the markers from 0xc0 to 0xcf, these begin no frame. */
const JPEG_TABLES = [0xc4, 0xc8, 0xcc];
const WEBP_ALPHA_FLAG = 0x10;

export function pngFacts(bytes: Buffer): ImageFacts {
  if (bytes.toString('latin1', 12, 16) !== 'IHDR') return {};
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
}

export function gifFacts(bytes: Buffer): ImageFacts {
  return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
}

export function jpegFacts(bytes: Buffer): ImageFacts {
  let at = 2;
  while (bytes[at] === 0xff) {
    const marker = bytes.readUInt8(at + 1);
    if (marker >> 4 === 0xc && !JPEG_TABLES.includes(marker)) {
      const height = bytes.readUInt16BE(at + 5);
      return { width: bytes.readUInt16BE(at + 7), height, transparent: false };
    }
    const isPadding = marker === 0xff;
    at += isPadding ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return {};
}

/** An alpha channel may be opaque all over, so only the lack of one tells anything. */
export function webpFacts(bytes: Buffer): ImageFacts {
  switch (bytes.toString('latin1', 12, 16)) {
    case 'VP8 ':
      return {
        width: bytes.readUInt16LE(26) & 0x3fff,
        height: bytes.readUInt16LE(28) & 0x3fff,
        transparent: false,
      };
    case 'VP8L': {
      const bits = bytes.readUInt32LE(21);
      return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 };
    }
    case 'VP8X':
      return {
        width: bytes.readUIntLE(24, 3) + 1,
        height: bytes.readUIntLE(27, 3) + 1,
        transparent: bytes.readUInt8(20) & WEBP_ALPHA_FLAG ? undefined : false,
      };
    default:
      return {};
  }
}
