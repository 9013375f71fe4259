import { basename, dirname, resolve } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { formatCount } from '../../base/limits.ts';
import { relativePath } from '../../base/paths.ts';
import { isUsuallyIgnored, Tree } from '../../base/tree.ts';
import { onlyBelow, Repository, splitNul } from '../../git/repository.ts';
import { type Excerpt, type Material, onlyNamed } from './material.ts';
import { namesOf, noSuchPath } from './scope.ts';

const MAX_LISTED_FILES = 20_000;

/** What git does not ignore in `folder`, by paths from the repository's root. */
export async function listFiles(
  repository: Repository,
  folder: string,
  ...kinds: string[]
): Promise<string[]> {
  const scope = onlyBelow(relativePath(repository.root, folder));
  return splitNul(
    await repository.bytes(['ls-files', '-z', ...kinds, '--exclude-standard', ...scope]),
  );
}

/** Nothing where the file is gone. `file` is relative to the tree. */
export function wholeFile(tree: Tree, file: string, heading: string, cwd: string): Excerpt[] {
  const path = resolve(tree.root, file);
  // Git lists a repository inside the project as a folder.
  if (file.endsWith('/')) return [onlyNamed(path)];
  const info = tree.info(file);
  if (!info) return [];
  const quote = (maxChars: number): string | undefined => {
    const bytes = info.size <= maxChars ? tree.bytes(file, info) : undefined;
    if (!bytes || bytes.includes(0)) return undefined;
    const title = `${heading} ${info.kind}: ${relativePath(cwd, path)}`;
    return `=== ${title} ===\n${new TextDecoder().decode(bytes)}\n`;
  };
  return [{ path, quote }];
}

/** The files in a folder that git does not ignore. Where that leaves none, the caller means the ignored ones. */
async function filesIn(folder: string, cwd: string): Promise<Excerpt[]> {
  const repository = await Repository.open(folder);
  const listed = repository ? await listFiles(repository, folder, '--cached', '--others') : [];
  const isListed = repository && listed.length > 0;
  const tree = new Tree(isListed ? repository.root : folder);
  const files = isListed ? listed : tree.walk('.', MAX_LISTED_FILES, isUsuallyIgnored).files;
  if (!isListed && files.length > MAX_LISTED_FILES) {
    throw invalid(
      `${folder} holds over ${formatCount(MAX_LISTED_FILES)} files.`,
      'Name a smaller folder in "paths".',
    );
  }
  const excerpts: Excerpt[] = [];
  for (const file of files) {
    const found = wholeFile(tree, file, 'whole', cwd);
    const path = tree.absolute(file);
    const isSubmodule = found.length === 0 && tree.isFolder(file) && path !== folder;
    excerpts.push(...(isSubmodule ? await filesIn(path, cwd) : found));
  }
  return excerpts;
}

async function filesAt(path: string, cwd: string): Promise<Excerpt[]> {
  const stats = linkStats(path);
  if (!stats) throw noSuchPath(path, cwd);
  if (stats.isDirectory()) return filesIn(path, cwd);
  return wholeFile(new Tree(dirname(path)), basename(path), 'whole', cwd);
}

export async function ofWholeFiles(paths: string[], cwd: string): Promise<Material> {
  const excerpts = new Map<string, Excerpt>();
  for (const path of paths)
    for (const excerpt of await filesAt(path, cwd)) excerpts.set(excerpt.path, excerpt);
  return { subject: namesOf(paths, cwd), excerpts: [...excerpts.values()], warnings: [] };
}
