// The diff of one repository, the same whatever the user's git config says.

import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasKind, invalid } from '../../base/errors.ts';
import { removeTreeSync } from '../../base/removal.ts';
import { copyIndex, literal, type Repository, splitNul } from '../../git/repository.ts';
import { MAX_DIFF_BYTES } from '../../patch/diff.ts';

const DIFF = [
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--no-relative',
  '-O/dev/null',
  // A submodule has a config of its own, with programs of its own, so git must not go into it.
  '--ignore-submodules=dirty',
  '--submodule=short',
];
/** The search for edited moves takes time by the square of this limit. */
const FIND_MOVES = ['--find-renames', '-l3000'];
const PATCH_FORMAT = [...FIND_MOVES, '--unified=3'];

/** With no `end`, it ends at the working tree. */
export interface Range {
  start: string;
  end?: string;
  /** The commits whose messages belong to it, as `git rev-list` takes them. */
  log?: string[];
}

export interface ListedChange {
  path: string;
  /** Git's letter: A, D, M and so on. */
  status: string;
  before: { mode: string; id: string };
  after: { mode: string; id: string };
}

async function runDiff(
  repository: Repository,
  { start, end }: Range,
  flags: string[],
  { only = [], indexFile }: { only?: string[]; indexFile?: string } = {},
): Promise<Buffer> {
  const revisions = end ? [start, end] : [start];
  const args = [...DIFF, ...flags, ...revisions, '--', ...only.map(literal)];
  const options = { maxBytes: MAX_DIFF_BYTES, env: { GIT_INDEX_FILE: indexFile } };
  return repository.bytes(args, options).catch((error) => {
    if (!hasKind(error, 'crashed') || !/promisor remote|lazy fetch/.test(error.message))
      throw error;
    throw invalid(
      `${repository.root} is a partial clone that lacks some of the files to compare, and the bridge never fetches.`,
      `To fetch just those, run this in that folder: git diff --shortstat --no-renames ${revisions.join(' ')}`,
    );
  });
}

/** It reads no file, so it also lists one that was only touched. */
export async function listChanges(repository: Repository, range: Range): Promise<ListedChange[]> {
  const listing = await runDiff(repository, range, ['--raw', '-z', '--no-abbrev', '--no-renames']);
  const entries = listing.toString().matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g);
  return Array.from(
    entries,
    ([, oldMode = '', mode = '', oldId = '', id = '', status = '', path = '']) => ({
      path,
      status,
      before: { mode: oldMode, id: oldId },
      after: { mode, id },
    }),
  );
}

/** Lends a copy of the index that tracks `files` too. Git reads them from the disk, and stores nothing. */
async function withTracked<T>(
  repository: Repository,
  files: string[],
  use: (indexFile?: string) => Promise<T>,
): Promise<T> {
  if (files.length === 0) return use();
  const folder = mkdtempSync(join(tmpdir(), 'codex-bridge-index-'));
  try {
    const indexFile = join(folder, 'index');
    copyIndex(repository.indexFile, indexFile);
    const empty = await repository.text(['hash-object', '--stdin']);
    await repository.bytes(['update-index', '--no-split-index', '-z', '--index-info'], {
      input: files.map((file) => `100644 ${empty}\t${file}\0`).join(''),
      env: { GIT_INDEX_FILE: indexFile },
    });
    return await use(indexFile);
  } finally {
    removeTreeSync(folder);
  }
}

/** The untracked files that are not new: each is a deleted file, under its old name or another. */
export async function findMovedAmong(
  repository: Repository,
  range: Range,
  untracked: string[],
  deleted: string[],
): Promise<string[]> {
  const files = untracked.filter((path) => !path.endsWith('/'));
  // A clone that was never checked out has no index.
  if (files.length === 0 || deleted.length === 0 || !existsSync(repository.indexFile)) return [];
  const flags = [...FIND_MOVES, '--diff-filter=R', '--name-only', '-z'];
  const targets = await withTracked(repository, files, (indexFile) =>
    runDiff(repository, range, flags, { indexFile }),
  );
  const known = new Set([...splitNul(targets), ...deleted]);
  return files.filter((path) => known.has(path));
}

/** With `only` empty, of all files. `moved` are untracked files that it is to cover. */
export async function readDiff(
  repository: Repository,
  range: Range,
  only: string[],
  moved: string[],
): Promise<{ diff: string; wasCut: boolean }> {
  const bytes = await withTracked(repository, moved, (indexFile) =>
    runDiff(repository, range, PATCH_FORMAT, { only, indexFile }),
  );
  const diff = bytes.toString();
  const wasCut = bytes.length > MAX_DIFF_BYTES;
  return { diff: wasCut ? diff.slice(0, diff.lastIndexOf('\ndiff --git ') + 1) : diff, wasCut };
}
