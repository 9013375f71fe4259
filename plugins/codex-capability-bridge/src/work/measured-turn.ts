// What one task changed, as it was measured at its end.

import { join } from 'node:path';
import { relativePath } from '../base/paths.ts';
import { flag, optional, type Schema } from '../base/schema.ts';
import { anyText, innerPath, many, stored, texts } from '../base/stored.ts';
import {
  type FolderChange,
  folderChangesSchema,
  type Patch,
  patchSchema,
  rebase,
} from '../patch/patch.ts';

export interface MeasuredTurn {
  /** The user's folder at which all of these paths start. */
  root: string;
  changes: Patch;
  folders: FolderChange[];
  /** The `.git` of each repository that it made or cloned. */
  newRepositories?: string[];
  /** Folders that it may have changed unseen. Only a migrated turn has any. */
  unmeasured?: string[];
  /** Its grant reached out of its own folder. */
  isBeyondCwd?: boolean;
}

export const measuredTurnSchema: Schema<MeasuredTurn> = stored({
  root: anyText,
  changes: patchSchema,
  folders: folderChangesSchema,
  newRepositories: optional(many(innerPath)),
  unmeasured: optional(texts),
  isBeyondCwd: optional(flag()),
});

/** The same, by paths from a folder above. */
export function rebaseTurn(turn: MeasuredTurn, root: string): MeasuredTurn {
  const moved = (path: string): string => relativePath(root, join(turn.root, path));
  return {
    ...turn,
    root,
    changes: rebase(turn.changes, turn.root, root),
    folders: turn.folders.map((folder) => ({ ...folder, path: moved(folder.path) })),
    newRepositories: turn.newRepositories?.map(moved),
    unmeasured: turn.unmeasured?.map(moved),
  };
}
