import { LIMITS } from '../base/limits.ts';
import { withBadge } from './badge.ts';
import { headerFactsOf, ICO_TYPE, imageTypeOf, PNG_TYPE, readPixels } from './files.ts';
import { encodePng } from './png/encode.ts';
import type { Raster, Size } from './png/format.ts';
import { scale } from './png/scale.ts';

interface Thumbnail {
  mimeType: string;
  bytes: Buffer;
}

/** A smaller picture has more detail to a pixel, so it packs a little worse. */
const SHRINK_MARGIN = 0.95;

const longSideOf = ({ width, height }: Size): number => Math.max(width, height);

function withLongSide(size: Size, side: number): Size {
  const factor = Math.min(1, side / longSideOf(size));
  return {
    width: Math.max(1, Math.round(size.width * factor)),
    height: Math.max(1, Math.round(size.height * factor)),
  };
}

async function shrinkToFit(raster: Raster, maxBytes: number): Promise<Thumbnail | undefined> {
  const largest = await scale(raster, withLongSide(raster, LIMITS.previewSide));
  let small = largest;
  for (;;) {
    const bytes = await encodePng({ ...small, colourSpace: [] });
    if (bytes.length <= maxBytes) return { mimeType: PNG_TYPE, bytes };
    const side = Math.floor(longSideOf(small) * Math.sqrt(maxBytes / bytes.length) * SHRINK_MARGIN);
    if (side < 1) return undefined;
    small = await scale(largest, withLongSide(raster, side));
  }
}

/** The image within `LIMITS.previewSide` and `maxBytes`. Undefined where it is larger and cannot be scaled. */
export async function thumbnailOf(
  bytes: Buffer,
  maxBytes: number,
  badge?: number,
): Promise<Thumbnail | undefined> {
  const mimeType = imageTypeOf(bytes)?.mimeType;
  const { width, height } = headerFactsOf(bytes);
  if (!mimeType || !width || !height || maxBytes <= 0) return undefined;
  const fits = longSideOf({ width, height }) <= LIMITS.previewSide && bytes.length <= maxBytes;
  if (mimeType !== PNG_TYPE) return fits && mimeType !== ICO_TYPE ? { mimeType, bytes } : undefined;
  const { raster } = await readPixels(bytes);
  if (!raster) return undefined;
  if (badge) return shrinkToFit(withBadge(raster, badge), maxBytes);
  return fits ? { mimeType, bytes } : shrinkToFit(raster, maxBytes);
}
