// What goes to a running task, from any process. Each message is a file in the task's live folder.

import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, PRIVATE_FOLDER, readText, unlessMissing } from '../base/files.ts';
import { removeFile } from '../base/removal.ts';
import type { Question } from './result.ts';
import type { Store } from './store.ts';

const NAME = /^\d+_([0-9a-f-]{36})(?:_(\w+))?$/;

/** A message for a task that is running. */
export interface Steer {
  /** A UUID. */
  id: string;
  text: string;
  /** The one question that it is for. */
  questionId?: string;
  /** Those that it answers, once its task has it. */
  questions?: Question[];
}

export function openInbox(store: Store, taskId: string): void {
  mkdirSync(store.taskFile(taskId, 'inbox'), PRIVATE_FOLDER);
}

/** Gives the message's id. Once the task has ended there is no inbox, and nothing is written. */
export function post(store: Store, taskId: string, text: string, questionId?: string): string {
  const id = randomUUID();
  const now = Math.round((performance.timeOrigin + performance.now()) * 1000);
  const file = join(store.taskFile(taskId, 'inbox'), [now, id, questionId ?? []].flat().join('_'));
  unlessMissing(() => {
    writeFileSync(`${file}.part`, text, { mode: 0o600 });
    renameSync(`${file}.part`, file);
  });
  return id;
}

/** Takes out what has arrived, oldest first. */
export function collect(store: Store, taskId: string): Steer[] {
  const folder = store.taskFile(taskId, 'inbox');
  return namesIn(folder)
    .sort()
    .flatMap((name) => {
      const [, id, questionId] = NAME.exec(name) ?? [];
      if (!id) return [];
      const text = readText(join(folder, name)) ?? '';
      removeFile(join(folder, name));
      return { id, text, questionId };
    });
}
