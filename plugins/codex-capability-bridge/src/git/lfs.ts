// The bridge runs no filter, so to its git an LFS file that was only touched looks rewritten.

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { linkStats } from '../base/files.ts';
import type { Repository } from './repository.ts';
import { readFiltered } from './status.ts';

const POINTER = /^version https:\/\/git-lfs\..*\noid sha256:(\w{64})\nsize (\d+)\n$/;

/** Those of `files` that still hold what their stored pointer `id` names. */
export async function unchangedInLfs(
  repository: Repository,
  files: { path: string; id: string }[],
): Promise<Set<string>> {
  const unchanged = new Set<string>();
  if (files.length === 0 || !repository.filters.includes('lfs')) return unchanged;
  const filtered = new Set(await readFiltered(repository));
  const candidates = files.filter(({ path }) => filtered.has(path));
  const stored = await repository.objects(candidates.map(({ id }) => id));
  for (const { path, id } of candidates) {
    const [, oid, size] = POINTER.exec(stored.get(id)?.toString() ?? '') ?? [];
    const file = join(repository.root, path);
    const stats = linkStats(file);
    if (!stats?.isFile() || stats.size !== Number(size)) continue;
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash).catch(() => {});
    if (hash.read()?.toString('hex') === oid) unchanged.add(path);
  }
  return unchanged;
}
