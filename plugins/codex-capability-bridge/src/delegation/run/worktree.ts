import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { BridgeError, type Warning, warningIf } from '../../base/errors.ts';
import { advise, settling } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import type { Store } from '../../tasks/store.ts';
import type { Access } from '../../workspace/access.ts';
import { takeBaseline } from '../../workspace/baseline.ts';
import { createWorktree } from '../../workspace/worktree.ts';
import { addToIsolatedWork, type Isolation, readIsolatedWork } from './isolated-work.ts';

/** Makes the worktree, or joins the thread's. Gives the dependency folders, which the task must not write. */
export async function enterWorktree(
  store: Store,
  isolation: Isolation,
  taskId: string,
  access: Access,
): Promise<{ linked: string[]; warnings: Warning[] }> {
  const { id, root } = isolation;
  if (id !== taskId) {
    const work = readIsolatedWork(store, id);
    if (!work?.baseline) {
      throw new BridgeError(
        'conflict',
        "The thread's worktree was settled in the meantime.",
        'Send the follow-up again.',
      );
    }
    // Finishing that settlement removes the worktree, and this turn's work would go with it.
    if (store.has(id, 'journal')) {
      const next = advise`Finish it with ${settling(id, 'apply', 'discard')}, then send the follow-up.`;
      throw new BridgeError(
        'conflict',
        "The settling of this thread's worktree was cut short.",
        next,
      );
    }
    addToIsolatedWork(store, { ...work, taskIds: [...work.taskIds, taskId] }, access.writable);
    return { linked: work.linked, warnings: [] };
  }
  const made = await createWorktree(isolation, store.home);
  // Git lists no empty folder.
  mkdirSync(access.cwd, { recursive: true });
  const linked = made.linked.map((folder) => join(root, folder));
  const baseline = await takeBaseline(root, store.worktreeFile(id, 'baseline'), {
    copies: 'all',
    excluded: linked,
  });
  addToIsolatedWork(
    store,
    { ...isolation, taskIds: [taskId], granted: [], linked, baseline },
    access.writable,
  );
  const message = `These ignored files are not in the worktree: ${listSome(made.missing)}.`;
  return { linked, warnings: warningIf(made.missing.length > 0, 'ignored_missing', message) };
}
