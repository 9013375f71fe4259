// What a task changed, as it is kept for the diff and for undo.

import { optional, type Schema } from '../../base/schema.ts';
import { anyText, innerPath, many, stored, texts } from '../../base/stored.ts';
import { readState, type Store, writeState } from '../../tasks/store.ts';
import { Blobs } from '../../workspace/blobs.ts';
import { type ChangeSet, changeSchema } from '../../workspace/changes.ts';

export interface TaskChanges extends ChangeSet {
  /** Ignored folders that the task could write, and that nobody compared. */
  blindSpots: string[];
  /** Those of them in which nothing was touched during the task. */
  untouched?: string[];
  /** The folder that the paths start from, where that is not the task's own. */
  root?: string;
}

const changesSchema: Schema<TaskChanges> = stored({
  changes: many(changeSchema),
  newFolders: many(innerPath),
  newUnsearched: many(innerPath),
  blindSpots: texts,
  untouched: optional(texts),
  root: optional(anyText),
});

export function blobsOf(store: Store, taskId: string): Blobs {
  return new Blobs(store.taskFile(taskId, 'blobs'));
}

export function saveChanges(store: Store, taskId: string, changes: TaskChanges): void {
  writeState(store.taskFile(taskId, 'changes'), changes);
}

export function loadChanges(store: Store, taskId: string): TaskChanges | undefined {
  return readState(store.taskFile(taskId, 'changes'), changesSchema);
}
