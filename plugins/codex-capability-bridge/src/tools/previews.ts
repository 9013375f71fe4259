// Lets a model see the images of a result.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { unlessThrows, type Warning, warningIf } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { digestOf } from '../base/hash.ts';
import { LIMITS } from '../base/limits.ts';
import { realPath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { headerFactsOf, PNG_TYPE } from '../images/files.ts';
import { isSameSize } from '../images/png/format.ts';
import { thumbnailOf } from '../images/thumbnail.ts';
import { type Artifact, byPicture, largestOf } from '../tasks/result.ts';

export interface ImageBlock {
  type: 'image';
  mimeType: string;
  data: string;
}

const BYTES_PER_BASE64_CHAR = 3 / 4;

/** Undefined where the path now holds something else, such as a later picture or a link. */
export async function bytesAsMeasured(artifact: Artifact): Promise<Buffer | undefined> {
  const { path, width, digest } = artifact;
  const stats = unlessThrows(() => (realPath(path) === path ? linkStats(path) : undefined));
  if (!stats?.isFile() || stats.size !== artifact.bytes) return undefined;
  const bytes = await readFile(path).catch(() => undefined);
  if (bytes && digest) return digestOf(bytes) === digest ? bytes : undefined;
  // A record need not have a width.
  return bytes && (!width || isSameSize(headerFactsOf(bytes), artifact)) ? bytes : undefined;
}

function notPreviewed(artifacts: Artifact[], why: string): Warning[] {
  const names = artifacts.map(({ path }) => basename(path));
  const message = `No preview of ${listSome(names, LIMITS.previews)}: ${why}.`;
  return warningIf(names.length > 0, 'not_previewed', message);
}

/** The bridge scales only a PNG, so another format may be shown by its original. */
async function previewOf(
  artifact: Artifact,
  bytes: Buffer,
  maxBytes: number,
): ReturnType<typeof thumbnailOf> {
  const { originalSavedAt, variant, mimeType } = artifact;
  const needsPixels = !!variant && mimeType !== PNG_TYPE;
  const own = needsPixels ? undefined : await thumbnailOf(bytes, maxBytes, variant);
  if (own || !originalSavedAt) return own;
  const original = await readFile(originalSavedAt).catch(() => undefined);
  return original && thumbnailOf(original, maxBytes, variant);
}

/** The first pictures in order, in at most `maxChars` of base64, and a warning for the others. */
export async function previewsOf(
  artifacts: Artifact[],
  maxChars: number,
): Promise<{ blocks: ImageBlock[]; warnings: Warning[] }> {
  const pictures = byPicture(artifacts).map(largestOf);
  const chosen = pictures.slice(0, LIMITS.previews);
  const blocks: ImageBlock[] = [];
  const changed: Artifact[] = [];
  const unscalable: Artifact[] = [];
  let leftChars = maxChars;
  for (const [index, artifact] of chosen.entries()) {
    const share = leftChars / (chosen.length - index);
    const bytes = await bytesAsMeasured(artifact);
    const thumbnail = bytes && (await previewOf(artifact, bytes, share * BYTES_PER_BASE64_CHAR));
    if (!thumbnail) {
      (bytes ? unscalable : changed).push(artifact);
      continue;
    }
    const data = thumbnail.bytes.toString('base64');
    blocks.push({ type: 'image', mimeType: thumbnail.mimeType, data });
    leftChars -= data.length;
  }
  const warnings = [
    ...notPreviewed(changed, 'changed or removed since the task'),
    ...notPreviewed(unscalable, 'the bridge scales only a PNG that it can read'),
    ...notPreviewed(pictures.slice(chosen.length), `a result shows ${LIMITS.previews} at most`),
  ];
  return { blocks, warnings };
}
