// Makes a worktree what a fresh clone of the branch would be, with its packages installed.

import { join } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { isDependencyFolder } from '../../base/package-folders.ts';
import { removeFile, removeTree } from '../../base/removal.ts';
import { listSome } from '../../base/text.ts';
import { Tree } from '../../base/tree.ts';
import { openWorktree } from '../../checkout/branch.ts';
import { layOver } from '../../checkout/open.ts';
import { stepsTo } from '../../checkout/to-commit.ts';
import { ignoredIn, readStatus } from '../../git/status.ts';
import type { Blobs } from '../../patch/blobs.ts';
import { type Patch, pathsOf, without } from '../../patch/patch.ts';
import type { Layer } from '../../work/base.ts';
import type { Isolation } from '../../work/spares.ts';

/** An install makes these beside its folder of packages. */
const OF_INSTALL = /(^|\/)(\.pnp\.[^/]*|\.yarn(\/.*)?|[^/]*\.egg-info)$/;

/** No merge would refuse it, as the old name is simply missing. */
function refuseMovedUntracked(changes: Patch, tree: Tree): void {
  const made = new Set(pathsOf(changes.filter(({ before }) => !before)));
  const hashes = new Set(
    changes
      .filter(({ path }) => made.has(path) && !tree.info(path))
      .map(({ after }) => after?.hash),
  );
  const moved = changes.filter(
    ({ path, before, after }) =>
      before && !after && !made.has(path) && !tree.info(path) && hashes.has(before.hash),
  );
  if (moved.length === 0) return;
  throw new BridgeError(
    'conflict',
    `The work moves the user's uncommitted ${listSome(pathsOf(moved))}.`,
    'Apply the work, and commit it by hand.',
  );
}

/** Takes the user's uncommitted and ignored files out. Gives the layers without their edits to the ignored ones. */
export async function resetToHead(
  { source, root }: Isolation,
  layers: Layer[],
  blobs: Blobs,
  scratch: string[] = [],
): Promise<{ head: string; layers: Layer[] }> {
  const repository = await openWorktree(root);
  const head = (await repository.commit('HEAD')) as string;
  await layOver(root, { patch: await stepsTo(head, repository, blobs), blobs });
  for (const { path: name, state } of await readStatus(repository, '.')) {
    const path = join(root, name);
    const stays = isDependencyFolder(path) || scratch.includes(path) || OF_INSTALL.test(name);
    if (state === 'ignored' && !stays) await removeTree(path);
  }
  const all = layers.flatMap(({ changes }) => changes);
  const ignored = await ignoredIn(source, pathsOf(all.filter(({ before }) => before)));
  refuseMovedUntracked(without(all, ignored), new Tree(root));
  return {
    head,
    layers: layers.map((layer) => ({ ...layer, changes: without(layer.changes, ignored) })),
  };
}

/** By the rules that the work itself has left. Those files are removed too. */
export async function withoutIgnored(root: string, laid: Patch): Promise<Patch> {
  const ignored = await ignoredIn(root, pathsOf(laid));
  for (const path of ignored) removeFile(join(root, path));
  return without(laid, ignored);
}
