// What is known of an attempt, from its record and its measured changes.

import { basename, join, posix } from 'node:path';
import { isInside, relativePath } from '../../base/paths.ts';
import { TEST_FILE, touchedCheckInputs } from '../../judges/checks/inputs.ts';
import { diffStatOf } from '../../patch/diff.ts';
import {
  type Change,
  changedFilesOf,
  type Patch,
  pathsOf,
  rebase,
  without,
} from '../../patch/patch.ts';
import type { Plan } from '../../plan/shape.ts';
import type { Attempt, TaskResult } from '../../tasks/result.ts';
import { ignoredIn } from '../../work/selection.ts';
import type { Work } from '../../work/work.ts';

export function withResult(attempt: Attempt, result: TaskResult): Attempt {
  const { status, model, threadId, usage, repairs, durationMs, failure } = result;
  const checksPassed = result.checks?.every(({ passed }) => passed);
  const isUnchanged = result.changedFiles?.length === 0;
  const diffStat = isUnchanged ? { files: 0, added: 0, removed: 0 } : result.diffStat;
  const measured = { checksPassed, diffStat, repairs, usage, durationMs };
  return { ...attempt, status, model, threadId, ...measured, failure };
}

interface Examined {
  facts: Pick<Attempt, 'changedCheckInputs' | 'sourceLines'>;
  /** The work without what could sway a check, by paths from the top of the tree. */
  neutralChanges: Patch;
}

/** Pytest loads this file unasked, so a new one can switch the old tests off. */
function configuresTests(path: string): boolean {
  return basename(path) === 'conftest.py';
}

export async function examine(work: Work, { checks, cwd }: Plan): Promise<Examined> {
  const { root, blobs } = work;
  const { changes: all } = await work.content();
  // What a build made says nothing of the size of a fix.
  const ignored = await ignoredIn(root, pathsOf(all));
  const changes = without(all, ignored);
  const shown = ({ path }: Change): string => relativePath(cwd, join(root, path));
  const commands = checks.map(({ command }) =>
    command.map((word) => (isInside(root, word) ? relativePath(cwd, word) : word)),
  );
  const changed = changedFilesOf(rebase(changes, root, cwd));
  const { definitions } = touchedCheckInputs(changed, commands);
  const named = new Set(commands.flat().map((word) => posix.normalize(word)));

  const isTest = (change: Change): boolean => TEST_FILE.test(shown(change));
  const swaysChecks = (change: Change): boolean =>
    definitions.includes(shown(change)) ||
    configuresTests(change.path) ||
    (isTest(change) && !!change.before);
  // A new test may need the changes to a helper that are left out, and must not fail for that.
  const isNeutral = (change: Change): boolean =>
    !swaysChecks(change) && (!isTest(change) || named.has(shown(change)));

  const source = changes.filter((change) => !isTest(change));
  const { added, removed } = await diffStatOf(source, blobs);
  return {
    facts: {
      changedCheckInputs: changes.filter(swaysChecks).map(shown),
      sourceLines: added + removed,
    },
    neutralChanges: all.filter(isNeutral),
  };
}
