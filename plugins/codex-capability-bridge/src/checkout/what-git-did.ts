// What the user did with git while a task ran, which is none of the task's work.

import { hashOf } from '../base/hash.ts';
import { type Head, rewritesBetween } from '../git/head.ts';
import type { Repository } from '../git/repository.ts';
import { type Edit, isMergeOf, type Rewrite, readStashes, type Stash } from '../git/stashes.ts';
import { readStatus } from '../git/status.ts';
import { withCrlf } from '../patch/blobs.ts';

/** By paths from the repository's root. */
interface GitActivity {
  /** As in "HEAD moved from main to fix". */
  what: string;
  /** Files that are as git left them. */
  brought: Set<string>;
  /** Files that git rewrote, and that were edited too. */
  mixed: Set<string>;
}

/** What was measured, by paths from the repository's root. */
interface Seen {
  /** Of each changed file as it is now, or null where it is gone. */
  hashes: Map<string, string | null | undefined>;
  /** Of a changed file, as far as copies were kept. */
  editOf(path: string): Edit;
  /** Whether a change to this file would have been measured. */
  covers(path: string): boolean;
  /** Whether the agent's own events say that it wrote this file. */
  wasEdited(path: string): boolean;
}

interface Comparer {
  holds(path: string, id: string): boolean;
  isAsStashed(file: Rewrite): boolean;
}

/** All worktrees share one stash, but each use of it rewrites the index of the one where it happens. */
export async function stashesUsable(
  repository: Repository,
  then: Head,
  now: Head,
): Promise<Stash[]> {
  if (now.index === then.index) return [];
  return readStashes(repository, [...new Set([...then.stashes, ...now.stashes])]);
}

function describe(then: Head, now: Head, hasStashed: boolean): string {
  const place = ({ branch, commit = 'no commit' }: Head): string =>
    `${branch || 'a detached HEAD'} (${commit.slice(0, 9)})`;
  if (place(then) !== place(now)) return `HEAD moved from ${place(then)} to ${place(now)}`;
  return hasStashed ? 'HEAD was reset or the stash was used' : 'HEAD moved and came back';
}

/** Compares the changed files with the versions that these rewrites name. */
async function comparerFor(
  repository: Repository,
  seen: Seen,
  rewrites: Rewrite[],
): Promise<Comparer> {
  const objects = await repository.objects(rewrites.flatMap(({ from, to }) => [from, to]));
  const holds = (path: string, id: string): boolean => {
    const bytes = objects.get(id);
    if (!bytes) return seen.hashes.get(path) === null;
    return [bytes, withCrlf(bytes)].some((form) => hashOf(form) === seen.hashes.get(path));
  };
  const isAsStashed = ({ path, from, to }: Rewrite): boolean =>
    holds(path, to) || isMergeOf([objects.get(from), objects.get(to)], seen.editOf(path));
  return { holds, isAsStashed };
}

export async function whatGitDid(
  repository: Repository,
  then: Head,
  now: Head,
  stashes: Stash[],
  seen: Seen,
): Promise<GitActivity | undefined> {
  const hasMoved =
    now.commit !== then.commit || now.branch !== then.branch || now.moves !== then.moves;
  const isChanged = ({ path }: { path: string }): boolean => seen.hashes.has(path);
  const made = stashes.filter(({ id }) => !then.stashes.includes(id));
  const popped = stashes.filter(({ id }) => !now.stashes.includes(id));
  const mayBeApplied = stashes.filter(
    (stash) =>
      !made.includes(stash) &&
      stash.files.some(isChanged) &&
      stash.files.every((file) => isChanged(file) || !seen.covers(file.path)),
  );
  if (!hasMoved && made.length + popped.length + mayBeApplied.length === 0) return undefined;

  const changedIn = (some: Stash[]): Rewrite[] =>
    some.flatMap(({ files }) => files).filter(isChanged);
  const moved = hasMoved ? (await rewritesBetween(repository, then, now)).filter(isChanged) : [];
  const candidates = [...moved, ...changedIn([...made, ...popped, ...mayBeApplied])];
  const { holds, isAsStashed } = await comparerFor(repository, seen, candidates);
  // An apply leaves no record, so it is known by its result.
  const applied = mayBeApplied.filter((stash) =>
    changedIn([stash]).some((file) => isAsStashed(file) && !seen.wasEdited(file.path)),
  );
  const hasStashed = made.length + popped.length + applied.length > 0;
  if (!hasMoved && !hasStashed) return undefined;

  const unstashed = changedIn([...popped, ...applied]);
  // Edits that were stashed and then applied again are not git's.
  const stashed = changedIn(made).filter((file) => !isAsStashed(file));
  const touched = [...moved, ...unstashed, ...stashed];
  const status = touched.length > 0 ? await readStatus(repository, '.') : [];
  const unclean = new Set(status.map(({ path }) => path));
  const isGits = ({ path, from, to }: Rewrite): boolean =>
    !unclean.has(path) || holds(path, from) || holds(path, to);
  const brought = new Set(
    [...touched.filter(isGits), ...unstashed.filter(isAsStashed)].map(({ path }) => path),
  );
  return {
    what: describe(then, now, hasStashed),
    brought,
    mixed: new Set(touched.map(({ path }) => path).filter((path) => !brought.has(path))),
  };
}
