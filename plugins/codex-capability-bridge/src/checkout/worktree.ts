import { existsSync, renameSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { type BridgeError, invalid } from '../base/errors.ts';
import { copyIndex, type Repository } from '../git/repository.ts';
import { RepositoryLookup } from '../git/repository-lookup.ts';
import { ignoredAmong } from '../git/status.ts';
import {
  BRANCH_FOLDER,
  isSharedWithJujutsu,
  openWorktree,
  unsharedRefOf,
  type Worktree,
} from './branch.ts';
import type { CheckoutOptions } from './contents.ts';
import { buildFrame } from './frame.ts';
import { fillIndex, lendHistories } from './git-in-copy.ts';
import { type Opened, openCheckout, type Snapshot } from './open.ts';
import type { Leftovers } from './reuse.ts';

/** The repository that a folder can be isolated from. */
export async function isolatableRepository(git: RepositoryLookup): Promise<Repository> {
  const cwd = git.folder;
  const refusal = (reason: string, cure: string): BridgeError =>
    invalid(
      `"isolate" needs a git repository with a commit, and ${cwd} ${reason}.`,
      `${cure}, or leave "isolate" out: work in place can be undone too.`,
    );
  const repository = await git.openOrRefuse();
  if (!repository) throw refusal('is not in one', 'Run "git init" and make a first commit');
  const [head, namesake, ignored] = await Promise.all([
    repository.commit('HEAD'),
    repository.commit(`refs/heads/${BRANCH_FOLDER}`),
    ignoredAmong(repository, cwd === repository.root ? [] : [cwd]),
  ]);
  if (!head) throw refusal('has no commit yet', 'Make a first commit');
  if (ignored.length > 0) {
    throw refusal(`is ignored by ${repository.root}`, 'Make it a repository of its own');
  }
  if (namesake) {
    const message = `The branch "${BRANCH_FOLDER}" keeps git from making the branch "${BRANCH_FOLDER}/…" that "isolate" needs.`;
    throw invalid(message, 'Rename that branch, or leave "isolate" out.');
  }
  return repository;
}

/** A used copy, to be brought up to date. */
export interface UsedCopy extends Leftovers {
  tree: string;
  /** Git's, from when it was made. */
  index: string;
}

/** Puts the used copy in the place of a worktree that holds only its `.git`. */
function moveIn(root: string, { tree }: UsedCopy): void {
  renameSync(join(root, '.git'), join(tree, '.git'));
  rmdirSync(root);
  renameSync(tree, root);
}

/** Makes a worktree that equals the user's tree now. Nothing of it goes into git. */
export async function createWorktree(
  worktree: Worktree,
  options: CheckoutOptions,
  { snapshot, used }: { snapshot?: Snapshot; used?: UsedCopy } = {},
): Promise<Opened & { indexFile?: string }> {
  const { source, root, branch } = worktree;
  const user = await isolatableRepository(new RepositoryLookup(source));
  await buildFrame(worktree, options.excluded);
  const start = snapshot?.head ?? 'HEAD';
  const isDetached = isSharedWithJujutsu(source);
  if (isDetached) await user.bytes(['update-ref', unsharedRefOf(branch), start]);
  const head = isDetached
    ? ['--detach', root, unsharedRefOf(branch)]
    : ['--no-track', '-b', branch, root, start];
  await user.bytes(['worktree', 'add', '--quiet', '--no-checkout', ...head]);
  if (used) moveIn(root, used);
  const [opened, own] = await Promise.all([
    openCheckout(snapshot ?? source, root, { ...options, leftovers: used }),
    openWorktree(root),
  ]);
  const hasIndex = !!used && existsSync(used.index) && !user.isSparse;
  if (hasIndex) copyIndex(used.index, own.indexFile);
  await fillIndex(user, own, hasIndex ? opened.copied : undefined);
  await lendHistories(worktree, opened.repositories);
  // The marks of a sparse checkout would outlast its patterns.
  return { ...opened, indexFile: user.isSparse ? undefined : own.indexFile };
}
