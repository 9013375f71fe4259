// A throwaway copy of the project, for a change that the user's folder does not hold as it was made.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../../../base/files.ts';
import { paced } from '../../../base/pace.ts';
import { isInside, relativePath, relocated } from '../../../base/paths.ts';
import { removeFile, removeTreeSync } from '../../../base/removal.ts';
import { Blobs } from '../../../workspace/blobs.ts';
import { writeOut } from '../../../workspace/copies.ts';
import { Repository } from '../../../workspace/git.ts';
import { mirrorFolder, mirrorTree } from '../../../workspace/mirror.ts';
import { foldersAbove, Tree } from '../../../workspace/tree.ts';
import type { LeftFiles } from '../../request.ts';
import type { Workplace } from '../kind.ts';

async function copyTree(
  { source, copyOf }: LeftFiles,
  to: string,
  { store, access }: Workplace,
): Promise<void> {
  const options = {
    // A worktree lies in the bridge's home itself.
    excluded: isInside(store.home, copyOf) ? to : store.home,
    denied: access.denied?.map(({ path, rule }) => ({
      path: relocated(path, source, copyOf),
      rule,
    })),
  };
  const repository = await Repository.open(copyOf);
  if (repository?.root === copyOf) await mirrorTree(repository, to, options);
  else await mirrorFolder(copyOf, to, options);
}

/** A link that has taken a folder's place would lead a write out of the copy. */
function clearWayTo(root: string, path: string): void {
  for (const folder of foldersAbove(path).reverse()) {
    if (linkStats(join(root, folder))?.isDirectory() === false) removeFile(join(root, folder));
  }
  removeTreeSync(join(root, path));
}

export async function makeCopy(left: LeftFiles, workplace: Workplace): Promise<void> {
  const { source, blobsFolder, files } = left;
  const root = workplace.store.scratchFile(workplace.taskId, 'reviewCopy');
  const blobs = new Blobs(blobsFolder);
  await copyTree(left, root, workplace);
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
