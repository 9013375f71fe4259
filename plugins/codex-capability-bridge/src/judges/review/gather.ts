import type { Roots } from '../../access/roots.ts';
import { invalid } from '../../base/errors.ts';
import type { ReviewTarget } from '../../kinds/request.ts';
import { ofGivenChange } from './given-change.ts';
import type { Material } from './material.ts';
import { ofBranch, ofCommit, ofUncommitted } from './repository.ts';
import type { Scope } from './scope.ts';
import { ofWholeFiles } from './whole-files.ts';

/** `paths` narrows any of the others but `text`. */
export function refuseSeveralTargets({ base, commit, taskId, text, paths }: ReviewTarget): void {
  const targets = { base, commit, taskId, paths: text === undefined ? undefined : paths, text };
  const given = Object.entries(targets).filter(([, value]) => value !== undefined);
  if (given.length <= 1) return;
  throw invalid(
    `A review takes one target, not ${given.map(([key]) => `"${key}"`).join(' and ')}.`,
    'Keep one of them.',
  );
}

/** Picks the source of what is to be reviewed. */
export async function gatherMaterial(
  target: ReviewTarget,
  place: Omit<Scope, 'paths'>,
  roots: Roots,
): Promise<Material> {
  const { cwd } = place;
  refuseSeveralTargets(target);
  const { base, commit, text, change } = target;
  if (text !== undefined) return { subject: 'this plan', text, excerpts: [], warnings: [] };
  const resolving = target.paths?.map((name) => roots.resolveInside(cwd, name, 'The path'));
  const paths = resolving && (await Promise.all(resolving));
  const scope = { ...place, paths };
  if (change) return ofGivenChange(change, scope);
  if (commit !== undefined) return ofCommit(commit, scope);
  if (base !== undefined) return ofBranch(base, scope);
  return paths ? ofWholeFiles(paths, cwd) : ofUncommitted(scope);
}
