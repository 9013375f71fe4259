import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { linkStats, readText } from '../base/files.ts';
import { ancestors, realPath } from '../base/paths.ts';
import { ifReadable, isUsuallyIgnored } from '../base/tree.ts';
import { isRepositoryRoot } from '../git/repository.ts';
import type { WritablePath } from './access.ts';
import { isClosedName } from './closed-names.ts';

/** These bound the search, and the mounts that every command then needs. */
const MAX_ENTRIES = 20_000;
const MAX_FOUND = 50;

/** A protected path that is a link protects its target too. */
export function withTargets(paths: string[]): string[] {
  return paths.flatMap((path) =>
    linkStats(path)?.isSymbolicLink() ? [path, realPath(path)] : [path],
  );
}

/** The repository that a linked worktree or a submodule keeps elsewhere, and the checkout around that. */
function storageOf(folder: string): string[] {
  const pointer = linkStats(join(folder, '.git'))?.isFile() && readText(join(folder, '.git'));
  const named = pointer && /^gitdir: (.+?)\r?$/m.exec(pointer)?.[1];
  const own = named && resolve(folder, named);
  if (!own || !linkStats(own)) return [];
  const common = realPath(resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.'));
  return basename(common) === '.git' ? [common, dirname(common)] : [common];
}

/** The checkout to which the linked worktree at `folder` belongs. */
export function mainCheckoutOf(folder: string): string | undefined {
  return storageOf(folder)[1];
}

/** A project and each repository that it belongs to. They stay read-only even in a temp folder. */
export function foldersOfProject(projectRoot: string): string[] {
  const repositories = ancestors(projectRoot).filter(isRepositoryRoot);
  return [projectRoot, ...repositories, ...repositories.flatMap(storageOf)];
}

/** The never-writable paths inside a grant, such as a submodule's `.git` or a package's `.claude`, shallowest first. */
export function protectedPathsBelow(writable: WritablePath[]): string[] {
  const folders = writable.filter(({ isFile }) => !isFile).map(({ path }) => path);
  const queue = [...folders];
  const found: string[] = [];
  let seen = 0;
  for (const folder of queue) {
    if (seen > MAX_ENTRIES || found.length >= MAX_FOUND) break;
    for (const entry of ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      seen++;
      if (isClosedName(entry.name)) found.push(join(folder, entry.name));
      else if (entry.isDirectory() && !isUsuallyIgnored(entry.name))
        queue.push(join(folder, entry.name));
    }
  }
  return withTargets([...folders.map((folder) => join(folder, '.claude')), ...found]);
}
