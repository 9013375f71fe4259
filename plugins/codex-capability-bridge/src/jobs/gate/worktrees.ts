// A linked worktree is a project of its own, also where it lies inside another.

import { join } from 'node:path';
import { linkStats } from '../../base/files.ts';
import { isInside } from '../../base/paths.ts';
import type { Baseline } from '../../checkout/baseline-shape.ts';
import { Repository } from '../../git/repository.ts';

export async function worktreesBelow(root: string): Promise<string[]> {
  const repository = await Repository.open(root).catch(() => undefined);
  const all = (await repository?.worktrees()) ?? [];
  return all.filter((folder) => folder !== root && isInside(root, folder));
}

/** The commit at which `folder` began, if it is in a worktree that was made since the baseline. */
export async function startOfNewWorktree(
  folder: string,
  { takenAt }: Baseline,
): Promise<string | undefined> {
  const repository = await Repository.open(folder);
  const link = repository && linkStats(join(repository.root, '.git'));
  if (!repository || !link?.isFile() || link.mtimeMs < takenAt) return undefined;
  const moves = await repository.text(['rev-list', '--walk-reflogs', 'HEAD', '--']);
  return moves.split('\n').at(-1) || undefined;
}
