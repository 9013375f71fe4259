// A baseline, as it is stored.

import { type DenyRule, denyRuleSchema } from '../access/denials/rules.ts';
import { choice, flag, number, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, orNull, pair, stored, texts } from '../base/stored.ts';
import type { FileInfo } from '../base/tree.ts';
import { type Head, headSchema } from '../git/head.ts';

export interface KnownFile extends FileInfo {
  /** Where its bytes lie: the pack, in the baseline's folder, and the place in that. */
  pack?: string;
  offset?: number;
  /** Of its bytes, where they were read. */
  hash?: string;
  /** Or the git object that holds them, and the folder of that repository. */
  object?: { id: string; folder: string };
}

/**
 * A tree before a task. Clean tracked files cost nothing: a private copy of the index stands for them, which also
 * makes a commit or a `git add` during the task harmless. The other files are copied for undo.
 * The grant is also walked, so that nothing in it depends on what git ignores.
 */
export interface Baseline {
  root: string;
  /** Holds the packs and the index copies. */
  folder: string;
  /** By the file system's clock, which lags the process's. */
  takenAt: number;
  /** Null marks a path known to be absent. */
  known: [path: string, file: KnownFile | null][];
  repositories: { folder: string; index: string; hasIndex?: boolean; head?: Head }[];
  /** The paths that were walked: those that are granted, and folders outside git. */
  plainFolders: string[];
  granted?: string[];
  /** The mode of each folder in the grant. */
  folders?: [path: string, mode: number][];
  /** The paths in the grant that the task cannot write. They are not walked. */
  closed?: string[];
  /** Packages and caches, and the ignored folders outside the grant. */
  unsearched: string[];
  /** Scratch, and the bridge's home. */
  excluded: string[];
  /** The files that these deny reading are compared, but never copied. */
  denyRules?: DenyRule[];
}

const knownFileSchema: Schema<KnownFile> = stored({
  kind: choice('file', 'link'),
  mode: number(),
  size: number(),
  stamp: anyText,
  pack: optional(innerPath),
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
  granted: optional(many(innerPath)),
  folders: optional(many(pair(innerPath, number()))),
  closed: optional(many(innerPath)),
  denyRules: optional(many(denyRuleSchema)),
});
