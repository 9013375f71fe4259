// The folder for images that have no `outputPath`. All tasks share it, and the file that hides it from git.

import { join, posix } from 'node:path';
import { namesIn } from '../base/files.ts';
import type { Change, Patch } from '../patch/patch.ts';

export const OUTPUT_FOLDER = '.codex-bridge-output';
export const IGNORE_FILE = '.gitignore';

/** The steps of an undo, without one that would show git the images that stay. */
export function sparingIgnoreFile(root: string, steps: Patch): Change[] {
  const removed = new Set(steps.filter(({ after }) => !after).map(({ path }) => path));
  const isNeeded = (path: string): boolean => {
    if (!removed.has(path) || !`/${path}`.endsWith(`/${OUTPUT_FOLDER}/${IGNORE_FILE}`))
      return false;
    const folder = posix.dirname(path);
    return namesIn(join(root, folder)).some((name) => !removed.has(`${folder}/${name}`));
  };
  return steps.filter(({ path }) => !isNeeded(path));
}
