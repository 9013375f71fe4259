import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessThrows, type Warning } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { isInside, relativePath } from '../base/paths.ts';
import { listSome } from '../base/text.ts';
import { Tree } from '../base/tree.ts';
import { type Head, readHead } from '../git/head.ts';
import type { Repository } from '../git/repository.ts';
import type { Stash } from '../git/stashes.ts';
import type { Blobs } from '../patch/blobs.ts';
import { type Change, type FileState, type Patch, without } from '../patch/patch.ts';
import type { Baseline } from './baseline-shape.ts';
import type { Measured } from './changes.ts';
import { stashesUsable, whatGitDid } from './what-git-did.ts';

export interface GitActivity {
  changes: Patch;
  /** The paths that only git changed. */
  brought: string[];
  /** Where HEAD stands now, by the folder of each repository. */
  heads: Map<string, Head>;
  warnings: Warning[];
}

/** The files, from the repository's root, whose edits during the task are now only in these stashes. */
async function stashedEdits(
  repository: Repository,
  stashes: Stash[],
  root: string,
  measured: Patch,
): Promise<string[]> {
  const stashed = stashes.flatMap(({ files }) => files);
  const objects = await repository.objects(stashed.map(({ to }) => to));
  const changes = new Map(measured.map((change) => [join(root, change.path), change]));
  const hashesAtStartAndEnd = (file: string): (string | undefined)[] => {
    const change = changes.get(file);
    if (change) return [change.before?.hash, change.after?.hash];
    return [linkStats(file)?.isFile() ? unlessThrows(() => hashOf(readFileSync(file))) : undefined];
  };
  const edited = stashed.filter(({ path, to }) => {
    const file = join(repository.root, path);
    const bytes = objects.get(to);
    return isInside(root, file) && !hashesAtStartAndEnd(file).includes(bytes && hashOf(bytes));
  });
  return [...new Set(edited.map(({ path }) => path))];
}

/**
 * Takes out of `measured` what a switch of branch, a pull or a stash did during the task.
 * `edited` has the absolute paths that the agent says it wrote.
 */
export async function setGitActivityApart(
  baseline: Baseline,
  { changes: measured, repositories }: Pick<Measured, 'changes' | 'repositories'>,
  blobs: Blobs,
  edited: ReadonlySet<string> = new Set(),
): Promise<GitActivity> {
  const tree = new Tree(baseline.root);
  const brought = new Set<string>();
  const mixed = new Set<string>();
  const heads = new Map<string, Head>();
  const warnings: Warning[] = [];
  const bytesOf = (state?: FileState | null): Buffer | undefined =>
    state?.hash && blobs.canRestore(state) ? blobs.read(state.hash) : undefined;
  for (const { folder, head } of baseline.repositories) {
    const repository = repositories.get(folder);
    if (!repository || !head) continue;
    const own = measured.filter(({ path }) => isInside(folder, path));
    const inRepository = ({ path }: Change): string =>
      relativePath(repository.root, tree.absolute(path));
    const byPath = new Map(own.map((change) => [inRepository(change), change]));
    const now = await readHead(repository);
    heads.set(folder, now);
    const stashes = await stashesUsable(repository, head, now);
    const madeHere = stashes.filter(
      ({ id, branch }) => !head.stashes.includes(id) && [head.branch, now.branch].includes(branch),
    );
    const stashed = await stashedEdits(repository, madeHere, baseline.root, measured);
    if (measured.length === 0 && stashed.length === 0) continue;
    const doing = await whatGitDid(repository, head, now, stashes, {
      hashes: new Map([...byPath].map(([path, { after }]) => [path, after ? after.hash : null])),
      editOf: (path) => [bytesOf(byPath.get(path)?.before), bytesOf(byPath.get(path)?.after)],
      covers: (path) => isInside(baseline.root, join(repository.root, path)),
      wasEdited: (path) => edited.has(join(repository.root, path)),
    });
    if (!doing) continue;
    for (const change of own) {
      if (doing.brought.has(inRepository(change))) brought.add(change.path);
      if (doing.mixed.has(inRepository(change))) mixed.add(change.path);
    }
    const sentences = [
      `${doing.what} during the task${folder === '.' ? '' : `, in ${folder}`}.`,
      doing.brought.size > 0 && "The files that git changed are not counted as the task's.",
      stashed.length > 0 &&
        `The stash took edits that were made during the task, and may be its work: ${listSome(stashed)}. "git stash pop" brings them back, and undo does not cover them.`,
      doing.mixed.size > 0 &&
        `Both git and the task changed these, so undo leaves them: ${listSome([...doing.mixed])}.`,
    ];
    warnings.push({ code: 'head_moved', message: sentences.filter(Boolean).join(' ') });
  }
  const changes = without(measured, brought).map(
    (change): Change => (mixed.has(change.path) ? { ...change, reason: 'mixed' } : change),
  );
  return { changes, brought: [...brought], heads, warnings };
}
