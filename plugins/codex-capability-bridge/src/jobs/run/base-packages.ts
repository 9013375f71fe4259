// Installed packages are no part of a work, but the work that stands on it needs them.

import { join } from 'node:path';
import { managerOf } from '../../access/package-managers.ts';
import { relativePath } from '../../base/paths.ts';
import { Tree } from '../../base/tree.ts';
import { Dependencies } from '../../checkout/dependencies.ts';
import { pathsOf } from '../../patch/patch.ts';
import type { Layer } from '../../work/base.ts';
import { readBase } from '../../work/base.ts';
import { mayHaveInstalled } from '../../work/other-turns.ts';
import type { Work } from '../../work/work.ts';

/** The folders of packages, from the top, in which `work` may have installed something. */
function installedBy(work: Work, layers: Layer[]): string[] {
  const { root } = work.isolation;
  const hasBase = work.store.has(work.id, 'base');
  if (work.state !== 'open' || !(hasBase || mayHaveInstalled(work))) return [];
  const folders = pathsOf(layers.flatMap(({ changes }) => changes)).flatMap((path) => {
    const manager = managerOf(join(root, path), root);
    return manager?.folder ? relativePath(root, join(manager.root, manager.folder)) : [];
  });
  return [...new Set(folders)].filter((folder) => new Tree(root).isFolder(folder));
}

/** Copies them from the worktrees of `works` into the one at `root`. */
export async function takePackages(works: Work[], layers: Layer[], root: string): Promise<void> {
  const taken = new Set<string>();
  for (const work of works) {
    const ids = [work.id, ...(readBase(work.store, work.id)?.layers ?? []).map(({ id }) => id)];
    for (const folder of installedBy(
      work,
      layers.filter(({ id }) => ids.includes(id)),
    )) {
      const packages = new Dependencies(
        work.isolation.root,
        root,
        folder,
        'copies',
        taken.has(folder),
      );
      await (taken.has(folder) ? packages.provide() : packages.replace());
      taken.add(folder);
    }
  }
}
