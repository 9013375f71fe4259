// A baseline, as it is stored.

import { type DenyRule, denyRuleSchema } from '../access/denials/rules.ts';
import { choice, flag, number, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, orNull, pair, stored, texts } from '../base/stored.ts';
import type { FileInfo } from '../base/tree.ts';
import { type Head, headSchema } from '../git/head.ts';

export interface KnownFile extends FileInfo {
  /** Where its bytes lie in the baseline's pack. */
  offset?: number;
  /** Of its bytes, where they were read. */
  hash?: string;
  /** Or the git object that holds them, and the folder of that repository. */
  object?: { id: string; folder: string };
}

/**
 * A tree before a task. Clean tracked files cost nothing: a private copy of the index stands for them, which also
 * makes a commit or a `git add` during the task harmless. Only the other files are noted, and copied for undo.
 */
export interface Baseline {
  root: string;
  /** Holds the pack and the index copies. */
  folder: string;
  /** By the file system's clock, which lags the process's. */
  takenAt: number;
  /** Null marks a path known to be absent. */
  known: [path: string, file: KnownFile | null][];
  repositories: { folder: string; index: string; hasIndex?: boolean; head?: Head }[];
  plainFolders: string[];
  unsearched: string[];
  excluded: string[];
  /** Paths that count even inside an ignored folder. */
  watched: string[];
  /** Whether ignored folders with the known names of scratch never count either. */
  skipsKnownScratch?: boolean;
  /** The files that these deny reading are compared, but never copied. */
  denyRules?: DenyRule[];
}

const knownFileSchema: Schema<KnownFile> = stored({
  kind: choice('file', 'link'),
  mode: number(),
  size: number(),
  stamp: anyText,
  offset: optional(number()),
  hash: optional(anyText),
  object: optional(stored({ id: anyText, folder: innerPath })),
});

export const baselineSchema: Schema<Baseline> = stored({
  root: anyText,
  folder: anyText,
  takenAt: number(),
  known: many(pair(innerPath, orNull(knownFileSchema))),
  repositories: many(
    stored({
      folder: innerPath,
      index: anyText,
      hasIndex: optional(flag()),
      head: optional(headSchema),
    }),
  ),
  plainFolders: many(innerPath),
  unsearched: texts,
  excluded: texts,
  watched: texts,
  skipsKnownScratch: optional(flag()),
  denyRules: optional(many(denyRuleSchema)),
});
