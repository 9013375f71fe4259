// A throwaway copy of the project, for a change that the user's folder does not hold as it was made.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../../../base/files.ts';
import { paced } from '../../../base/pace.ts';
import { isInside, relativePath } from '../../../base/paths.ts';
import { removeFile, removeTreeSync } from '../../../base/removal.ts';
import { Blobs } from '../../../workspace/blobs.ts';
import { writeOut } from '../../../workspace/copies.ts';
import { Repository } from '../../../workspace/git.ts';
import { copyFiles, mirrorTree } from '../../../workspace/mirror.ts';
import { foldersAbove, isUsuallyIgnored, Tree } from '../../../workspace/tree.ts';
import type { LeftFiles } from '../../request.ts';
import type { Workplace } from '../kind.ts';

async function copyTree(from: string, to: string, { store, access }: Workplace): Promise<void> {
  // A worktree lies in the bridge's home itself.
  const excluded = isInside(store.home, from) ? to : store.home;
  const repository = await Repository.open(from);
  if (repository?.root === from) {
    await mirrorTree(repository, to, { excluded, denied: access.denied });
    return;
  }
  const tree = new Tree(from);
  const skips = (path: string): boolean =>
    isUsuallyIgnored(path) || tree.absolute(path) === excluded;
  await copyFiles(tree, to, tree.walk('.', Number.POSITIVE_INFINITY, skips).files);
}

/** A link that has taken a folder's place would lead a write out of the copy. */
function clearWayTo(root: string, path: string): void {
  for (const folder of foldersAbove(path).reverse()) {
    if (linkStats(join(root, folder))?.isDirectory() === false) removeFile(join(root, folder));
  }
  removeTreeSync(join(root, path));
}

export async function makeCopy(
  { source, copyOf, blobsFolder, files }: LeftFiles,
  workplace: Workplace,
): Promise<void> {
  const root = workplace.store.taskFile(workplace.taskId, 'copy');
  const blobs = new Blobs(blobsFolder);
  await copyTree(copyOf, root, workplace);
  const inside = files.filter(({ path }) => isInside(source, path));
  const tree = new Tree(root);
  for await (const { path, state } of paced(inside)) {
    if (!state && tree.info(relativePath(source, path)))
      removeFile(tree.absolute(relativePath(source, path)));
  }
  for await (const { path, state } of paced(inside)) {
    if (!state || !blobs.canRestore(state)) continue;
    const name = relativePath(source, path);
    clearWayTo(root, name);
    writeOut(join(root, name), state, blobs);
  }
  mkdirSync(workplace.access.cwd, { recursive: true });
}
