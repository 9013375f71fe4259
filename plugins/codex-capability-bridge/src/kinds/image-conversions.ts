// A variant may not write in the project, so it converts its picture in its temp folder.

import { mkdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { linkStats, PRIVATE_FOLDER, writeAtomic } from '../base/files.ts';
import { needsConversion } from '../images/files.ts';
import type { ImageTarget } from './image-targets.ts';
import type { Workplace } from './kind.ts';

/** Two outputs in different folders may have one name, so it goes by its place among them. */
function conversionName({ path }: ImageTarget, index: number): string {
  return `converted-${index + 1}${extname(path)}`;
}

/** The files that a variant is to convert to, by their names in its temp folder. */
export function conversionsOf(targets: ImageTarget[]): ImageTarget[] {
  return targets
    .map((target, index) => ({ ...target, path: conversionName(target, index) }))
    .filter(({ path }) => needsConversion(path));
}

/** A link could lead to a file that the agent may not read. */
function readPlainFile(path: string): Buffer | undefined {
  return unlessThrows(() => (linkStats(path)?.isFile() ? readFileSync(path) : undefined));
}

/** The temp folder ends with the variant, and the task above it needs them later. */
export function saveConversions(conversions: ImageTarget[], workplace: Workplace): void {
  const { access, store, taskId } = workplace;
  const folder = store.savedFolder(taskId);
  for (const { path: name } of conversions) {
    const bytes = access.scratch && readPlainFile(join(access.scratch.temp, name));
    if (!bytes) continue;
    mkdirSync(folder, PRIVATE_FOLDER);
    writeAtomic(join(folder, name), bytes);
  }
}

/** What the variant with that saved folder has converted for one of the request's files. */
export function savedConversion(
  folder: string,
  target: ImageTarget,
  index: number,
): Buffer | undefined {
  return readPlainFile(join(folder, conversionName(target, index)));
}
