// What every source of a review gives.

import type { Warning } from '../../base/errors.ts';
import type { Finding } from '../../tasks/result.ts';

/** One file's part in a review. Its paths are absolute. */
export interface Excerpt {
  path: string;
  movedFrom?: string;
  /** The file only has another name, which matters least where room is short. */
  isOnlyMoved?: boolean;
  /** Undefined where it is not text, or is longer than `maxChars`. */
  quote(maxChars: number): string | undefined;
}

/** A repository, and the commit of it that is reviewed. */
export interface ReviewedCommit {
  root: string;
  id: string;
}

export interface Material {
  /** As in "Review the uncommitted changes". */
  subject: string;
  /** What the author says of the change: commit messages, or a task's text. */
  description?: string;
  /** A text that is itself under review. */
  text?: string;
  excerpts: Excerpt[];
  /** In a later round: the open findings, the author's answer to them, and what it has changed since. */
  earlier?: { findings: Finding[]; reply: string; excerpts: Excerpt[] };
  /** Where the findings' lines are looked up, in place of the disk. */
  commits?: ReviewedCommit[];
  warnings: Warning[];
}

/** A file that the reviewer is only told of. */
export function onlyNamed(path: string): Excerpt {
  return { path, quote: () => undefined };
}
