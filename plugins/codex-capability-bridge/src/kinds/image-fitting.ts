// Measures an image, and brings it to the size and the format that was asked for.

import { type Warning, warningIf } from '../base/errors.ts';
import {
  formatByName,
  headerFactsOf,
  ICO_TYPE,
  imageTypeOf,
  isEncodable,
  isPng,
  JPEG_TYPE,
  PNG_TYPE,
  readPixels,
} from '../images/files.ts';
import type { ImageFacts } from '../images/headers.ts';
import { encodeIco, ICON_SIZES } from '../images/ico.ts';
import { encodeJpeg } from '../images/jpeg/encode.ts';
import { encodePng } from '../images/png/encode.ts';
import {
  formatSize,
  hasTransparency,
  isSameSize,
  type Raster,
  type Size,
} from '../images/png/format.ts';
import { centreCrop, scale } from '../images/png/scale.ts';

export interface Fitted {
  bytes: Buffer;
  /** What came in, where `bytes` differs from it. */
  original?: Buffer;
  facts: ImageFacts;
  warnings: Warning[];
  isCropped?: boolean;
}

function factsOf(raster: Raster): ImageFacts {
  return { width: raster.width, height: raster.height, transparent: hasTransparency(raster) };
}

function leftAsItIs(bytes: Buffer, obstacle?: string, size?: Size): Fitted {
  const facts = headerFactsOf(bytes);
  if (size && imageTypeOf(bytes) && !isSameSize(facts, size)) {
    const message = `An image was left as it is, and not made ${formatSize(size)}: ${obstacle}.`;
    return { bytes, facts, warnings: [{ code: 'not_resized', message }] };
  }
  const message = `The pixels of a PNG were not read, and it was left as it is: ${obstacle}.`;
  return { bytes, facts, warnings: warningIf(isPng(bytes), 'image_unread', message) };
}

function resizeWarnings(source: Size, kept: Size, size: Size): Warning[] {
  const steps = [
    !isSameSize(kept, source) && `cropped to the ${formatSize(kept)} at its centre`,
    !isSameSize(kept, size) && `scaled to ${formatSize(size)}`,
  ];
  const done = steps.filter(Boolean).join(' and ');
  return [
    {
      code: 'image_resized',
      message: `An image of ${formatSize(source)} was ${done}. The original is kept.`,
    },
    ...warningIf(
      size.width > kept.width || size.height > kept.height,
      'image_enlarged',
      `An image was enlarged from ${formatSize(kept)} to ${formatSize(size)}, so it may look soft.`,
    ),
  ];
}

/** One picture may become many files. */
const decoded = new WeakMap<Buffer, ReturnType<typeof readPixels>>();

function atSize(raster: Raster, size: Size): Promise<Raster> | Raster {
  return isSameSize(raster, size) ? raster : scale(raster, size, centreCrop(raster, size));
}

async function encode(
  raster: Raster,
  size: Size | undefined,
  mimeType: string,
): Promise<Pick<Fitted, 'bytes' | 'facts'>> {
  const sizes = size ? [size] : ICON_SIZES;
  if (mimeType === ICO_TYPE) {
    const icons = await Promise.all(sizes.map((each) => atSize(raster, each)));
    return { bytes: await encodeIco(icons), facts: factsOf(icons.at(-1) as Raster) };
  }
  const resized = await atSize(raster, size ?? raster);
  const facts = factsOf(resized);
  if (mimeType !== JPEG_TYPE) return { bytes: await encodePng(resized), facts };
  return { bytes: await encodeJpeg(resized), facts: { ...facts, transparent: false } };
}

/** In the format that `name` has, where the bridge can write that. Otherwise in the one that it came in. */
export async function fit(bytes: Buffer, size?: Size, name = ''): Promise<Fitted> {
  const reading = decoded.get(bytes) ?? readPixels(bytes);
  decoded.set(bytes, reading);
  const { raster, obstacle } = await reading;
  if (!raster) return leftAsItIs(bytes, obstacle, size);
  const mimeType = (isEncodable(name) && formatByName(name)?.mimeType) || PNG_TYPE;
  const isResized = size && !isSameSize(raster, size);
  if (!isResized && mimeType === PNG_TYPE) return { bytes, facts: factsOf(raster), warnings: [] };
  const kept = centreCrop(raster, size ?? raster);
  return {
    ...(await encode(raster, size, mimeType)),
    original: bytes,
    warnings: isResized ? resizeWarnings(raster, kept, size) : [],
    isCropped: !isSameSize(kept, raster),
  };
}
