// What one task changed, as it was measured at its end.

import { join } from 'node:path';
import { relativePath } from '../base/paths.ts';
import { flag, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored, texts } from '../base/stored.ts';
import { type Patch, patchSchema, rebase } from '../patch/patch.ts';

export interface MeasuredTurn {
  /** The user's folder at which all of these paths start. */
  root: string;
  changes: Patch;
  /** Folders that were made for added files. */
  newFolders: string[];
  /** Ignored folders that appeared. Their content is not known. */
  newUnsearched: string[];
  /** Ignored folders that the task could write, and that nobody compared. */
  blindSpots: string[];
  /** Those of them in which nothing was touched during the task. */
  untouched?: string[];
  /** Its grant reached out of its own folder. */
  isBeyondCwd?: boolean;
}

export const measuredTurnSchema: Schema<MeasuredTurn> = stored({
  root: anyText,
  changes: patchSchema,
  newFolders: many(innerPath),
  newUnsearched: many(innerPath),
  blindSpots: texts,
  untouched: optional(texts),
  isBeyondCwd: optional(flag()),
});

/** The same, by paths from a folder above. */
export function rebaseTurn(turn: MeasuredTurn, root: string): MeasuredTurn {
  const moved = (paths: string[] = []): string[] =>
    paths.map((path) => relativePath(root, join(turn.root, path)));
  return {
    ...turn,
    root,
    changes: rebase(turn.changes, turn.root, root),
    newFolders: moved(turn.newFolders),
    newUnsearched: moved(turn.newUnsearched),
    blindSpots: moved(turn.blindSpots),
    untouched: moved(turn.untouched),
  };
}
