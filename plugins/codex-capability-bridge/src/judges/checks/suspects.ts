// Sorts a task's changes by whether they could make a check pass that should fail.

import { join } from 'node:path';
import { paced } from '../../base/pace.ts';
import { relativePath } from '../../base/paths.ts';
import { isUsuallyIgnored, Tree } from '../../base/tree.ts';
import { MAX_FILES_OUTSIDE_GIT } from '../../checkout/baseline.ts';
import { buildProductsAmong } from '../../checkout/fresh-times.ts';
import { Repository, splitNul } from '../../git/repository.ts';
import { type Change, only, type Patch, pathsOf, sameState, without } from '../../patch/patch.ts';
import type { WorkSoFar } from '../work.ts';
import { Examination } from './examination.ts';

export interface Suspects {
  /** Steps that put tests, and what defines a check, back as they were. */
  restoring: Patch;
  /** New tests that can do nothing but pass or fail. */
  plainTests: Patch;
  /** Other files that may have switched tests off. */
  doubtful: string[];
  /** What the checks run, as text. */
  definitionText: string;
}

async function filesIn(root: string): Promise<string[]> {
  const repository = await Repository.open(root).catch(() => undefined);
  if (!repository) return new Tree(root).walk('.', MAX_FILES_OUTSIDE_GIT, isUsuallyIgnored).files;
  const listing = await repository.bytes([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  return splitNul(listing).map((path) => relativePath(root, join(repository.root, path)));
}

export async function suspectsIn(
  work: WorkSoFar,
  cwd: string,
  commands: string[][],
): Promise<Suspects> {
  const { root, unproven } = work;
  const examination = new Examination(
    work,
    cwd,
    unproven.length > 0 ? await filesIn(root) : [],
    commands,
  );
  const products = await buildProductsAmong(root, pathsOf(unproven));
  // What a build has made of a test is made again.
  const changes = unproven.filter(({ path }) => !products.has(path));
  const restoring: Change[] = [];
  const plainTests: Change[] = [];
  const doubtful: string[] = [];
  const staying: Change[] = [];
  for await (const change of paced(changes)) {
    const { path, after } = change;
    const neutral = examination.neutralStateOf(change);
    if (examination.isPlainTest(change)) plainTests.push(change);
    else if (!sameState(neutral, after)) restoring.push({ path, before: after, after: neutral });
    else staying.push(change);
  }
  // A new file stays where what stays needs it. The list grows while it is gone through.
  let unneeded: Patch = only(changes, pathsOf(restoring)).filter(({ before }) => !before);
  for await (const user of paced(staying)) {
    const needed = examination.neededBy(user, unneeded);
    staying.push(...needed);
    unneeded = without(unneeded, pathsOf(needed));
    if (examination.isDoubtful(user)) doubtful.push(user.path);
  }
  const own = examination.definitions.filter((name) => !name.includes('/'));
  const texts = [...own, ...examination.scripts].map((name) => examination.originalText(name));
  return {
    restoring: without(restoring, pathsOf(staying)),
    plainTests,
    doubtful,
    definitionText: [...commands.flat(), ...texts].join(' '),
  };
}
