// The picture that an export starts from.

import { readFileSync } from 'node:fs';
import { invalid } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { digestOf } from '../base/hash.ts';
import { isEncodable, readPixels } from '../images/files.ts';
import type { Artifact } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import type { ImageTarget } from './image-targets.ts';

/** Of a picture that the bridge has made, wherever it has been moved since. */
function keptOriginalOf(store: Store, path: string): string | undefined {
  const bytes = readFileSync(path);
  const digest = digestOf(bytes);
  const isThatOne = (artifact: Artifact): boolean =>
    artifact.digest
      ? artifact.digest === digest
      : artifact.path === path && artifact.bytes === bytes.length;
  const artifacts = store.ids().flatMap((taskId) => store.tryRead(taskId)?.result.artifacts ?? []);
  const originals = artifacts
    .filter(isThatOne)
    .flatMap(({ originalSavedAt }) => originalSavedAt ?? []);
  return originals.find((original) => targetStats(original)?.isFile());
}

export async function exportSource(
  store: Store,
  image: string,
  targets: ImageTarget[],
): Promise<string> {
  const foreign = targets.find(({ path }) => !isEncodable(path));
  if (foreign)
    throw invalid(
      `The bridge cannot write the format of ${foreign.path}.`,
      'Give a name that ends in .png, .jpg or .ico.',
    );
  const source = keptOriginalOf(store, image) ?? image;
  const { obstacle } = await readPixels(readFileSync(source));
  if (obstacle) throw invalid(`${image} cannot be exported: ${obstacle}.`, 'Give a still PNG.');
  return source;
}
