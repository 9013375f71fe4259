// Reads the name that a request or a policy gives to a path.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { endsWithSeparator, type WritablePath } from '../access/access.ts';
import { ambiguityOnWindows } from '../access/closed-names.ts';
import { errorCode, invalid, messageOf } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { realPath } from '../base/paths.ts';

/** What only a pattern looks like. Other odd names may be new files: web frameworks have `[id]`. */
const GLOB = /\*\*|\*\.\w|\.\*|[^\\/][\\/]\*[\\/]?$|^\*[\\/]|[\\/]\*[\\/].|^\*$|\.\{[^}]*,/;

const UNUSABLE: Record<string, string> = {
  ENOTDIR: 'a part of it is a file, not a folder',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'it is too long',
};

/** A name that does not exist yet is a file, unless it ends with a separator. */
export function writablePathOf(folder: string, name: string): WritablePath {
  try {
    const path = realPath(resolve(folder, name));
    const stats = targetStats(path);
    return { path, isFile: stats ? !stats.isDirectory() : !endsWithSeparator(name) };
  } catch (error) {
    const reason = UNUSABLE[errorCode(error) ?? ''] ?? messageOf(error);
    throw invalid(`The writable path "${name}" cannot be used: ${reason}.`, 'Correct it.');
  }
}

/** Such a name could stand for a path that the policy or the user's settings have closed. */
export function refuseAmbiguous(name: string, way: string): void {
  const ambiguity = way.split('/').map(ambiguityOnWindows).find(Boolean);
  if (!ambiguity) return;
  throw invalid(`"${name}" is no plain path on Windows: ${ambiguity}.`, 'Use another name.');
}

/** `path` is what `name` means, and `list` is the argument that holds it. */
export function refuseGlob(name: string, path: string, list: string): void {
  if (!GLOB.test(name) || existsSync(path)) return;
  throw invalid(
    `"${name}" in ${list} looks like a glob, and a path is never one.`,
    'Name the folder that holds those files.',
  );
}
