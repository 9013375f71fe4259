// A copy of the project lies in a frame: a folder that repeats the project's whole path, with links to
// what is beside each step of it. So "../dep" leads where it does in the user's own folder.

import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, parse, relative, sep } from 'node:path';
import { isClosedName } from '../access/closed-names.ts';
import { unlessThrows } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { ancestors, isInside, relativePath } from '../base/paths.ts';
import { ifReadable } from '../base/tree.ts';

/** Tools look for settings in these while they walk upwards, and would obey the same ones twice. */
const FOUND_BY_WALKING_UP = ['.cargo', '.config', '.mise'];
const OWN_FILES = '.codex-bridge-frame';

/** The user's tree, and the top of its copy. */
export interface Mirrored {
  source: string;
  root: string;
}

function wayTo(source: string): string {
  return relative(parse(source).root, source);
}

export function rootInFrame(frame: string, source: string): string {
  return join(frame, wayTo(source));
}

/** Undefined for a copy that has none. */
export function frameOf({ source, root }: Mirrored): string | undefined {
  const tail = sep + wayTo(source);
  return root !== source && root.endsWith(tail) ? root.slice(0, -tail.length) : undefined;
}

/** What a sandbox must leave readable, and closed, around a copy. */
export function surroundingsOfCopy(mirrored: Mirrored): string[] {
  const frame = frameOf(mirrored);
  return frame ? [frame] : [];
}

/** A place for what the bridge lends to the commands in a copy. They cannot write it. */
export function besideCopy(mirrored: Mirrored, name: string): string | undefined {
  const frame = frameOf(mirrored);
  return frame && join(frame, OWN_FILES, name);
}

/** Makes the folders above the copy. `home` is the bridge's, to which no link leads. */
export async function buildFrame(mirrored: Mirrored, home: string): Promise<void> {
  const { source, root } = mirrored;
  const frame = frameOf(mirrored);
  mkdirSync(dirname(root), PRIVATE_FOLDER);
  if (!frame) return;
  for (const folder of ancestors(dirname(source))) {
    const isAboveBoth = isInside(folder, frame);
    const step = relativePath(folder, source).split('/')[0];
    const inFrame = rootInFrame(frame, folder);
    const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    for await (const entry of paced(entries)) {
      const { name } = entry;
      const original = join(folder, name);
      if (name === step || original === home || isClosedName(name)) continue;
      if (isAboveBoth && FOUND_BY_WALKING_UP.includes(name)) continue;
      // The type matters on Windows alone, where a junction needs no privilege.
      const type = entry.isFile() ? 'file' : 'junction';
      unlessThrows(() => symlinkSync(original, join(inFrame, name), type));
    }
  }
}
