// The branch of a worktree: its commits, and its end.

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { BridgeError } from '../base/errors.ts';
import { advise, settling } from '../base/next.ts';
import { pacedFilter } from '../base/pace.ts';
import { Repository } from './git.ts';
import { readStatus } from './git-status.ts';
import { Tree } from './tree.ts';

export interface Worktree {
  /** The root of the user's working tree. */
  source: string;
  root: string;
  branch: string;
}

export const BRANCH_FOLDER = 'codex-bridge';

const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'codex-capability-bridge'],
    [`GIT_${role}_EMAIL`, 'codex-bridge@localhost'],
  ]),
);

export async function openWorktree(root: string): Promise<Repository> {
  const repository = await Repository.open(root);
  if (repository?.root === root) return repository;
  throw new BridgeError(
    'not_found',
    `The worktree ${root} is gone or damaged.`,
    advise`Discard its task with ${settling(undefined, 'discard')}.`,
  );
}

/** Commits just `paths` on the worktree's branch, if they differ. Ignored files stay out of git, as they would in place. */
export async function commitPaths(root: string, paths: string[], message: string): Promise<void> {
  if (paths.length === 0) return;
  const repository = await openWorktree(root);
  const status = await readStatus(repository, '.');
  const wanted = new Set(paths);
  const chosen = status
    .filter(({ path, state }) => wanted.has(path) && state !== 'ignored')
    .map(({ path }) => path);
  const tree = new Tree(root);
  const updateIndex = async (files: string[], ...flags: string[]): Promise<void> => {
    if (files.length === 0) return;
    await repository.bytes(['update-index', ...flags, '-z', '--stdin'], {
      input: `${files.join('\0')}\0`,
    });
  };
  const present = await pacedFilter(chosen, (path) => !!tree.info(path));
  const gone = await pacedFilter(chosen, (path) => !tree.info(path));
  await updateIndex(gone, '--force-remove');
  await updateIndex(present, '--add', '--replace');
  const [content, parent] = await Promise.all([
    repository.text(['write-tree']),
    repository.text(['rev-parse', 'HEAD^{tree}']),
  ]);
  if (content === parent) return;
  const commit = await repository.text(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', content], {
    input: message,
    env: IDENTITY,
  });
  await repository.bytes(['update-ref', 'HEAD', commit], { env: IDENTITY });
}

/** Removes the worktree and its branch. It can be repeated, also on one that was only half made. */
export async function removeWorktree({ source, root, branch }: Worktree): Promise<void> {
  // Node's removal never follows the dependency links, and git forgets a missing worktree without reading its files.
  await rm(root, { recursive: true, force: true, maxRetries: 3 });
  const user = existsSync(source) ? await Repository.open(source) : undefined;
  await user?.attempt(['worktree', 'remove', '--force', '--force', root]);
  await user?.bytes(['update-ref', '-d', `refs/heads/${branch}`]);
}
