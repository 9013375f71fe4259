// What of a denied path git's history holds anyway.

import { dirname, join, sep } from 'node:path';
import { isInside } from '../../base/paths.ts';
import { Repository, repositoryAround } from '../../git/repository.ts';
import { readIndex, readRewritten, readStatus, SUBMODULE_MODE } from '../../git/status.ts';
import type { DeniedPath } from './rules.ts';

/** The paths of a repository whose bytes on disk are those of its last commit, and those that are not. */
async function readCommitted(
  repository: Repository,
): Promise<{ committed: string[]; others: string[] }> {
  const [tracked, status, filtered] = await Promise.all([
    readIndex(repository, '.'),
    readStatus(repository, '.'),
    // Such as git-crypt, with which history holds no plain text.
    readRewritten(repository, []),
  ]);
  const unusual = tracked.filter(({ isHidden, mode }) => isHidden || mode === SUBMODULE_MODE);
  const others = new Set([...filtered, ...[...status, ...unusual].map(({ path }) => path)]);
  const committed = tracked.map(({ path }) => path).filter((path) => !others.has(path));
  const absolute = (path: string): string => join(repository.root, path);
  return { committed: committed.map(absolute), others: [...others].map(absolute) };
}

function isAtOrBelow(folder: string): (path: string) => boolean {
  return (path) => path === folder || path.startsWith(folder + sep);
}

/** Notes the uncommitted parts of each path in the project at `top` that has committed ones. */
export async function withUncommittedParts(
  denied: DeniedPath[],
  top: string,
): Promise<DeniedPath[]> {
  const rootOf = (path: string): string | undefined =>
    isInside(top, path) ? repositoryAround(dirname(path)) : undefined;
  const listings = new Map<string | undefined, { committed: string[]; others: string[] }>();
  for (const root of new Set(denied.map(({ path }) => rootOf(path)))) {
    const repository = root && (await Repository.open(root).catch(() => undefined));
    if (repository) listings.set(root, await readCommitted(repository));
  }
  return denied.map((each) => {
    const listing = listings.get(rootOf(each.path));
    const isPart = isAtOrBelow(each.path);
    if (!listing?.committed.some(isPart)) return each;
    return { ...each, uncommitted: listing.others.filter(isPart) };
  });
}

/** What a check cannot read. Under a rule of the file tools, it may read what is committed. */
export function deniedToChecks(denied: DeniedPath[] = []): DeniedPath[] {
  return denied.flatMap((each) => {
    const { rule, uncommitted } = each;
    if (rule.isOfSandbox || !uncommitted) return each;
    return uncommitted.map((path) => ({ path, rule }));
  });
}
