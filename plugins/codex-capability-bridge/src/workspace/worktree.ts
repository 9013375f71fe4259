import { constants, copyFileSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { type BridgeError, invalid } from '../base/errors.ts';
import { PRIVATE_FOLDER } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { relativePath } from '../base/paths.ts';
import { BRANCH_FOLDER, commitPaths, openWorktree, type Worktree } from './branch.ts';
import { linkDependencies } from './dependencies.ts';
import { Repository } from './git.ts';
import { Inventory } from './inventory.ts';
import { Tree } from './tree.ts';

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

/** Copies the bytes as they are: a checkout would run filters, and would miss what is not committed. */
async function copyFiles(from: Tree, to: string, paths: Iterable<string>): Promise<void> {
  const made = new Set<string>();
  for await (const path of paced(paths)) {
    const info = from.info(path);
    const copy = join(to, path);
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
  await copyFiles(tree, root, files);
  for (const folder of submodules)
    if (tree.isFolder(folder)) mkdirSync(join(root, folder), { recursive: true });
  for (const folder of linked) linkDependencies(source, root, folder);

  const own = await openWorktree(root);
  await own.bytes(['read-tree', 'HEAD']);
  await own.attempt(['update-index', '-q', '--ignore-submodules', '--refresh']);
  await commitPaths(root, [...uncommitted], 'Uncommitted work, as it was when the task began');
  return { linked: [...linked], missing };
}
