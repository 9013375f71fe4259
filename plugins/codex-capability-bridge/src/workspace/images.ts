import { extname } from 'node:path';

interface ImageType {
  mimeType: string;
  extensions: string[];
}

const IMAGE_TYPES: (ImageType & { signature: RegExp })[] = [
  { mimeType: 'image/png', extensions: ['.png'], signature: /^89504e470d0a1a0a/ },
  { mimeType: 'image/jpeg', extensions: ['.jpg', '.jpeg'], signature: /^ffd8ff/ },
  { mimeType: 'image/webp', extensions: ['.webp'], signature: /^52494646.{8}57454250/ },
  { mimeType: 'image/gif', extensions: ['.gif'], signature: /^474946383[79]61/ },
];

export const IMAGE_FORMATS = 'PNG, JPEG, WebP or GIF';

export function imageTypeOf(bytes: Buffer): ImageType | undefined {
  const start = bytes.toString('hex', 0, 12);
  return IMAGE_TYPES.find(({ signature }) => signature.test(start));
}

export function imageTypeByName(path: string): ImageType | undefined {
  return IMAGE_TYPES.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));
}
