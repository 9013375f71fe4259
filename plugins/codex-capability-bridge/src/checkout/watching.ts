import { watch } from 'node:fs';
import { join } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { relativePath } from '../base/paths.ts';
import type { Baseline } from './baseline-shape.ts';

// News from the operating system of which files were written. It may miss some, so it only says where to look first.

/** Linux needs a watch for each folder, and all of the user's programs share a limit on those. */
const MAX_WATCHES = 2000;

/** Gives the function that ends it. */
export function watchGrant(
  { root, granted = [], folders = [] }: Baseline,
  onWritten: (path: string) => void,
): () => void {
  const recursive = process.platform !== 'linux';
  const watched = recursive ? granted : folders.slice(0, MAX_WATCHES).map(([path]) => path);
  const watchers = watched.flatMap((folder) => {
    const tell = (_event: string, name: string | null): void => {
      if (name) onWritten(relativePath(root, join(root, folder, name)));
    };
    return (
      unlessThrows(() =>
        watch(join(root, folder), { recursive, persistent: false }, tell).on('error', () => {}),
      ) ?? []
    );
  });
  return () => {
    for (const watcher of watchers) watcher.close();
  };
}
