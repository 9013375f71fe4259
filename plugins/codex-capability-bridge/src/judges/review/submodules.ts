// To its parent, a submodule is one line. This finds the change behind that line.

import { join } from 'node:path';
import { type Warning, warningIf } from '../../base/errors.ts';
import { isRepositoryRoot, Repository } from '../../git/repository.ts';
import { readIndex, SUBMODULE_MODE } from '../../git/status.ts';
import type { ListedChange, Range } from './git-diff.ts';

interface Submodule {
  root: string;
  /** The commits that the parent points at. Absent where the pointer is new, or has not moved. */
  moved?: { from: string; to: string };
}

interface Opened {
  inner?: { repository: Repository; range: Range };
  warnings: Warning[];
}

/** Those whose pointer moved, and in a working tree all others too, since any may hold edits. */
export async function submodulesOf(
  repository: Repository,
  range: Range,
  listed: ListedChange[],
): Promise<Submodule[]> {
  const found = new Map<string, Submodule['moved']>();
  const indexed = range.end ? [] : await readIndex(repository, '.', true);
  for (const { path, mode } of indexed) if (mode === SUBMODULE_MODE) found.set(path, undefined);
  for (const { path, before, after } of listed) {
    if (before.mode === SUBMODULE_MODE && after.mode === SUBMODULE_MODE)
      found.set(path, { from: before.id, to: after.id });
  }
  return Array.from(found, ([path, moved]) => ({ root: join(repository.root, path), moved }));
}

/** Of a submodule that is new, only the edits count: its history is someone else's work. */
export async function openSubmodule(
  { root, moved }: Submodule,
  inWorkingTree: boolean,
): Promise<Opened> {
  const unseen = (cure: string): Warning[] =>
    warningIf(
      moved,
      'review_partial',
      `The submodule ${root} points at another commit, and what lies between was not reviewed. ${cure}`,
    );
  const repository = isRepositoryRoot(root) ? await Repository.open(root) : undefined;
  if (repository?.root !== root)
    return { warnings: unseen('To check it out, run: git submodule update --init --recursive') };
  const head = await repository.commit('HEAD');
  const onlyEdits = inWorkingTree && head ? { repository, range: { start: head } } : undefined;
  if (!moved || !head) return { inner: onlyEdits, warnings: [] };

  const tip = inWorkingTree ? head : moved.to;
  const missing: string[] = [];
  for (const id of [moved.from, tip]) if (!(await repository.commit(id))) missing.push(id);
  if (missing.length > 0) {
    const cure = `To fetch it, run this in that folder: git fetch origin ${missing.join(' ')}`;
    return { inner: onlyEdits, warnings: unseen(cure) };
  }
  const end = inWorkingTree ? undefined : tip;
  const range = { start: moved.from, end, log: [tip, '--not', moved.from] };
  return { inner: { repository, range }, warnings: [] };
}
