// Measures an image, and brings it to the size that was asked for.

import { type Warning, warningIf } from '../base/errors.ts';
import { headerFactsOf, imageTypeOf, PNG_TYPE, readPixels } from '../images/files.ts';
import type { ImageFacts } from '../images/headers.ts';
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
}

function factsOf(raster: Raster): ImageFacts {
  return { width: raster.width, height: raster.height, transparent: hasTransparency(raster) };
}

function leftAsItIs(bytes: Buffer, obstacle?: string, size?: Size): Fitted {
  const facts = headerFactsOf(bytes);
  if (size && !isSameSize(facts, size)) {
    const message = `An image was left as it is, and not made ${formatSize(size)}: ${obstacle}.`;
    return { bytes, facts, warnings: [{ code: 'not_resized', message }] };
  }
  const isPng = imageTypeOf(bytes)?.mimeType === PNG_TYPE;
  const message = `The pixels of a PNG were not read, and it was left as it is: ${obstacle}.`;
  return { bytes, facts, warnings: warningIf(isPng, 'image_unread', message) };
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

export async function fit(bytes: Buffer, size?: Size): Promise<Fitted> {
  const { raster, obstacle } = await readPixels(bytes);
  if (!raster) return leftAsItIs(bytes, obstacle, size);
  if (!size || isSameSize(raster, size)) return { bytes, facts: factsOf(raster), warnings: [] };
  const region = centreCrop(raster, size);
  const resized = await scale(raster, size, region);
  return {
    bytes: await encodePng(resized),
    original: bytes,
    facts: factsOf(resized),
    warnings: resizeWarnings(raster, region, size),
  };
}
