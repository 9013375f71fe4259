// Tells whether a work is still what a person was shown.

import { BridgeError } from '../base/errors.ts';
import { digestOf } from '../base/hash.ts';
import type { Shown } from '../rpc/mcp-server.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import type { Content, Work } from './work.ts';

export function versionWith(work: Work, { changes, folders = [] }: Content): string {
  const files = changes
    .map(({ path, after }) => JSON.stringify([path, after?.hash, after?.mode]))
    .sort();
  const modes = folders.map(({ path, after }) => JSON.stringify([path, after])).sort();
  const turns = tasksOfThread(work.store, work.record).map(
    ({ taskId, result }) => taskId + result.status,
  );
  return digestOf(Buffer.from([...turns, ...files, ...modes].join('\n')));
}

export async function versionOfWork(work: Work): Promise<string> {
  return versionWith(work, await work.contentToShow());
}

export async function refuseIfChanged(work: Work, shown: Shown[] = []): Promise<void> {
  const seen = shown.filter(({ workId }) => workId === work.id);
  if (seen.length === 0) return;
  const now = await versionOfWork(work);
  if (seen.every(({ version }) => version === now)) return;
  throw new BridgeError(
    'conflict',
    'The work has changed since it was shown.',
    'Nothing was done. Read it as it is now, and try again.',
  );
}
