// Tells whether a work is still what a person was shown.

import { BridgeError } from '../base/errors.ts';
import { digestOf } from '../base/hash.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import type { Work } from './work.ts';

export async function versionOfWork(work: Work): Promise<string> {
  const { changes } = await work.contentToShow();
  const files = changes
    .map(({ path, after }) => JSON.stringify([path, after?.hash, after?.mode]))
    .sort();
  const turns = tasksOfThread(work.store, work.record).map(({ taskId }) => taskId);
  return digestOf(Buffer.from([...turns, ...files].join('\n')));
}

export async function refuseIfChanged(work: Work, shown: string): Promise<void> {
  if ((await versionOfWork(work)) === shown) return;
  throw new BridgeError(
    'conflict',
    'The work has changed since it was shown.',
    'Nothing was done. Read it as it is now, and try again.',
  );
}
