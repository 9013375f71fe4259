import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { targetStats } from '../../base/files.ts';
import { closedObject } from '../../base/json-schema-parts.ts';
import { MIB } from '../../base/limits.ts';
import { isInside, realPath, relativePath } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import type { Finding, Severity } from '../../tasks/result.ts';
import { Repository } from '../../workspace/git.ts';

const SEVERITIES: Severity[] = ['critical', 'high', 'medium', 'low'];
const MAX_FILE_BYTES = 64 * MIB;

const FINDING = closedObject({
  severity: { type: 'string', enum: SEVERITIES },
  title: { type: 'string' },
  file: { type: ['string', 'null'] },
  line: { type: ['integer', 'null'] },
  detail: { type: 'string' },
});

function reviewOf(finding: JsonObject): JsonObject {
  return closedObject({ summary: { type: 'string' }, findings: { type: 'array', items: finding } });
}

export const REVIEW_SCHEMA = reviewOf(FINDING);
/** A review is not thrown away for leaving out its summary, or what it could have set to null. */
export const ACCEPTED_REVIEW = {
  ...reviewOf({ ...FINDING, required: ['severity', 'title', 'detail'] }),
  required: ['findings'],
};

interface Review {
  summary?: string;
  findings: (Omit<Finding, 'file' | 'line' | 'located'> & {
    file?: string | null;
    line?: number | null;
  })[];
}

async function readInCommit(
  cwd: string,
  path: string,
  commit: string,
): Promise<Buffer | undefined> {
  const repository = await Repository.open(cwd);
  if (!repository) return undefined;
  const name = `${commit}:${relativePath(repository.root, path)}`;
  const { code, stdout } = await repository.attempt(['cat-file', 'blob', name], {
    maxBytes: MAX_FILE_BYTES,
  });
  return code === 0 ? stdout : undefined;
}

function readInProject(root: string, path: string): Buffer | undefined {
  const stats = targetStats(path);
  const isReadable =
    stats?.isFile() && stats.size <= MAX_FILE_BYTES && isInside(root, realPath(path));
  return isReadable ? readFileSync(path) : undefined;
}

async function countLines(
  cwd: string,
  root: string,
  file: string,
  commit?: string,
): Promise<number | undefined> {
  const path = resolve(cwd, file);
  const bytes = commit ? await readInCommit(cwd, path, commit) : readInProject(root, path);
  if (!bytes?.length) return bytes?.length;
  return bytes.toString('latin1').replace(/\n$/, '').split('\n').length;
}

/** Sorts a review's findings, and checks that each one's file and line exist, in `commit` or else on disk. */
export async function toFindings(
  output: unknown,
  cwd: string,
  root: string,
  commit?: string,
): Promise<{ summary: string; findings: Finding[] }> {
  const review = output as Review;
  const counts = new Map<string, number | undefined>();
  const findings: Finding[] = [];
  for (const { file, line, ...rest } of review.findings) {
    // A name that the model made up can be anything, a path with a NUL included.
    if (file && !counts.has(file))
      counts.set(file, await countLines(cwd, root, file, commit).catch(() => undefined));
    const lines = file ? counts.get(file) : undefined;
    const located =
      lines !== undefined && (typeof line !== 'number' || (line >= 1 && line <= lines));
    findings.push({ ...rest, file: file ?? undefined, line: line ?? undefined, located });
  }
  findings.sort(
    (one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity),
  );
  return { summary: review.summary || `Findings: ${findings.length || 'none'}.`, findings };
}
