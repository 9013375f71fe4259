import { join } from 'node:path';
import { removeTree } from '../../base/removal.ts';
import type { Store } from '../../tasks/store.ts';
import { isGranted } from '../../workspace/access.ts';
import { Blobs, isEmptyFile } from '../../workspace/blobs.ts';
import { measureChanges } from '../../workspace/changes.ts';
import { diffWithout } from '../../workspace/diff.ts';
import { loadEvidence } from '../run/evidence.ts';

/** What has changed in a running task's grant. Its copies are made apart, and none is kept. */
export async function diffSoFar(
  store: Store,
  taskId: string,
  isDenied: (path: string) => boolean,
): Promise<string> {
  const { baseline, access, placeholders = [] } = loadEvidence(store, taskId) ?? {};
  if (!baseline || !access?.writable.length) return '';
  const folder = store.makeWorkFolder(taskId);
  try {
    const blobs = new Blobs(join(folder, 'blobs'));
    const { changes } = await measureChanges(baseline, blobs);
    const work = changes.filter(({ path, after }) => {
      const absolute = join(baseline.root, path);
      const isPlaceholder = placeholders.includes(absolute) && isEmptyFile(after);
      return isGranted(access, absolute) && !isPlaceholder;
    });
    return await diffWithout(isDenied, work, blobs, folder);
  } finally {
    await removeTree(folder);
  }
}
