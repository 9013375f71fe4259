// What takes a working tree to the files of a commit.

import type { Repository } from '../git/repository.ts';
import { readStatus } from '../git/status.ts';
import type { Blobs } from '../patch/blobs.ts';
import type { FileState, Patch } from '../patch/patch.ts';

/** The bytes go into `blobs`, with the line ends that a checkout would give them. */
export async function stateInGit(
  repository: Repository,
  blobs: Blobs,
  { path, mode, id }: Record<'path' | 'mode' | 'id', string>,
): Promise<FileState | null> {
  if (Number(mode) === 0) return null;
  const kind = mode === '120000' ? 'link' : 'file';
  const form = kind === 'link' ? ['blob'] : ['--filters', `--path=${path}`];
  const hash = blobs.put(await repository.bytes(['cat-file', ...form, id]));
  return { kind, mode: mode === '100644' ? 0o644 : 0o755, hash };
}

/** What git ignores stays. */
export async function stepsTo(
  commit: string,
  repository: Repository,
  blobs: Blobs,
): Promise<Patch> {
  const compare = [
    'diff-index',
    '--raw',
    '-z',
    '--no-abbrev',
    '--no-renames',
    '--ignore-submodules',
    commit,
    '--',
  ];
  const [listing, status] = await Promise.all([
    repository.text(compare),
    readStatus(repository, '.'),
  ]);
  const untracked = status.filter(({ state, isFolder }) => state === 'untracked' && !isFolder);
  const steps = new Map<string, FileState | null>(untracked.map(({ path }) => [path, null]));
  for (const [, mode = '', id = '', path = ''] of listing.matchAll(
    /:(\d+) \d+ (\w+) \w+ \w\0([^\0]+)\0/g,
  )) {
    steps.set(path, await stateInGit(repository, blobs, { path, mode, id }));
  }
  return Array.from(steps, ([path, after]) => ({ path, before: null, after }));
}
