// The branch of a worktree, and the end of both.

import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mainCheckoutOf } from '../access/protected.ts';
import { BridgeError, type Warning, warningIf } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { advise, settling } from '../base/next.ts';
import { removeTree } from '../base/removal.ts';
import { Repository, splitNul } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';

export interface Worktree {
  /** The root of the user's working tree. */
  source: string;
  root: string;
  branch: string;
}

export const BRANCH_FOLDER = 'codex-bridge';
export const BRIDGE_EMAIL = 'codex-bridge@localhost';
const UNREGISTER_TRIES = 5;
const UNREGISTER_PAUSE_MS = 100;

/**
 * Jujutsu shares git's branches, and abandons the user's own commits when a branch on top of them
 * is deleted. There the bridge uses a ref that jj does not see, and that git finds by the same name.
 */
export function isSharedWithJujutsu(source: string): boolean {
  return [source, mainCheckoutOf(source) ?? source].some((folder) => isFolder(join(folder, '.jj')));
}

export function unsharedRefOf(branch: string): string {
  return `refs/${branch}`;
}

export async function refOf(repository: Repository, { source, branch }: Worktree): Promise<string> {
  const isUnshared =
    isSharedWithJujutsu(source) && (await repository.commit(unsharedRefOf(branch)));
  return isUnshared ? unsharedRefOf(branch) : `refs/heads/${branch}`;
}

export async function openWorktree(root: string): Promise<Repository> {
  const repository = await Repository.open(root);
  if (repository?.root === root) return repository;
  throw new BridgeError(
    'not_found',
    `The worktree ${root} is gone or damaged.`,
    advise`Discard its task with ${settling(undefined, 'discard')}.`,
  );
}

/** The lines that git has on the worktree at `root`, if it is one of `user`'s. */
export async function registrationOf(user: Repository, root: string): Promise<string | undefined> {
  const listing = await user.text(['worktree', 'list', '--porcelain']);
  const heading = `worktree ${root.replaceAll('\\', '/')}\n`;
  return listing.split('\n\n').find((entry) => entry.startsWith(heading));
}

/** Whether someone other than the bridge made any of these commits. In doubt, someone did. */
async function hasOthersCommits(user: Repository, ...range: string[]): Promise<boolean> {
  const { code, stdout } = await user.attempt(['log', '--format=%ce', ...range, '--']);
  const committers = stdout.toString().split('\n').slice(0, -1);
  return code !== 0 || committers.some((email) => email !== BRIDGE_EMAIL);
}

/** Arguments of `git log` that leave out what the user had before the branch was made. */
async function notOlder(user: Repository, branch: string): Promise<string[]> {
  const log = ['log', '--walk-reflogs', '--format=%H %gs', `refs/heads/${branch}`, '--'];
  const { stdout } = await user.attempt(log);
  const [, start] = /^(\w+) branch: Created from /m.exec(stdout.toString()) ?? [];
  return ['--not', ...(start ? [start] : [`--exclude=${branch}`, '--branches', '--remotes'])];
}

/** Commits on a detached HEAD would have nothing to hold them once the worktree is gone. */
async function keepDetached(user: Repository, { root, branch }: Worktree): Promise<Warning[]> {
  const [, head] = /^HEAD (\w+)\ndetached/m.exec((await registrationOf(user, root)) ?? '') ?? [];
  const held = ['--branches', '--remotes', `--glob=${unsharedRefOf(BRANCH_FOLDER)}`];
  if (!head || !(await hasOthersCommits(user, head, '--not', ...held))) return [];
  const name = `${branch}-${head.slice(0, 7)}`;
  await user.bytes(['branch', '--no-track', name, head]);
  const message = `The commits on the worktree's detached HEAD are kept on the branch ${name}.`;
  return [{ code: 'branch_kept', message }];
}

async function removeBranch(user: Repository, worktree: Worktree): Promise<Warning[]> {
  const { source, branch } = worktree;
  const ref = await refOf(user, worktree);
  const tip = await user.commit(ref);
  if (!tip) return [];
  if (ref === unsharedRefOf(branch)) {
    await user.bytes(['update-ref', '-d', ref]);
    return [];
  }
  if (isSharedWithJujutsu(source)) {
    const message = `The branch ${branch} stays, or jj would abandon the commits below it. "jj bookmark forget ${branch}" removes it.`;
    return [{ code: 'branch_kept', message }];
  }
  if (await hasOthersCommits(user, tip, ...(await notOlder(user, branch)))) {
    const message = `The branch ${branch} stays, as it has commits that are not the bridge's.`;
    return [{ code: 'branch_kept', message }];
  }
  // Unlike update-ref, this refuses a branch that is checked out, or that a rebase is moving.
  const { code, stderr } = await user.attempt(['branch', '--delete', '--force', branch]);
  const reason = stderr.trim().replace(/^error: /, '');
  return warningIf(code !== 0, 'branch_kept', `The branch ${branch} stays. Git says: ${reason}`);
}

/** Git forgets a missing worktree without reading its files. It gives up while another git is half-way through adding one. */
async function unregister(user: Repository, root: string): Promise<void> {
  for (let tries = 0; tries < UNREGISTER_TRIES; tries++) {
    const { code, stderr } = await user.attempt(['worktree', 'remove', '--force', '--force', root]);
    if (code === 0 || stderr.includes('is not a working tree')) return;
    await sleep(UNREGISTER_PAUSE_MS);
  }
}

/**
 * Removes the worktree, and its branch unless that is the user's now.
 * It can be repeated, also on one that was only half made.
 */
export async function removeWorktree(worktree: Worktree): Promise<Warning[]> {
  const { source, root } = worktree;
  // It goes in one step, since half a worktree would look like work that deletes files.
  const removed = `${root}.removed`;
  await removeTree(removed);
  if (existsSync(root)) renameSync(root, removed);
  await removeTree(removed);
  const user = existsSync(source) ? await Repository.open(source) : undefined;
  if (!user) return [];
  const warnings = await keepDetached(user, worktree);
  await unregister(user, root);
  return [...warnings, ...(await removeBranch(user, worktree))];
}

/**
 * Where the worktree stands at a commit that lacks its branch's: the paths that were edited there,
 * or committed to no branch. Undefined where it has the branch's commits.
 */
export async function editsOffBranch(worktree: Worktree): Promise<string[] | undefined> {
  const repository = await openWorktree(worktree.root);
  const { code } = await repository.attempt([
    'merge-base',
    '--is-ancestor',
    await refOf(repository, worktree),
    'HEAD',
  ]);
  if (code !== 1) return undefined;
  const log = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    'HEAD',
    '--not',
    '--branches',
    '--remotes',
    '--tags',
    '--',
  ];
  const status = await readStatus(repository, '.');
  return [...status.map(({ path }) => path), ...splitNul(await repository.bytes(log))];
}
