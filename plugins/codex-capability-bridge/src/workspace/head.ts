// What the user did with git while a task ran, which is none of the task's work.

import { number, optional, type Schema } from '../base/schema.ts';
import { anyText, stored, texts } from '../base/stored.ts';
import { hashOf } from './blobs.ts';
import { type Repository, splitNul } from './git.ts';
import { readStatus } from './git-status.ts';

export interface Head {
  /** Absent before the first commit. */
  commit?: string;
  /** Empty where HEAD is detached. */
  branch: string;
  /** The length of HEAD's reflog. */
  moves: number;
  stashes: string[];
}

export const headSchema: Schema<Head> = stored({
  commit: optional(anyText),
  branch: anyText,
  moves: number(),
  stashes: texts,
});

/** Two commits between which git rewrote the files. With no `from`, it brought all of `to`. */
interface Move {
  from?: string;
  to: string;
  /** A plain commit, which rewrites no file. */
  isCommit?: boolean;
}

/** By paths from the repository's root. */
export interface GitsDoing {
  /** As in "HEAD moved from main to fix". */
  what: string;
  /** Files that are as git left them. */
  brought: Set<string>;
  /** Files that git rewrote, and that were edited too. */
  mixed: Set<string>;
}

async function linesOf(repository: Repository, ...args: string[]): Promise<string[]> {
  const { code, stdout } = await repository.attempt(args);
  return code === 0 ? stdout.toString().split('\n').filter(Boolean) : [];
}

export async function readHead(repository: Repository): Promise<Head> {
  const [[commit, name = ''], [moves = 0], stashes] = await Promise.all([
    linesOf(repository, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    linesOf(repository, 'rev-list', '--walk-reflogs', '--count', 'HEAD', '--'),
    linesOf(repository, 'rev-list', '--walk-reflogs', 'refs/stash', '--'),
  ]);
  const branch = name.replace(/^(refs\/heads\/|HEAD$)/, '');
  return { commit, branch, moves: Number(moves), stashes };
}

/** The steps of HEAD since `then`. Without a reflog that has them all, there is one. */
async function headMoves(repository: Repository, then: Head, now: Head): Promise<Move[]> {
  if (!now.commit) return [];
  const count = Math.max(now.moves - then.moves, 0);
  const log = ['log', '--walk-reflogs', `--max-count=${count + 1}`, '--format=%H %gs', 'HEAD'];
  const entries = await linesOf(repository, ...log, '--');
  const commits = entries.map((entry) => entry.split(' ')[0] ?? '');
  const isLogged = commits[0] === now.commit && commits[count] === then.commit;
  if (!isLogged) return [{ from: then.commit, to: now.commit }];
  return commits.slice(0, count).map((to, index) => ({
    from: commits[index + 1],
    to,
    isCommit: /^\w+ commit(?: \((?:amend|initial)\))?:/.test(entries[index] ?? ''),
  }));
}

/** The ids of each rewritten file's versions. An id of zeros is its absence. */
async function versionsIn(repository: Repository, moves: Move[]): Promise<Map<string, string[]>> {
  const versions = new Map<string, string[]>();
  const nothing = await repository.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' });
  for (const { from = nothing, to } of moves) {
    const { stdout } = await repository.attempt(['diff-tree', '-r', '-z', from, to, '--']);
    const fields = splitNul(stdout);
    for (let at = 0; at < fields.length; at += 2) {
      const [header = '', path = ''] = fields.slice(at, at + 2);
      versions.set(path, [...(versions.get(path) ?? []), ...header.split(' ').slice(2, 4)]);
    }
  }
  return versions;
}

/** The hashes with which each file was committed since `then`. Undefined is its removal. */
export async function committedSince(
  repository: Repository,
  then: Head,
): Promise<Map<string, (string | undefined)[]>> {
  const moves = await headMoves(repository, then, await readHead(repository));
  const commits = moves.filter(({ isCommit }) => isCommit);
  const hashes = new Map<string, (string | undefined)[]>();
  const versions = await versionsIn(repository, commits);
  const isNewSide = (_: string, index: number): boolean => index % 2 === 1;
  const objects = await repository.objects([...versions.values()].flat().filter(isNewSide));
  for (const [path, ids] of versions) {
    const contents = ids.filter(isNewSide).map((id) => objects.get(id));
    hashes.set(
      path,
      contents.map((bytes) => bytes && hashOf(bytes)),
    );
  }
  return hashes;
}

/** Whether its files came from elsewhere, as those of a submodule do. */
export async function wasCloned(repository: Repository): Promise<boolean> {
  const entries = await linesOf(repository, 'log', '--walk-reflogs', '--format=%gs', 'HEAD', '--');
  return !!entries.at(-1)?.startsWith('clone:');
}

function describe(then: Head, now: Head, hasStashed: boolean): string {
  const place = ({ branch, commit = 'no commit' }: Head): string =>
    `${branch || 'a detached HEAD'} (${commit.slice(0, 9)})`;
  if (place(then) !== place(now)) return `HEAD moved from ${place(then)} to ${place(now)}`;
  return hasStashed ? 'HEAD was reset or the stash was used' : 'HEAD moved and came back';
}

/** `changed` has the hash of each changed file as it is now, or null where it is gone. */
export async function whatGitDid(
  repository: Repository,
  then: Head,
  changed: Map<string, string | null | undefined>,
): Promise<GitsDoing | undefined> {
  const now = await readHead(repository);
  if (JSON.stringify(now) === JSON.stringify(then)) return undefined;
  const stashes = [...now.stashes, ...then.stashes].filter(
    (id) => now.stashes.includes(id) !== then.stashes.includes(id),
  );
  // A stash's third parent has its untracked files.
  const stashMoves = stashes.flatMap((id) => [{ from: `${id}^`, to: id }, { to: `${id}^3` }]);
  // Work that the user commits meanwhile stays the task's.
  const rewrites = (await headMoves(repository, then, now)).filter(({ isCommit }) => !isCommit);
  const moves = [...rewrites, ...stashMoves];
  const versions = await versionsIn(repository, moves);
  const touched = [...changed.keys()].filter((path) => versions.has(path));
  const objects = await repository.objects(touched.flatMap((path) => versions.get(path) ?? []));
  const unclean = new Set((await readStatus(repository, '.')).map(({ path }) => path));
  const hashOfVersion = (id: string): string | null => {
    const bytes = objects.get(id);
    return bytes ? hashOf(bytes) : null;
  };
  const isGits = (path: string): boolean =>
    !unclean.has(path) ||
    !!versions.get(path)?.some((id) => hashOfVersion(id) === changed.get(path));
  const brought = new Set(touched.filter(isGits));
  return {
    what: describe(then, now, stashes.length > 0),
    brought,
    mixed: new Set(touched.filter((path) => !brought.has(path))),
  };
}
