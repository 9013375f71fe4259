import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { BridgeError, invalid } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { relativePath } from '../base/paths.ts';
import { linkDependencies } from './dependencies.ts';
import { Repository } from './git.ts';
import { readStatus } from './git-status.ts';
import { Inventory } from './inventory.ts';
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

/** The repository that `cwd` can be isolated from. */
export async function isolatableRepository(cwd: string): Promise<Repository> {
  const refusal = (reason: string, cure: string): BridgeError =>
    invalid(
      `"isolate" needs a git repository with a commit, and ${cwd} ${reason}.`,
      `${cure}, or leave "isolate" out: work in place can be undone too.`,
    );
  const repository = await Repository.open(cwd);
  if (!repository) throw refusal('is not in one', 'Run "git init" and make a first commit');
  const [head, namesake, ignored] = await Promise.all([
    repository.commit('HEAD'),
    repository.commit(`refs/heads/${BRANCH_FOLDER}`),
    cwd !== repository.root &&
      repository.attempt([
        'check-ignore',
        '--quiet',
        '--',
        `./${relativePath(repository.root, cwd)}`,
      ]),
  ]);
  if (!head) throw refusal('has no commit yet', 'Make a first commit');
  if (ignored && ignored.code === 0) {
    throw refusal(`is ignored by ${repository.root}`, 'Make it a repository of its own');
  }
  if (namesake) {
    const message = `The branch "${BRANCH_FOLDER}" keeps git from making the branch "${BRANCH_FOLDER}/…" that "isolate" needs.`;
    throw invalid(message, 'Rename that branch, or leave "isolate" out.');
  }
  return repository;
}

/** A link's target as it must read in the tree `to`. Only an absolute one inside `from` changes. */
export function rebaseLink(target: string, from: string, to: string): string {
  return target === from || target.startsWith(from + sep) ? to + target.slice(from.length) : target;
}

async function openWorktree(root: string): Promise<Repository> {
  const repository = await Repository.open(root);
  if (repository?.root === root) return repository;
  throw new BridgeError(
    'not_found',
    `The worktree ${root} is gone or damaged.`,
    'Discard its task with settle_bridge_task.',
  );
}

/** Copies the bytes as they are: a checkout would run filters, and would miss what is not committed. */
function copyFiles(from: Tree, to: string, paths: Iterable<string>): void {
  const made = new Set<string>();
  for (const path of paths) {
    const [info, copy] = [from.info(path), join(to, path)];
    if (!info) continue;
    if (!made.has(dirname(copy))) mkdirSync(dirname(copy), { recursive: true });
    made.add(dirname(copy));
    if (info.kind === 'file') copyFileSync(from.absolute(path), copy, constants.COPYFILE_FICLONE);
    else symlinkSync(rebaseLink(readlinkSync(from.absolute(path)), from.root, to), copy);
  }
}

/** Makes a worktree that equals the user's tree now. Says which dependency folders it linked, and what it lacks. */
export async function createWorktree(
  { source, root, branch }: Worktree,
  excluded: string,
): Promise<{ linked: string[]; missing: string[] }> {
  const user = await isolatableRepository(source);
  const tree = new Tree(source);
  const inventory = new Inventory(tree, excluded);
  await inventory.add(user);
  const { files, uncommitted, submodules, linked, missing } = inventory;
  mkdirSync(dirname(root), PRIVATE_FOLDER);
  await user.bytes([
    'worktree',
    'add',
    '--quiet',
    '--no-checkout',
    '--no-track',
    '-b',
    branch,
    root,
    'HEAD',
  ]);
  copyFiles(tree, root, files);
  for (const folder of submodules)
    if (tree.isFolder(folder)) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of linked) linkDependencies(source, root, folder);

  const own = await openWorktree(root);
  await own.bytes(['read-tree', 'HEAD']);
  await own.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
  await commitPaths(root, [...uncommitted], 'Uncommitted work, as it was when the task began');
  return { linked: [...linked], missing };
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
  const [present, gone] = [
    chosen.filter((path) => tree.info(path)),
    chosen.filter((path) => !tree.info(path)),
  ];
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
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  const user = existsSync(source) ? await Repository.open(source) : undefined;
  await user?.attempt(['worktree', 'remove', '--force', '--force', root]);
  await user?.bytes(['update-ref', '-d', `refs/heads/${branch}`]);
}
