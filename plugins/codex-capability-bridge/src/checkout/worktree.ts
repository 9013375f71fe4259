import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { type BridgeError, invalid } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import type { Repository } from '../git/repository.ts';
import { RepositoryLookup } from '../git/repository-lookup.ts';
import { ignoredAmong } from '../git/status.ts';
import {
  BRANCH_FOLDER,
  isSharedWithJujutsu,
  openWorktree,
  unsharedRefOf,
  type Worktree,
} from './branch.ts';
import type { CheckoutOptions, Mirror } from './contents.ts';
import { openCheckout, type Snapshot } from './open.ts';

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

/** Makes a worktree that equals the user's tree now. Nothing of it goes into git. */
export async function createWorktree(
  { source, root, branch }: Worktree,
  options: CheckoutOptions,
  snapshot?: Snapshot,
): Promise<Mirror> {
  const user = await isolatableRepository(new RepositoryLookup(source));
  mkdirSync(dirname(root), PRIVATE_FOLDER);
  const start = snapshot?.head ?? 'HEAD';
  const isDetached = isSharedWithJujutsu(source);
  if (isDetached) await user.bytes(['update-ref', unsharedRefOf(branch), start]);
  const head = isDetached
    ? ['--detach', root, unsharedRefOf(branch)]
    : ['--no-track', '-b', branch, root, start];
  await user.bytes(['worktree', 'add', '--quiet', '--no-checkout', ...head]);
  const mirror = await openCheckout(snapshot ?? source, root, options);

  const own = await openWorktree(root);
  await own.bytes(['read-tree', 'HEAD']);
  await own.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
  return mirror;
}
