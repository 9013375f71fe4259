// The sources that git has: uncommitted work, a branch and a commit.

import { invalid, warningIf } from '../../base/errors.ts';
import { isInside } from '../../base/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { forkPoints, unknownRevision } from './fork-point.ts';
import type { Material } from './material.ts';
import { readRange } from './range.ts';
import { narrowed, type Scope } from './scope.ts';

async function repositoryOf({ cwd, paths = [], git }: Scope): Promise<Repository> {
  const repository = await git.openOrRefuse();
  if (!repository) {
    throw invalid(
      `${cwd} is not in a git repository, so it has no diff.`,
      'Give "paths" or "text" instead.',
    );
  }
  const outside = paths.find((path) => !isInside(repository.root, path));
  if (!outside) return repository;
  throw invalid(
    `${outside} is outside the repository ${repository.root}.`,
    'Review it in a call of its own, with its repository as "cwd".',
  );
}

export async function ofUncommitted(scope: Scope): Promise<Material> {
  const repository = await repositoryOf(scope);
  const start = (await repository.commit('HEAD')) ?? (await repository.emptyTree());
  return { subject: 'the uncommitted changes', ...(await readRange(repository, { start }, scope)) };
}

export async function ofBranch(base: string, scope: Scope): Promise<Material> {
  const repository = await repositoryOf(scope);
  const points = await forkPoints(repository, base);
  const start = points[0] as string;
  const log = ['HEAD', '--not', ...points];
  const changes = await readRange(repository, { start, log }, scope);
  const message = `The branch has merged lines of "${base}" that no single commit joins, so the review includes some of that work. Bringing "${base}" up to date and merging it cures this.`;
  const warnings = [...changes.warnings, ...warningIf(points.length > 1, 'review_wider', message)];
  const subject = `the changes since ${base} (${start.slice(0, 12)})`;
  return narrowed({ ...changes, subject, warnings }, scope);
}

/** At the edge of a shallow clone, only the commit's own text shows that it has a parent. */
async function firstParent(repository: Repository, id: string): Promise<string> {
  const [header = ''] = (await repository.text(['cat-file', 'commit', id])).split('\n\n');
  const parent = /^parent (\w+)$/m.exec(header)?.[1];
  if (!parent) return repository.emptyTree();
  if (await repository.commit(parent)) return parent;
  throw invalid(
    `This shallow clone lacks the parent of ${id.slice(0, 12)}, so what that commit changed is not known.`,
    'Run: git fetch --deepen=1',
  );
}

export async function ofCommit(name: string, scope: Scope): Promise<Material> {
  const repository = await repositoryOf(scope);
  const end = await repository.commit(name);
  if (!end) throw unknownRevision(name, 'Look at "git log --all", and fetch it if it is remote.');
  const range = { start: await firstParent(repository, end), end, log: ['--max-count=1', end] };
  const changes = await readRange(repository, range, scope);
  return narrowed({ subject: `commit ${end}`, ...changes }, scope);
}
