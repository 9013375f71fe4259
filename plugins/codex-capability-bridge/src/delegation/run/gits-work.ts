import type { Warning } from '../../base/errors.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { Baseline } from '../../workspace/baseline.ts';
import type { Change } from '../../workspace/changes.ts';
import { Repository } from '../../workspace/git.ts';
import { whatGitDid } from '../../workspace/head.ts';
import { Tree } from '../../workspace/tree.ts';

interface Sorted {
  changes: Change[];
  /** The paths that only git changed. */
  brought: string[];
  warnings: Warning[];
}

/** Takes out of `measured` what a switch of branch, a pull or a stash did during the task. */
export async function setGitsWorkApart(baseline: Baseline, measured: Change[]): Promise<Sorted> {
  const tree = new Tree(baseline.root);
  const brought = new Set<string>();
  const mixed = new Set<string>();
  const warnings: Warning[] = [];
  for (const { folder, head } of measured.length > 0 ? baseline.repositories : []) {
    const repository = tree.isFolder(folder) && (await Repository.open(tree.absolute(folder)));
    if (!repository || !head) continue;
    const own = measured.filter(({ path }) => isInside(folder, path));
    const inRepository = ({ path }: Change): string =>
      relativePath(repository.root, tree.absolute(path));
    const hashes = new Map(
      own.map((change) => [inRepository(change), change.after ? change.after.hash : null]),
    );
    const deed = await whatGitDid(repository, head, hashes);
    if (!deed) continue;
    for (const change of own) {
      if (deed.brought.has(inRepository(change))) brought.add(change.path);
      if (deed.mixed.has(inRepository(change))) mixed.add(change.path);
    }
    const sentences = [
      `${deed.what} during the task${folder === '.' ? '' : `, in ${folder}`}.`,
      deed.brought.size > 0 && "The files that git changed are not counted as the task's.",
      deed.mixed.size > 0 &&
        `Both git and the task changed these, so undo leaves them: ${listSome([...deed.mixed])}.`,
    ];
    warnings.push({ code: 'head_moved', message: sentences.filter(Boolean).join(' ') });
  }
  const changes = measured
    .filter(({ path }) => !brought.has(path))
    .map((change) => (mixed.has(change.path) ? { ...change, isMixed: true } : change));
  return { changes, brought: [...brought], warnings };
}
