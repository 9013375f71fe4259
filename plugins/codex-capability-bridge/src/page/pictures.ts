import { targetStats } from '../base/files.ts';
import { type Artifact, isPicture } from '../tasks/result.ts';
import { bytesAsMeasured } from '../tools/previews.ts';
import { imageTypeOf } from '../workspace/images.ts';
import type { Content } from './assets.ts';
import { callsOf, type Site } from './calls.ts';
import type { PictureRequest } from './protocol.ts';

function previousOf({ previousSavedAt: path }: Artifact): Artifact | undefined {
  const stats = path && targetStats(path);
  return stats ? { path, mimeType: '', bytes: stats.size } : undefined;
}

/** A request names no path: only a task's record does. The type is that of the bytes. */
export async function pictureFor(
  site: Site,
  { taskId, index, isPrevious }: PictureRequest,
  signal: AbortSignal,
): Promise<Content | undefined> {
  const { artifacts } = await callsOf(site, signal)('get_bridge_task', { taskId });
  const made = artifacts?.[index];
  if (!made || !isPicture(made)) return undefined;
  const wanted = isPrevious ? previousOf(made) : made;
  const body = wanted && (await bytesAsMeasured(wanted));
  const type = body && imageTypeOf(body)?.mimeType;
  return type ? { type, body } : undefined;
}
