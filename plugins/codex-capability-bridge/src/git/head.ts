// Where HEAD and the stash stand, and which files git rewrote as HEAD moved.

import { linkStats, stampOf } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { number, optional, type Schema } from '../base/schema.ts';
import { anyText, stored, texts } from '../base/stored.ts';
import type { Repository } from './repository.ts';
import { parseRewrites, type Rewrite } from './stashes.ts';

export interface Head {
  /** Absent before the first commit. */
  commit?: string;
  /** Empty where HEAD is detached. */
  branch: string;
  /** The length of HEAD's reflog. */
  moves: number;
  stashes: string[];
  /** Changes whenever git writes its index. */
  index?: string;
}

export const headSchema: Schema<Head> = stored({
  commit: optional(anyText),
  branch: anyText,
  moves: number(),
  stashes: texts,
  index: optional(anyText),
});

/** Two commits between which git rewrote the files. With no `from`, it brought all of `to`. */
interface Move {
  from?: string;
  to: string;
  /** A plain commit, which rewrites no file. */
  isCommit?: boolean;
}

export async function readHead(repository: Repository): Promise<Head> {
  const stats = linkStats(repository.indexFile);
  const [[commit, name = ''], [moves = 0], stashes] = await Promise.all([
    repository.lines('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    repository.lines('rev-list', '--walk-reflogs', '--count', 'HEAD', '--'),
    repository.lines('rev-list', '--walk-reflogs', 'refs/stash', '--'),
  ]);
  const branch = name.replace(/^(refs\/heads\/|HEAD$)/, '');
  return { commit, branch, moves: Number(moves), stashes, index: stats && stampOf(stats) };
}

/** The steps of HEAD since `then`. Without a reflog that has them all, there is one. */
async function headMoves(repository: Repository, then: Head, now: Head): Promise<Move[]> {
  if (!now.commit) return [];
  const count = Math.max(now.moves - then.moves, 0);
  const log = ['log', '--walk-reflogs', `--max-count=${count + 1}`, '--format=%H %gs', 'HEAD'];
  const entries = await repository.lines(...log, '--');
  const commits = entries.map((entry) => entry.split(' ')[0] ?? '');
  const isLogged = commits[0] === now.commit && commits[count] === then.commit;
  if (!isLogged) return [{ from: then.commit, to: now.commit }];
  return commits.slice(0, count).map((to, index) => ({
    from: commits[index + 1],
    to,
    isCommit: /^\w+ commit(?: \((?:amend|initial)\))?:/.test(entries[index] ?? ''),
  }));
}

async function filesOf(repository: Repository, moves: Move[]): Promise<Rewrite[]> {
  const nothing = await repository.emptyTree();
  const all: Rewrite[][] = [];
  for (const { from = nothing, to } of moves) {
    const { stdout } = await repository.attempt(['diff-tree', '-r', '-z', from, to, '--']);
    all.push(...parseRewrites(stdout).values());
  }
  return all.flat();
}

/** A plain commit rewrites no file, so work that the user commits meanwhile stays the task's. */
export async function rewritesBetween(
  repository: Repository,
  then: Head,
  now: Head,
): Promise<Rewrite[]> {
  const moves = await headMoves(repository, then, now);
  const rewriting = moves.filter(({ isCommit }) => !isCommit);
  return filesOf(repository, rewriting);
}

/** The hashes with which each file was committed in that time. Undefined is its removal. */
export async function committedBetween(
  repository: Repository,
  then: Head,
  now: Head,
): Promise<Map<string, (string | undefined)[]>> {
  const moves = await headMoves(repository, then, now);
  const commits = moves.filter(({ isCommit }) => isCommit);
  const rewrites = await filesOf(repository, commits);
  const objects = await repository.objects(rewrites.map(({ to }) => to));
  const hashes = new Map<string, (string | undefined)[]>();
  for (const { path, to } of rewrites) {
    const bytes = objects.get(to);
    hashes.set(path, [...(hashes.get(path) ?? []), bytes && hashOf(bytes)]);
  }
  return hashes;
}

/** Whether its files came from elsewhere, as those of a submodule do. */
export async function wasCloned(repository: Repository): Promise<boolean> {
  const entries = await repository.lines('log', '--walk-reflogs', '--format=%gs', 'HEAD', '--');
  return !!entries.at(-1)?.startsWith('clone:');
}
