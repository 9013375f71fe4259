// Makes git see in a copy of the project what it sees in the user's folder.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { removeFile } from '../base/removal.ts';
import { Tree } from '../base/tree.ts';
import { noteAsClean } from '../git/index-times.ts';
import { unchangedInLfs } from '../git/lfs.ts';
import { Repository, splitNul } from '../git/repository.ts';
import { readFiltered, readIndex, readStatus } from '../git/status.ts';
import { pathsOf } from '../patch/patch.ts';
import { besideCopy, type Mirrored } from './frame.ts';

const ONE_FILE = ['-c', 'core.splitIndex=false'];

function asInput(paths: string[]): { input: string } {
  return { input: paths.map((path) => `${path}\0`).join('') };
}

/** Else git would run its filter on each such file in each command, as the copy's times are new to it. */
async function noteFilteredAsClean(user: Repository, copy: Repository): Promise<void> {
  const filtered = copy.filters.length > 0 ? await readFiltered(copy) : [];
  if (filtered.length === 0) return;
  const status = await readStatus(user, '.');
  const dirty = status.flatMap(({ path, state, indexed }) =>
    state === 'dirty' && indexed ? { path, id: indexed.id } : [],
  );
  const [touched, staged] = await Promise.all([
    unchangedInLfs(user, dirty),
    user.bytes(['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']),
  ]);
  const differing = new Set([
    ...pathsOf(status).filter((path) => !touched.has(path)),
    ...splitNul(staged),
  ]);
  const tree = new Tree(copy.root);
  await noteAsClean(
    copy,
    filtered.filter((path) => !differing.has(path) && tree.info(path)),
  );
}

/** An index that is there already knows the times of all files but `copied`. */
export async function fillIndex(
  user: Repository,
  copy: Repository,
  copied?: string[],
): Promise<void> {
  if (copied?.length)
    await copy.bytes(
      [...ONE_FILE, 'update-index', '--force-remove', '-z', '--stdin'],
      asInput(copied),
    );
  await copy.bytes([...ONE_FILE, 'read-tree', '--reset', '-i', 'HEAD']);
  if (user.isSparse) {
    const tree = new Tree(copy.root);
    const [own, users] = await Promise.all([readIndex(copy, '.'), readIndex(user, '.', true)]);
    const hidden = new Set(pathsOf(users.filter(({ isHidden }) => isHidden)));
    const outside = pathsOf(own).filter((path) => hidden.has(path) && !tree.info(path));
    await copy.bytes(['update-index', '--skip-worktree', '-z', '--stdin'], asInput(outside));
  }
  await noteFilteredAsClean(user, copy);
  await copy.attempt([...ONE_FILE, 'update-index', '-q', '--ignore-submodules', '--refresh']);
}

/**
 * Gives each of these repositories in the copy a HEAD and an index of its own, and the history of the one in
 * `base`, which is not told. `commit` is for the one at the top.
 */
export async function lendHistories(
  mirrored: Mirrored,
  folders: string[],
  { base = mirrored.source, commit }: { base?: string; commit?: string } = {},
): Promise<void> {
  for (const [index, folder] of folders.entries()) {
    const storage = besideCopy(mirrored, `git-${index}`);
    const user = await Repository.open(join(base, folder));
    const head = (folder === '.' && commit) || (await user?.commit('HEAD'));
    const top = join(mirrored.root, folder);
    if (
      !storage ||
      user?.root !== join(base, folder) ||
      !head ||
      !new Tree(mirrored.root).isFolder(folder)
    )
      continue;
    const shared = resolve(user.root, await user.text(['rev-parse', '--git-common-dir']));
    mkdirSync(storage, { recursive: true });
    writeFileSync(join(storage, 'commondir'), `${shared}\n`);
    writeFileSync(join(storage, 'HEAD'), `${head}\n`);
    writeFileSync(join(top, '.git'), `gitdir: ${storage}\n`);
    const copy = await Repository.open(top);
    if (copy?.root === top && (await copy.commit('HEAD'))) await fillIndex(user, copy);
    else removeFile(join(top, '.git'));
  }
}
