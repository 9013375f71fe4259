// The lines that findings point at.

import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isFolder, targetStats } from '../../base/files.ts';
import { MIB } from '../../base/limits.ts';
import { ancestors, isInside, realPath, relativePath } from '../../base/paths.ts';
import { HIDDEN_LINE, LONGEST_SECRET, redact } from '../../base/redact.ts';
import { Repository } from '../../git/repository.ts';
import { readIndex } from '../../git/status.ts';
import type { ReviewedCommit } from './material.ts';

const MAX_FILE_BYTES = 64 * MIB;

async function readBlob(repository: Repository, name: string): Promise<Buffer | undefined> {
  const options = { maxBytes: MAX_FILE_BYTES };
  const { code, stdout } = await repository.attempt(['cat-file', 'blob', name], options);
  return code === 0 ? stdout : undefined;
}

/** A submodule comes after its parent in `commits`. */
async function readInCommit(path: string, commits: ReviewedCommit[]): Promise<Buffer | undefined> {
  const commit = commits.findLast(({ root }) => isInside(root, path));
  const repository = commit && (await Repository.open(commit.root));
  return repository && readBlob(repository, `${commit.id}:${relativePath(commit.root, path)}`);
}

/** A sparse checkout has files that are only in git. */
async function readSparse(path: string): Promise<Buffer | undefined> {
  const repository = await Repository.open(ancestors(dirname(path)).find(isFolder) ?? path);
  if (!repository) return undefined;
  const name = relativePath(repository.root, path);
  const entries = await readIndex(repository, name, true);
  const entry = entries.find((each) => each.path === name && each.isHidden);
  return entry && readBlob(repository, entry.id);
}

async function readInProject(path: string, root: string): Promise<Buffer | undefined> {
  if (!isInside(root, realPath(path))) return undefined;
  const stats = targetStats(path);
  if (!stats) return readSparse(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : undefined;
}

/** Undefined where there is no such file: in `commits`, or with none, in the project at `root`. */
export async function readLines(
  path: string,
  root: string,
  commits: ReviewedCommit[],
): Promise<string[] | undefined> {
  const bytes = await (commits.length > 0
    ? readInCommit(path, commits)
    : readInProject(path, root));
  if (!bytes) return undefined;
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/**
 * The line for a finding, which the task's log then masks and cuts. The log cannot know a secret
 * that shows only by the lines around it, as inside a private key, so such a line is hidden here.
 */
export function codeAt(lines: string[], index: number): string | undefined {
  const line = lines[index]?.slice(0, 2 * LONGEST_SECRET);
  if (line === undefined || line.includes('\0')) return undefined;
  const before = lines.slice(0, index).join('\n');
  const after = lines.slice(index + 1).join('\n');
  const around = [before.slice(-LONGEST_SECRET), line, after.slice(0, LONGEST_SECRET)].join('\n');
  return redact(around).includes(redact(line)) ? line : HIDDEN_LINE;
}
