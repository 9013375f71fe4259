import { formatCount, LIMITS } from '../../base/limits.ts';
import {
  type Chunk,
  COLOUR,
  formatSize,
  type Size,
  UnreadablePng,
  UnsupportedPng,
} from './format.ts';

export interface Header extends Size {
  colourType: number;
  /** Bits in a sample, and samples in a pixel. */
  depth: number;
  channels: number;
  isInterlaced: boolean;
}

const LAYOUTS: Record<number, { channels: number; depths: number[] }> = {
  [COLOUR.grey]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [COLOUR.rgb]: { channels: 3, depths: [8, 16] },
  [COLOUR.palette]: { channels: 1, depths: [1, 2, 4, 8] },
  [COLOUR.greyAlpha]: { channels: 2, depths: [8, 16] },
  [COLOUR.rgba]: { channels: 4, depths: [8, 16] },
};

function checkSize(size: Size): void {
  const { imagePixels, imageSide } = LIMITS;
  const { width, height } = size;
  if (width * height === 0) throw new UnreadablePng('it has no pixels');
  if (width * height <= imagePixels && Math.max(width, height) <= imageSide) return;
  throw new UnsupportedPng(
    `it is ${formatSize(size)}, and the limit is ${formatCount(imagePixels)} pixels, ${formatCount(imageSide)} on a side`,
  );
}

/** Refuses an image that is too large, so that nothing is allocated for it. */
export function readHeader(first: Chunk | undefined): Header {
  if (first?.type !== 'IHDR' || first.data.length !== 13)
    throw new UnreadablePng('it has no header');
  const { data } = first;
  const size = { width: data.readUInt32BE(0), height: data.readUInt32BE(4) };
  checkSize(size);
  const [depth = 0, colourType = 0, compression, filtering, interlacing = 0] = data.subarray(8);
  const layout = LAYOUTS[colourType];
  if (!layout?.depths.includes(depth) || compression || filtering || interlacing > 1)
    throw new UnreadablePng('its header is not valid');
  return { ...size, colourType, depth, channels: layout.channels, isInterlaced: interlacing === 1 };
}
