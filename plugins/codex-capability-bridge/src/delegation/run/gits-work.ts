import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessThrows, type Warning } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import { listSome } from '../../base/text.ts';
import type { Baseline } from '../../workspace/baseline.ts';
import { hashOf } from '../../workspace/blobs.ts';
import type { Change } from '../../workspace/changes.ts';
import { Repository, splitNul } from '../../workspace/git.ts';
import { type Head, readHead, whatGitDid } from '../../workspace/head.ts';
import { Tree } from '../../workspace/tree.ts';

interface Sorted {
  changes: Change[];
  /** The paths that only git changed. */
  brought: string[];
  warnings: Warning[];
}

/** Each file in the stashes that were made here since `then`, with the id of its version there. */
async function newlyStashed(
  repository: Repository,
  then: Head,
): Promise<{ path: string; id: string }[]> {
  const now = await readHead(repository);
  const branches = [then.branch, now.branch].map((branch) => branch || '(no branch)');
  const files = [];
  for (const stash of now.stashes.filter((id) => !then.stashes.includes(id))) {
    // All worktrees of a repository share one stash.
    const subject = await repository.text(['log', '-1', '--format=%s', stash, '--']);
    if (!branches.includes(/^(?:WIP on|On) ([^:]+):/.exec(subject)?.[1] ?? '')) continue;
    // A stash's third parent has its untracked files.
    for (const range of [
      [`${stash}^`, stash],
      ['--root', '--no-commit-id', `${stash}^3`],
    ]) {
      const { stdout } = await repository.attempt(['diff-tree', '-r', '-z', ...range, '--']);
      const fields = splitNul(stdout);
      for (let at = 0; at < fields.length; at += 2) {
        const [header = '', path = ''] = fields.slice(at, at + 2);
        files.push({ path, id: header.split(' ')[3] ?? '' });
      }
    }
  }
  return files;
}

/** The files, from the repository's root, that were edited during the task and then stashed. */
async function stashedEdits(
  repository: Repository,
  then: Head,
  root: string,
  measured: Change[],
): Promise<string[]> {
  const stashed = await newlyStashed(repository, then);
  const objects = await repository.objects(stashed.map(({ id }) => id));
  const changes = new Map(measured.map((change) => [join(root, change.path), change]));
  const hashAtStart = (file: string): string | undefined => {
    const change = changes.get(file);
    if (change) return change.before?.hash;
    return linkStats(file)?.isFile() ? unlessThrows(() => hashOf(readFileSync(file))) : undefined;
  };
  const edited = stashed.filter(({ path, id }) => {
    const file = join(repository.root, path);
    const bytes = objects.get(id);
    return isInside(root, file) && (bytes && hashOf(bytes)) !== hashAtStart(file);
  });
  return [...new Set(edited.map(({ path }) => path))];
}

/** Takes out of `measured` what a switch of branch, a pull or a stash did during the task. */
export async function setGitsWorkApart(baseline: Baseline, measured: Change[]): Promise<Sorted> {
  const tree = new Tree(baseline.root);
  const brought = new Set<string>();
  const mixed = new Set<string>();
  const warnings: Warning[] = [];
  for (const { folder, head } of baseline.repositories) {
    const repository = tree.isFolder(folder) && (await Repository.open(tree.absolute(folder)));
    if (!repository || !head) continue;
    const own = measured.filter(({ path }) => isInside(folder, path));
    const inRepository = ({ path }: Change): string =>
      relativePath(repository.root, tree.absolute(path));
    const hashes = new Map(
      own.map((change) => [inRepository(change), change.after ? change.after.hash : null]),
    );
    const stashed = await stashedEdits(repository, head, baseline.root, measured);
    if (measured.length === 0 && stashed.length === 0) continue;
    const deed = await whatGitDid(repository, head, hashes);
    if (!deed) continue;
    for (const change of own) {
      if (deed.brought.has(inRepository(change))) brought.add(change.path);
      if (deed.mixed.has(inRepository(change))) mixed.add(change.path);
    }
    const sentences = [
      `${deed.what} during the task${folder === '.' ? '' : `, in ${folder}`}.`,
      deed.brought.size > 0 && "The files that git changed are not counted as the task's.",
      stashed.length > 0 &&
        `The stash took edits that were made during the task, and may be its work: ${listSome(stashed)}. "git stash pop" brings them back, and undo does not cover them.`,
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
