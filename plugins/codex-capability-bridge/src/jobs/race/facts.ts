// What is known of an attempt, from its record and its measured changes.

import { join } from 'node:path';
import { relativePath } from '../../base/paths.ts';
import { ignoredIn } from '../../git/status.ts';
import { isTestFile } from '../../judges/checks/file-roles.ts';
import { diffStatOf } from '../../patch/diff.ts';
import { type Change, pathsOf } from '../../patch/patch.ts';
import type { Attempt, TaskResult } from '../../tasks/result.ts';
import type { Work } from '../../work/work.ts';

export function withResult(attempt: Attempt, result: TaskResult): Attempt {
  const { status, model, threadId, usage, repairs, durationMs, failure } = result;
  const checksPassed = result.checks?.every(({ passed }) => passed);
  const isUnchanged = result.changedFiles?.length === 0;
  const diffStat = isUnchanged ? { files: 0, added: 0, removed: 0 } : result.diffStat;
  const { changedCheckInputs = [], passedWithOriginals } = result;
  const measured = {
    checksPassed,
    changedCheckInputs,
    passedWithOriginals,
    diffStat,
    repairs,
    usage,
    durationMs,
  };
  return { ...attempt, status, model, threadId, ...measured, failure };
}

/** The lines that it added or removed outside tests. What a build made says nothing of the size of a fix. */
export async function sourceLinesOf(work: Work): Promise<number> {
  const { root, blobs, record } = work;
  const { changes } = await work.content();
  const ignored = await ignoredIn(root, pathsOf(changes));
  const isSource = ({ path }: Change): boolean =>
    !ignored.has(path) && !isTestFile(relativePath(record.cwd, join(root, path)));
  const { added, removed } = await diffStatOf(changes.filter(isSource), blobs);
  return added + removed;
}
