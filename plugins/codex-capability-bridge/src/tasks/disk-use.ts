import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** The bytes in and below `path`. It follows no link, and counts only what it reached by `until`. */
export async function sizeOf(path: string, until = Number.POSITIVE_INFINITY): Promise<number> {
  if (performance.now() > until) return 0;
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path).catch(() => []))
    bytes += await sizeOf(join(path, name), until);
  return bytes;
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}
