import { isAbsolute, resolve, win32 } from 'node:path';
import { closedObject } from '../../base/json-schema-parts.ts';
import { isInside, relativePath } from '../../base/paths.ts';
import type { AgentName } from '../../base/product.ts';
import { fieldsOf, type JsonObject } from '../../base/schema.ts';
import { SEVERITIES } from '../../base/severity.ts';
import type { Finding } from '../../tasks/result.ts';
import { codeAt, readLines } from './lines.ts';
import { ranked } from './matching.ts';
import type { ReviewedCommit } from './material.ts';

const FINDING = closedObject({
  severity: { type: 'string', enum: [...SEVERITIES] },
  title: { type: 'string' },
  file: { type: ['string', 'null'] },
  line: { type: ['integer', 'null'] },
  detail: { type: 'string' },
});

function reviewOf(finding: JsonObject): JsonObject {
  return closedObject({ summary: { type: 'string' }, findings: { type: 'array', items: finding } });
}

const WITH_ID = closedObject({ id: { type: ['string', 'null'] }, ...fieldsOf(FINDING.properties) });

export const REVIEW_SCHEMA = reviewOf(FINDING);
/** For a reviewer who is shown earlier findings. */
export const LATER_REVIEW_SCHEMA = reviewOf(WITH_ID);
/** A review is not thrown away for leaving out its summary, or what it could have set to null. */
export const ACCEPTED_REVIEW = {
  ...reviewOf({ ...WITH_ID, required: ['severity', 'title', 'detail'] }),
  required: ['findings'],
};

interface Review {
  summary?: string;
  findings: (Omit<Finding, 'id' | 'file' | 'line' | 'located' | 'code'> & {
    id?: string | null;
    file?: string | null;
    line?: number | null;
  })[];
}

/** The files that the reviewer saw. */
interface Reviewed {
  cwd: string;
  root: string;
  commits: ReviewedCommit[];
  reviewer: AgentName;
  /** Of the earlier findings. Any other id is made up. */
  knownIds: string[];
  isDenied(path: string): boolean;
}

/** Sorts a review's findings, and looks up each one's file and line. */
export async function toFindings(
  output: unknown,
  { cwd, root, commits, reviewer, knownIds, isDenied }: Reviewed,
): Promise<{ summary: string; findings: Finding[] }> {
  const review = output as Review;
  const files = new Map<string, string[] | undefined>();
  const locate = async (named: string, line?: number): Promise<Partial<Finding>> => {
    const path = resolve(cwd, named);
    const isNative = isAbsolute(named) || named.includes(win32.sep);
    const file = isNative && isInside(root, path) ? relativePath(cwd, path) : named;
    // A name that the model made up can be anything, a path with a NUL included.
    if (!files.has(path))
      files.set(path, await readLines(path, root, commits).catch(() => undefined));
    const lines = files.get(path);
    if (!lines || line === undefined) return { file, located: !!lines };
    const code = isDenied(path) ? undefined : codeAt(lines, line - 1);
    return { file, located: line >= 1 && line <= lines.length, code };
  };
  const findings: Finding[] = [];
  for (const { id, file, line: given, ...rest } of review.findings) {
    const line = given ?? undefined;
    const place = file ? await locate(file, line) : {};
    findings.push({
      id: knownIds.find((known) => known === id),
      ...rest,
      file: undefined,
      line,
      located: false,
      ...place,
      by: [reviewer],
    });
  }
  return {
    summary: review.summary || `Findings: ${findings.length || 'none'}.`,
    findings: ranked(findings),
  };
}
