import { readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { ancestors, isInside, isInsideAny, relativePath } from '../../base/paths.ts';
import {
  candidatesIn,
  hasKnownName,
  isPackage,
  marksItself,
  TOOLCHAINS,
} from '../../base/tool-folders.ts';
import { ifReadable, isUsuallyIgnored } from '../../base/tree.ts';
import { literal, type Repository, repositoryAround, splitNul } from '../../git/repository.ts';
import type { RepositoryLookup } from '../../git/repository-lookup.ts';
import { ignoredAmong } from '../../git/status.ts';

/** Each folder outside the grant slows the start of every sandboxed command. A check that needs more runs in a copy. */
const MAX_FOLDERS = 16;
const MAX_SEARCHED = 200;
const SEARCH_DEPTH = 2;

/** The packages in the first levels below `top`, such as the modules of a Maven project. */
function packagesBelow(top: string): string[] {
  const found: string[] = [];
  let level = [top];
  for (let depth = 0; depth < SEARCH_DEPTH; depth++) {
    const entries = level.flatMap((folder) => {
      const children = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
      const isOwn = ({ name }: { name: string }): boolean =>
        !name.startsWith('.') && !isUsuallyIgnored(name);
      return children
        .filter((child) => child.isDirectory() && isOwn(child))
        .map(({ name }) => join(folder, name));
    });
    level = entries.filter((folder) => !hasKnownName(folder)).slice(0, MAX_SEARCHED);
    found.push(...level.filter(isPackage));
  }
  return found;
}

/** The packages at any depth in `focus`, by their tracked manifests. */
async function packagesIn(repository: Repository | undefined, focus: string[]): Promise<string[]> {
  if (!repository || focus.length === 0) return [];
  const manifests = Object.values(TOOLCHAINS).flatMap((toolchain) => toolchain.manifests);
  const listing = await repository.bytes([
    'ls-files',
    '-z',
    '--',
    ...manifests.map((name) => `*/${name}`),
  ]);
  const folders = new Set(splitNul(listing).map((path) => dirname(join(repository.root, path))));
  return [...folders].filter((folder) => isInsideAny(focus, folder));
}

/** Those of `folders` that hold a tracked file. */
export async function holdingTracked(git: RepositoryLookup, folders: string[]): Promise<string[]> {
  const repository = folders.length > 0 ? await git.open() : undefined;
  const inside = folders.filter((folder) => repository && isInside(repository.root, folder));
  if (!repository || inside.length === 0) return [];
  const pathspecs = inside.map((folder) => literal(relativePath(repository.root, folder)));
  const tracked = splitNul(await repository.bytes(['ls-files', '-z', '--', ...pathspecs]));
  const holds = (folder: string): boolean => {
    const name = relativePath(repository.root, folder);
    return name === '.' || tracked.some((path) => `${path}/`.startsWith(`${name}/`));
  };
  return inside.filter(holds);
}

/**
 * The known build and cache folders below `top` that hold nothing tracked, and that git ignores or
 * that ignore themselves. `git` is of the task's folder, and `focus` are the paths that it is about.
 */
export async function findKnownScratch(
  top: string,
  git: RepositoryLookup,
  focus: string[],
): Promise<string[]> {
  const cwd = git.folder;
  const above = [cwd, ...focus].flatMap(ancestors).filter((folder) => isInside(top, folder));
  const near = [...new Set(above)].filter((folder) => folder === cwd || isPackage(folder));
  const repository = await git.open().catch(() => undefined);
  const below = [...packagesBelow(cwd), ...(await packagesIn(repository, focus))];
  const candidates = new Set([
    ...near.flatMap((folder) => candidatesIn(folder, true)),
    ...below.flatMap((folder) => candidatesIn(folder, false)),
  ]);
  if (!repository) return [...candidates].filter(marksItself).slice(0, MAX_FOLDERS);
  const isInNested = (path: string): boolean => repositoryAround(path) !== repository.root;
  const own = [...candidates].filter((path) => !isInNested(path));
  const [ignored, tracked] = await Promise.all([
    ignoredAmong(
      repository,
      own.map((folder) => folder + sep),
    ),
    holdingTracked(git, own),
  ]);
  const isIgnored = (folder: string): boolean =>
    ignored.includes(folder + sep) || marksItself(folder);
  const known = own.filter((folder) => isIgnored(folder) && !tracked.includes(folder));
  const surplus = known.filter((folder) => !isInsideAny(focus, folder)).slice(MAX_FOLDERS);
  return known.filter((folder) => !surplus.includes(folder));
}
