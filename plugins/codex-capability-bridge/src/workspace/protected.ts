import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../base/files.ts';
import { realPath } from '../base/paths.ts';
import { NEVER_WRITABLE, type WritablePath } from './access.ts';
import { ifReadable, isUsuallyIgnored } from './tree.ts';

/** These bound the search, and the mounts that every command then needs. */
const [MAX_ENTRIES, MAX_FOUND] = [20_000, 100];

/** A protected path that is a link protects its target too. */
export function withTargets(paths: string[]): string[] {
  return paths.flatMap((path) => (linkStats(path)?.isSymbolicLink() ? [path, realPath(path)] : [path]));
}

/** The never-writable paths inside a grant, such as a submodule's `.git` or a package's `.claude`, shallowest first. */
export function protectedPathsBelow(writable: WritablePath[]): string[] {
  const folders = writable.filter(({ isFile }) => !isFile).map(({ path }) => path);
  const [queue, found] = [[...folders], [] as string[]];
  let seen = 0;
  for (const folder of queue) {
    if (seen > MAX_ENTRIES || found.length >= MAX_FOUND) break;
    for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      seen++;
      if (NEVER_WRITABLE.includes(entry.name)) found.push(join(folder, entry.name));
      else if (entry.isDirectory() && !isUsuallyIgnored(entry.name)) queue.push(join(folder, entry.name));
    }
  }
  return withTargets([...folders.map((folder) => join(folder, '.claude')), ...found]);
}
