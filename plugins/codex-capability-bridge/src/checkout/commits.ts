// The commits on a worktree's branch. They hold only files that a task changed.

import { mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BridgeError } from '../base/errors.ts';
import { paced, pacedFilter } from '../base/pace.ts';
import { removeTree } from '../base/removal.ts';
import { type Repository, splitNul } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';
import type { Blobs } from '../patch/blobs.ts';
import type { Patch } from '../patch/patch.ts';
import { BRIDGE_EMAIL, openWorktree, refOf, unsharedRefOf, type Worktree } from './branch.ts';
import { writeOut } from './copies.ts';

const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'codex-capability-bridge'],
    [`GIT_${role}_EMAIL`, BRIDGE_EMAIL],
  ]),
);

const ADD = ['--add', '--replace'];

function asInput(files: Patch): string {
  return files.map(({ path }) => `${path}\0`).join('');
}

/** Reads the files from `folder`. */
async function stage(
  repository: Repository,
  files: Patch,
  flags: string[],
  folder?: string,
): Promise<void> {
  if (files.length === 0) return;
  await repository.bytes(['update-index', ...flags, '-z', '--stdin'], {
    input: asInput(files),
    env: { GIT_WORK_TREE: folder },
  });
}

async function commitStaged(repository: Repository, message: string): Promise<void> {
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

/** The paths that git would send through a filter, such as git-crypt's or LFS's. */
export async function filteredAmong(repository: Repository, files: Patch): Promise<Set<string>> {
  const args = ['check-attr', '-z', '--stdin', 'filter'];
  const fields = splitNul(await repository.bytes(args, { input: asInput(files) }));
  const hasFilter = (at: number): boolean => !/^(unspecified|unset)$/.test(fields[at + 2] ?? '');
  return new Set(fields.filter((_field, at) => at % 3 === 0 && hasFilter(at)));
}

/** Commits the files as the turn found them, so that the turn's own commit shows only its work. */
async function commitAsFound(repository: Repository, files: Patch, blobs: Blobs): Promise<void> {
  if (files.length === 0) return;
  const folder = mkdtempSync(join(dirname(repository.root), 'found-'));
  try {
    for await (const { path, before } of paced(files))
      if (before) writeOut(join(folder, path), before, blobs);
    await stage(repository, files, ADD, folder);
    await commitStaged(repository, 'Uncommitted work in the files that the next commit changes');
  } finally {
    await removeTree(folder);
  }
}

/**
 * Commits `changes` on the worktree's branch. Ignored files stay out of git, as they would in place.
 * So do files with a filter, since none may run and a secret would go in unencrypted: it gives those.
 */
export async function commitChanges(
  worktree: Worktree,
  changes: Patch,
  blobs: Blobs,
  { message, uncommitted }: { message: string; uncommitted: string[] },
): Promise<string[]> {
  if (changes.length === 0) return [];
  const { root, branch } = worktree;
  const repository = await openWorktree(root);
  const ref = await refOf(repository, worktree);
  const isDetached = ref === unsharedRefOf(branch);
  const [head, status, filtered] = await Promise.all([
    repository.text(['rev-parse', '--symbolic-full-name', 'HEAD']),
    readStatus(repository, '.'),
    filteredAmong(repository, changes),
  ]);
  const isOnBranch = isDetached
    ? head === 'HEAD' && (await repository.commit('HEAD')) === (await repository.commit(ref))
    : head === ref;
  if (!isOnBranch) {
    const next = `Run "git switch ${isDetached ? '--detach ' : ''}${branch}" in ${root}.`;
    throw new BridgeError('conflict', `The worktree's HEAD was moved off ${branch}.`, next);
  }
  const listed = new Set(status.flatMap(({ path, state }) => (state === 'ignored' ? [] : path)));
  const differing = changes.filter(({ path }) => listed.has(path));
  const present = differing.filter(({ path, after }) => after && !filtered.has(path));
  const gone = differing.filter(({ after }) => !after);
  const wasDirty = new Set(uncommitted);
  const found = await pacedFilter(
    present,
    ({ path, before }) => wasDirty.has(path) && !!before && blobs.canRestore(before),
  );
  await commitAsFound(repository, found, blobs);
  await stage(repository, gone, ['--force-remove']);
  await stage(repository, present, ADD);
  await commitStaged(repository, message);
  if (isDetached) await repository.bytes(['update-ref', ref, 'HEAD'], { env: IDENTITY });
  return differing.flatMap(({ path, after }) => (after && filtered.has(path) ? path : []));
}
