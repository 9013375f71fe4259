// Of the files that differ after a turn, those that the author wrote and a reviewer should read.

import { join } from 'node:path';
import { ancestors, isInside, isInsideAny, relativePath } from '../../base/paths.ts';
import type { Baseline } from '../../workspace/baseline.ts';
import { type Blobs, sameBytes } from '../../workspace/blobs.ts';
import type { Change } from '../../workspace/changes.ts';
import { isRepositoryRoot, Repository } from '../../workspace/git.ts';
import { ignoredAmong, readStatus } from '../../workspace/git-status.ts';
import { committedSince, type Head, wasCloned } from '../../workspace/head.ts';
import { isStandIn } from '../run/attribution.ts';
import { setGitsWorkApart } from '../run/gits-work.ts';
import { worktreesBelow } from './worktrees.ts';

/** By the folder of the innermost repository that holds them, or else by `root`. */
function byRepository(root: string, changes: Change[]): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const above = ancestors(join(root, change.path)).filter((folder) => isInside(root, folder));
    const folder = above.find(isRepositoryRoot) ?? root;
    const group = groups.get(folder) ?? [];
    group.push(change);
    groups.set(folder, group);
  }
  return groups;
}

/** A rebase or a merge rewrites the author's commits too, which does not make them git's work. */
async function isCommitted(
  repository: Repository,
  then: Head,
  root: string,
): Promise<(change: Change) => boolean> {
  const versions = await committedSince(repository, then);
  return ({ path, before }) => {
    const hashes = versions.get(relativePath(repository.root, join(root, path))) ?? [];
    return hashes.some((hash) => hash !== before?.hash);
  };
}

/** `isGits` tells what a pull or a switch of branch has rewritten. */
async function writtenIn(
  folder: string,
  changes: Change[],
  { root, repositories }: Baseline,
  isGits: (change: Change) => boolean,
): Promise<Change[]> {
  const known = repositories.find((each) => join(root, each.folder) === folder);
  const repository = known || folder !== root ? await Repository.open(folder) : undefined;
  if (!repository) return changes;
  const fileOf = ({ path }: Change): string => join(root, path);
  const ignored = new Set(await ignoredAmong(repository, changes.map(fileOf)));
  const visible = changes.filter((change) => !ignored.has(fileOf(change)));
  if (known?.head && visible.some(isGits)) {
    const isAuthors = await isCommitted(repository, known.head, root);
    return visible.filter((change) => !isGits(change) || isAuthors(change));
  }
  if (known || !(await wasCloned(repository))) return visible;
  const edited = new Set((await readStatus(repository, '.')).map(({ path }) => join(folder, path)));
  return visible.filter((change) => edited.has(fileOf(change)));
}

/** Ignored files stay out as in any review: they hold logs, build output and keys. */
export async function authorsWork(
  baseline: Baseline,
  measured: Change[],
  blobs: Blobs,
): Promise<Change[]> {
  const { root } = baseline;
  const differing = measured.filter(
    (change) => !sameBytes(change.before, change.after) && !isStandIn(change),
  );
  if (differing.length === 0) return [];
  const worktrees = await worktreesBelow(root);
  const edits = differing.filter(({ path }) => !isInsideAny(worktrees, join(root, path)));
  const brought = new Set((await setGitsWorkApart(baseline, edits, blobs)).brought);
  const work: Change[][] = [];
  for (const [folder, changes] of byRepository(root, edits))
    work.push(await writtenIn(folder, changes, baseline, ({ path }) => brought.has(path)));
  return work.flat();
}
