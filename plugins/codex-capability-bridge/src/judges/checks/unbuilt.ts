// Finds the build folder that a check expected, and that a copy of the project does not have.

import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isInside, relativePath } from '../../base/paths.ts';
import { candidatesIn } from '../../base/tool-folders.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { isReport, linesOf } from './complaints.ts';
import type { Site } from './site.ts';

const NOT_THERE = /no such file|not a directory|not found|does not exist|can't cd/i;

/** A path with spaces is cut into words, so the working folder is taken out first. */
function missedPaths({ command, output }: CheckResult, cwd: string): string[] {
  const wordsOf = (text: string): string[] => text.replaceAll(cwd, '.').split(/[\s'"‘’`:]+/);
  const given = command.flatMap(wordsOf);
  // "build" is also a word of prose.
  const isPath = (word: string): boolean => /[\\/]/.test(word) || given.includes(word);
  return linesOf(output)
    .filter((line) => isReport(line) && NOT_THERE.test(line))
    .flatMap(wordsOf)
    .filter(isPath)
    .map((word) => resolve(cwd, word));
}

/** Only the first failure counts: a later check may miss what a broken build did not make. */
export function missedBuildFolder(results: CheckResult[], site: Site): string | undefined {
  const { access, mirrored } = site;
  const first = results.find(({ passed }) => !passed);
  if (!first || !mirrored) return undefined;
  const missed = missedPaths(first, access.cwd);
  const isMissed = (folder: string): boolean =>
    !existsSync(folder) && missed.some((path) => isInside(folder, path));
  const usersCwd = join(mirrored.source, relative(mirrored.root, access.cwd));
  return candidatesIn(usersCwd, false)
    .map((path) => relativePath(usersCwd, path))
    .find((name) => isMissed(join(access.cwd, name)));
}
