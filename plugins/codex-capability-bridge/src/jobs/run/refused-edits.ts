// A sandbox opens a granted file, but not its folder. So a program that replaces the file is refused, as "sed -i" is.

import { basename } from 'node:path';
import type { Access } from '../../access/access.ts';
import { relativePath } from '../../base/paths.ts';

const REFUSAL =
  /Read-only file system|Operation not permitted|Permission denied|resource busy|\bE(ROFS|PERM|BUSY)\b/i;

/** The granted files that a refused command names, or that its output does, from the working folder. */
export function refusedFiles(
  { cwd, writable }: Access,
  { command, output }: { command: string; output: string },
): string[] {
  if (!REFUSAL.test(output)) return [];
  const files = writable.filter(
    ({ path, isFile }) => isFile && `${command}\n${output}`.includes(basename(path)),
  );
  return files.map(({ path }) => relativePath(cwd, path));
}
