import { sep } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { imageTypeOf } from '../images/files.ts';
import { type Artifact, isPicture } from '../tasks/result.ts';
import type { Store } from '../tasks/store.ts';
import { bytesAsMeasured } from '../tools/previews.ts';
import { Work } from '../work/work.ts';
import type { Content } from './assets.ts';
import { callsOf, type Site } from './calls.ts';
import type { PictureRequest } from './protocol.ts';

function previousOf({ previousSavedAt: path }: Artifact): Artifact | undefined {
  const stats = path && targetStats(path);
  return stats ? { path, mimeType: '', bytes: stats.size } : undefined;
}

/** The picture's folder may be a worktree that has gone, so the longest name that ends its path is its own. */
function keptCopyOf(store: Store, taskId: string, made: Artifact): Buffer | undefined {
  const place = made.path.replaceAll(sep, '/');
  const work = new Work(store, store.read(taskId));
  const changes = work.measuredTurn()?.changes ?? [];
  const named = changes.filter(({ path }) => place.endsWith(`/${path}`));
  const after = named.sort((one, other) => other.path.length - one.path.length)[0]?.after;
  const hash = after?.kind === 'file' && after.hash;
  const bytes = hash ? unlessThrows(() => work.blobs.read(hash)) : undefined;
  return bytes?.length === made.bytes ? bytes : undefined;
}

/** A request names no path: only a task's record does. The type is that of the bytes. */
export async function pictureFor(
  site: Site,
  { taskId, index, isPrevious, isKept }: PictureRequest,
  signal: AbortSignal,
): Promise<Content | undefined> {
  const { artifacts } = await callsOf(site, signal)('get_bridge_task', { taskId });
  const made = artifacts?.[index];
  if (!made || !isPicture(made)) return undefined;
  const wanted = isPrevious ? previousOf(made) : made;
  const body = isKept
    ? keptCopyOf(site.store, taskId, made)
    : wanted && (await bytesAsMeasured(wanted));
  const type = body && imageTypeOf(body)?.mimeType;
  return type ? { type, body } : undefined;
}
