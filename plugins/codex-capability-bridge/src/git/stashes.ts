// What git's stashes hold.

import { isDeepStrictEqual } from 'node:util';
import { type Repository, splitNul } from './repository.ts';

/** The ids of a file's versions before and after a change. An id of zeros is its absence. */
export interface Rewrite {
  path: string;
  from: string;
  to: string;
}

export interface Stash {
  id: string;
  /** Where it was made. Empty on a detached HEAD. */
  branch: string;
  files: Rewrite[];
}

/** The output of `diff-tree -r -z`, by the commit that heads each part. With no heading, by "". */
export function parseRewrites(output: Buffer): Map<string, Rewrite[]> {
  let files: Rewrite[] = [];
  const byCommit = new Map([['', files]]);
  const fields = splitNul(output).values();
  for (const field of fields) {
    if (field.startsWith(':')) {
      const [, , from = '', to = ''] = field.split(' ');
      files.push({ path: fields.next().value ?? '', from, to });
    } else {
      files = [];
      byCommit.set(field, files);
    }
  }
  return byCommit;
}

/** Two runs of git, however many there are. */
export async function readStashes(repository: Repository, ids: string[]): Promise<Stash[]> {
  if (ids.length === 0) return [];
  const log = ['log', '--no-walk', '--ignore-missing', '-z', '--format=%H %P%n%s', '--stdin'];
  const listed = await repository.attempt(log, { input: `${ids.join('\n')}\n` });
  const stashes = splitNul(listed.stdout).map((entry) => {
    const [commits = '', subject = ''] = entry.split('\n');
    // A stash's third parent has its untracked files.
    const [id = '', base, , untracked = ''] = commits.split(' ');
    const branch = /^(?:WIP on|On) ([^: ]+):/.exec(subject)?.[1] ?? '';
    return { id, base, untracked, branch };
  });
  const lines = stashes.flatMap(({ id, base, untracked }) => [`${id} ${base}`, untracked]);
  const { stdout } = await repository.attempt(['diff-tree', '-r', '-z', '--root', '--stdin'], {
    input: `${lines.filter(Boolean).join('\n')}\n`,
  });
  const rewrites = parseRewrites(stdout);
  return stashes.map(({ id, untracked, branch }) => ({
    id,
    branch,
    files: [id, untracked].flatMap((commit) => rewrites.get(commit) ?? []),
  }));
}

/** A file before and after. Undefined is its absence. */
export type Edit = [before: Buffer | undefined, after: Buffer | undefined];

/** How many times more often each line is there afterwards. */
function lineBalance([before, after]: Edit): Map<string, number> {
  const balance = new Map<string, number>();
  const count = (bytes: Buffer | undefined, step: number): void => {
    for (const line of bytes?.toString('latin1').split(/\r?\n/) ?? [])
      balance.set(line, (balance.get(line) ?? 0) + step);
  };
  count(before, -1);
  count(after, 1);
  return new Map([...balance].filter(([, times]) => times !== 0));
}

/** Whether `made` is what git makes of a stashed edit in a file that has changed since: the same lines, or a conflict. */
export function isMergeOf(stashed: Edit, made: Edit): boolean {
  const balance = lineBalance(made);
  if ((balance.get('>>>>>>> Stashed changes') ?? 0) > 0) return true;
  return balance.size > 0 && isDeepStrictEqual(balance, lineBalance(stashed));
}
