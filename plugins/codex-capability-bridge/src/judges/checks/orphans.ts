// A build seldom removes what it made of a source that is gone, so a check can go on passing with that.

import { posix } from 'node:path';
import { isCodeFile } from '../../access/secret-files.ts';
import { isPackageFolder } from '../../base/package-folders.ts';
import { isBuildFolder } from '../../base/tool-folders.ts';
import { foldersAbove, isUsuallyIgnored, Tree } from '../../base/tree.ts';
import { ignoredIn } from '../../git/status.ts';
import { invert, only, type Patch, pathsOf } from '../../patch/patch.ts';
import type { WorkSoFar } from '../work.ts';
import { isTestFile } from './file-roles.ts';
import type { Rerun } from './originals.ts';
import { type CheckRound, hasPassed } from './outcome.ts';

/** The same for `price.ts`, `price.d.ts` and `price$1.class`. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)[.$].*/, '');
}

function isCompiled(path: string): boolean {
  return isCodeFile(path) && !isTestFile(path) && !path.endsWith('.h');
}

function sharedStart(one: string[], other: string[]): number {
  const index = one.findIndex((name, at) => name !== other[at]);
  return index === -1 ? one.length : index;
}

/** Each folder that they share, from the top or from the file, counts for it, and each other of the source's against it. */
function likeness(source: string, output: string): number {
  const [own = [], other = []] = [source, output].map((path) => path.split('/').slice(0, -1));
  const shared = sharedStart(own, other) + sharedStart(own.toReversed(), other.toReversed());
  return 2 * shared - own.length;
}

/** The built files that are named after a deleted source, and that no other source explains as well. */
async function orphansOf({
  root,
  unproven,
}: WorkSoFar): Promise<{ source: string; output: string }[]> {
  const gone = pathsOf(unproven.filter(({ after }) => !after));
  if (gone.length === 0) return [];
  const tree = new Tree(root);
  const stems = new Set(gone.map(stemOf));
  const skips = (folder: string): boolean =>
    isUsuallyIgnored(folder) || isPackageFolder(tree.absolute(folder));
  const { files } = tree.walk('.', Number.POSITIVE_INFINITY, skips);
  const namesakes = files.filter((path) => stems.has(stemOf(path)));
  const ignored = await ignoredIn(root, [...gone, ...namesakes]);
  const added = new Set(pathsOf(unproven.filter(({ before }) => !before)));
  const isInBuild = (path: string): boolean =>
    foldersAbove(path).some((folder) => isBuildFolder(tree.absolute(folder)));
  const isBuilt = (path: string): boolean =>
    ignored.has(path) || (!added.has(path) && isInBuild(path));
  const byStem = new Map([...stems].map((stem): [string, string[]] => [stem, []]));
  for (const path of namesakes) byStem.get(stemOf(path))?.push(path);
  return gone
    .filter((source) => !isBuilt(source))
    .flatMap((source) => {
      const alike = byStem.get(stemOf(source)) ?? [];
      const hasItsName = (path: string): boolean => posix.basename(path) === posix.basename(source);
      const mayMake = (rival: string, output: string): boolean =>
        added.has(rival) || hasItsName(rival) || (isCompiled(rival) && !hasItsName(output));
      const rivals = alike.filter((path) => !isBuilt(path));
      const isOrphan = (output: string): boolean =>
        rivals.every(
          (rival) => !mayMake(rival, output) || likeness(rival, output) < likeness(source, output),
        );
      return alike
        .filter((path) => isBuilt(path) && isOrphan(path))
        .map((output) => ({ source, output }));
    });
}

/** For work that has passed. Gives the round in which it fails, once the output of its deleted sources is gone too. */
export async function tryWithoutOrphans(
  work: WorkSoFar,
  rerun: Rerun,
): Promise<{ round: CheckRound; outputs: string[] } | undefined> {
  const orphans = await orphansOf(work);
  if (orphans.length === 0) return undefined;
  const outputs = [...new Set(orphans.map(({ output }) => output))];
  const removal: Patch = outputs.map((path) => ({ path, before: null, after: null }));
  const round = await rerun(removal);
  if (hasPassed(round)) return undefined;
  // The deletion is the cause only if the checks can make those files from the source.
  const deletions = only(
    work.unproven,
    orphans.map(({ source }) => source),
  );
  for (const takenBack of [deletions, work.unproven])
    if (hasPassed(await rerun([...removal, ...invert(takenBack)]))) return { round, outputs };
  return undefined;
}
