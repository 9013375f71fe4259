// The picture that an export starts from.

import { readFileSync } from 'node:fs';
import { invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { digestOf } from '../base/hash.ts';
import { isInside } from '../base/paths.ts';
import { isEncodable, readPixels } from '../images/files.ts';
import { type Artifact, byPicture } from '../tasks/result.ts';
import type { ImageTarget } from './image-targets.ts';
import type { Planning } from './kind.ts';

export interface ImageSource {
  path: string;
  /** What the image tool was asked, if it made the picture. */
  prompt?: string;
}

/**
 * Of a picture that the image tool has made in this project, wherever it has been moved since.
 * Any other original is a copy of someone's file, and may show what was cropped away on purpose.
 */
function keptOriginalOf({ caller, authority }: Planning, path: string): ImageSource | undefined {
  const { store } = caller;
  const bytes = readFileSync(path);
  const digest = digestOf(bytes);
  const isThatOne = (artifact: Artifact): boolean =>
    artifact.digest
      ? artifact.digest === digest
      : artifact.path === path && artifact.bytes === bytes.length;
  const files = store
    .ids()
    .flatMap((taskId) => store.tryRead(taskId) ?? [])
    .filter(({ cwd }) => isInside(authority.projectRoot, cwd))
    .flatMap(({ result }) => byPicture(result.artifacts ?? []))
    .filter((ofPicture) => ofPicture.some(isThatOne))
    .flat();
  for (const { originalSavedAt, prompt } of files) {
    if (prompt && originalSavedAt && targetStats(originalSavedAt)?.isFile())
      return { path: originalSavedAt, prompt };
  }
  return undefined;
}

export async function exportSource(
  planning: Planning,
  targets: ImageTarget[],
): Promise<ImageSource> {
  const foreign = targets.find(({ path }) => !isEncodable(path));
  if (foreign)
    throw invalid(
      `The bridge cannot write the format of ${foreign.path}.`,
      'Give a name that ends in .png, .jpg or .ico.',
    );
  const image = planning.images[0] as string;
  const source = keptOriginalOf(planning, image) ?? { path: image };
  const { obstacle } = await readPixels(readFileSync(source.path));
  if (obstacle) throw invalid(`${image} cannot be exported: ${obstacle}.`, 'Give a still PNG.');
  return source;
}
