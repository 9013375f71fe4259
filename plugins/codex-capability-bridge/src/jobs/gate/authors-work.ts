// Of the files that differ after a turn, those that the author wrote and a reviewer should read.

import { join } from 'node:path';
import type { HostActivity } from '../../agents/agent.ts';
import { unlessThrows } from '../../base/errors.ts';
import {
  ancestors,
  composed,
  isInside,
  isInsideAny,
  realPath,
  relativePath,
} from '../../base/paths.ts';
import { overlapsAny } from '../../base/periods.ts';
import { Tree } from '../../base/tree.ts';
import type { Baseline } from '../../checkout/baseline-shape.ts';
import { changeTimeOf } from '../../checkout/change-time.ts';
import type { Measured } from '../../checkout/changes.ts';
import { setGitActivityApart } from '../../checkout/user-git-activity.ts';
import { committedBetween, type Head, wasCloned } from '../../git/head.ts';
import { isRepositoryRoot, Repository } from '../../git/repository.ts';
import { ignoredAmong, readStatus } from '../../git/status.ts';
import type { Blobs } from '../../patch/blobs.ts';
import { type Change, type Patch, sameBytes } from '../../patch/patch.ts';
import { isStandIn } from '../run/placeholders.ts';
import { worktreesBelow } from './worktrees.ts';

/** By the folder of the innermost repository that holds them, or else by `root`. */
function byRepository(root: string, changes: Patch): Map<string, Change[]> {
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

/** Leaves out what the repository ignores. `root` is the folder at which the paths of `changes` start. */
async function visibleIn(repository: Repository, root: string, changes: Patch): Promise<Patch> {
  const fileOf = ({ path }: Change): string => join(root, path);
  const ignored = new Set(await ignoredAmong(repository, changes.map(fileOf)));
  return changes.filter((change) => !ignored.has(fileOf(change)));
}

/** A rebase or a merge rewrites the author's commits too, which does not make them git's work. */
async function isCommitted(
  repository: Repository,
  then: Head,
  now: Head,
  root: string,
): Promise<(change: Change) => boolean> {
  const versions = await committedBetween(repository, then, now);
  return ({ path, before }) => {
    const hashes = versions.get(relativePath(repository.root, join(root, path))) ?? [];
    return hashes.some((hash) => hash !== before?.hash);
  };
}

/** In a repository that the turn has cloned, only what differs from the clone is the author's. */
async function writtenInNew(folder: string, root: string, changes: Patch): Promise<Patch> {
  const repository = folder === root ? undefined : await Repository.open(folder);
  if (!repository) return changes;
  const visible = await visibleIn(repository, root, changes);
  if (!(await wasCloned(repository))) return visible;
  const edited = new Set((await readStatus(repository, '.')).map(({ path }) => join(folder, path)));
  return visible.filter(({ path }) => edited.has(join(root, path)));
}

/** Ignored files stay out as in any review: they hold logs, build output and keys. */
export async function authorsWork(
  baseline: Baseline,
  { changes: measured, repositories }: Measured,
  blobs: Blobs,
): Promise<Patch> {
  const { root } = baseline;
  const differing = measured.filter(
    (change) => !sameBytes(change.before, change.after) && !isStandIn(change),
  );
  if (differing.length === 0) return [];
  const worktrees = await worktreesBelow(root);
  const edits = differing.filter(({ path }) => !isInsideAny(worktrees, join(root, path)));
  const sorted = await setGitActivityApart(baseline, { changes: edits, repositories }, blobs);
  const brought = new Set(sorted.brought);
  const isGits = ({ path }: Change): boolean => brought.has(path);

  const writtenIn = async (folder: string, changes: Patch): Promise<Patch> => {
    const name = relativePath(root, folder);
    const repository = repositories.get(name);
    if (!repository) return writtenInNew(folder, root, changes);
    const visible = await visibleIn(repository, root, changes);
    const then = baseline.repositories.find((each) => each.folder === name)?.head;
    const now = sorted.heads.get(name);
    if (!then || !now || !visible.some(isGits)) return visible;
    const isAuthors = await isCommitted(repository, then, now, root);
    return visible.filter((change) => !isGits(change) || isAuthors(change));
  };
  const work: Patch[] = [];
  for (const [folder, changes] of byRepository(root, edits))
    work.push(await writtenIn(folder, changes));
  return work.flat();
}

/** A change is the author's if an edit of its names the file, or if one of its tools was running. In doubt, it is. */
export function withoutUsersEdits(
  { root, takenAt }: Baseline,
  changes: Patch,
  activity?: HostActivity,
): Patch {
  if (!activity) return changes;
  const tree = new Tree(root);
  const edited = new Set(
    activity.edited.map((path) => unlessThrows(() => composed(realPath(path)))),
  );
  return changes.filter(
    ({ path }) =>
      edited.has(composed(tree.absolute(path))) ||
      overlapsAny(activity.busy, changeTimeOf(tree, path, takenAt)),
  );
}
