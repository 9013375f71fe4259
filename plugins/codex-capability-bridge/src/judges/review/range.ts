// What changed in a repository and its submodules, and what the commits say of it.

import { join } from 'node:path';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { warningIf } from '../../base/errors.ts';
import { isInside, isInsideAny, overlaps, relativePath } from '../../base/paths.ts';
import { paragraphs } from '../../base/text.ts';
import { Tree } from '../../base/tree.ts';
import { unchangedInLfs } from '../../git/lfs.ts';
import type { Repository } from '../../git/repository.ts';
import {
  findMovedAmong,
  type ListedChange,
  listChanges,
  type Range,
  readDiff,
} from './git-diff.ts';
import { type Excerpt, type Material, onlyNamed } from './material.ts';
import { excerptsOfDiff, missingFrom } from './patches.ts';
import { namesOf, type Scope, touchesAny } from './scope.ts';
import { openSubmodule, submodulesOf } from './submodules.ts';
import { listFiles, wholeFile } from './whole-files.ts';

const MAX_MESSAGES = 200;

type Changes = Omit<Material, 'subject'>;

async function readMessages(
  repository: Repository,
  { log }: Range,
  { cwd, denials }: Scope,
): Promise<string> {
  if (!log || ruleAgainst('read', repository.root, denials.rules)) return '';
  const flags = ['--reverse', `--max-count=${MAX_MESSAGES}`, '--encoding=UTF-8', '--format=%B'];
  const messages = await repository.text(['rev-list', ...flags, ...log, '--']);
  const where = isInside(repository.root, cwd) ? '' : ` in ${relativePath(cwd, repository.root)}`;
  return messages && `Commit messages${where}, oldest first:\n${messages}`;
}

/** Of the repository's own files, those in `wanted`, which are absolute. */
async function readExcerpts(
  repository: Repository,
  range: Range,
  { listed, untracked }: { listed: ListedChange[]; untracked: string[] },
  wanted: string[],
  cwd: string,
): Promise<Excerpt[]> {
  const { root } = repository;
  const deleted = listed.filter(({ status }) => status === 'D').map(({ path }) => path);
  const moved = await findMovedAmong(repository, range, untracked, deleted);
  const isAdded = ({ status }: ListedChange): boolean => status === 'A';
  // Git sees a move only if it looks at both of its sides.
  const mayHaveMoves = deleted.length > 0 && (moved.length > 0 || listed.some(isAdded));
  const below = wanted.filter((path) => isInside(root, path));
  const only = mayHaveMoves || isInsideAny(wanted, root) ? [] : below;
  const names = only.map((path) => relativePath(root, path));
  const { diff, wasCut } = await readDiff(repository, range, names, moved);
  const shown = excerptsOfDiff(diff, root, cwd);
  const cutOff = wasCut ? listed.map(({ path }) => join(root, path)) : [];
  const tree = new Tree(root);
  const covered = new Set(wasCut ? [] : moved);
  const added = untracked.filter((path) => !covered.has(path));
  return [
    ...shown,
    ...missingFrom(shown, cutOff).map(onlyNamed),
    ...added.flatMap((path) => wholeFile(tree, path, 'new', cwd)),
  ].filter((excerpt) => touchesAny(wanted, excerpt));
}

function sumOf(parts: Changes[]): Changes {
  return {
    description: paragraphs(parts.map(({ description }) => description)),
    excerpts: parts.flatMap(({ excerpts }) => excerpts),
    commits: parts.flatMap(({ commits = [] }) => commits),
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

export async function readRange(
  repository: Repository,
  range: Range,
  scope: Scope,
): Promise<Changes> {
  const { root } = repository;
  const { cwd, paths } = scope;
  const wanted = paths ?? [cwd];
  const [suspects, untracked, description] = await Promise.all([
    listChanges(repository, range),
    range.end ? [] : listFiles(repository, root, '--others'),
    readMessages(repository, range, scope),
  ]);
  const onDisk = suspects.filter(({ before, after }) => !range.end && before.mode === after.mode);
  const touched = await unchangedInLfs(
    repository,
    onDisk.map(({ path, before }) => ({ path, id: before.id })),
  );
  const listed = suspects.filter(({ path }) => !touched.has(path));
  const read = await readExcerpts(repository, range, { listed, untracked }, wanted, cwd);
  const excerpts = read.filter(({ path }) => !touched.has(relativePath(root, path)));
  const changed = [...listed.map(({ path }) => path), ...untracked].map((path) => join(root, path));
  const outside = paths ? [] : changed.filter((path) => !isInside(cwd, path));
  const elsewhere = missingFrom(excerpts, outside);
  const message = `Not reviewed, as they lie outside ${cwd}: ${namesOf(elsewhere, root)}. To include them, review from the top of the repository.`;
  const parts: Changes[] = [
    {
      description,
      excerpts,
      commits: range.end ? [{ root, id: range.end }] : [],
      warnings: warningIf(elsewhere.length > 0, 'review_partial', message),
    },
  ];
  for (const submodule of await submodulesOf(repository, range, listed)) {
    if (!wanted.some((path) => overlaps(path, submodule.root))) continue;
    const { inner, warnings } = await openSubmodule(submodule, !range.end);
    parts.push({ excerpts: [], warnings });
    if (inner) parts.push(await readRange(inner.repository, inner.range, scope));
  }
  return sumOf(parts);
}
