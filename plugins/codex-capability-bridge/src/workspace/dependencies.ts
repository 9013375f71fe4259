import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder } from '../base/files.ts';
import { isInside, realPath, relativePath } from '../base/paths.ts';

const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];

export function isDependencyFolder(path: string): boolean {
  return DEPENDENCY_FOLDERS.includes(path.slice(path.lastIndexOf('/') + 1));
}

/** The worktree's copy of what `link` leads to, where that is the project's own code. */
function copyOfTarget(source: string, worktree: string, link: string): string | undefined {
  const target = existsSync(link) && realPath(link);
  if (!target || !isInside(source, target)) return undefined;
  const path = relativePath(source, target);
  return !path.split('/').includes('node_modules') && existsSync(join(worktree, path))
    ? join(worktree, path)
    : undefined;
}

/**
 * Fills `folder` in the worktree with links to the user's installed packages, which stay outside every grant.
 * A package that is itself a link into the project, as a workspace's is, is pointed into the worktree.
 */
export function linkDependencies(source: string, worktree: string, folder: string): void {
  mkdirSync(join(worktree, folder), { recursive: true });
  for (const entry of readdirSync(join(source, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && (entry.name.startsWith('@') || entry.name === '.bin')) {
      linkDependencies(source, worktree, path);
      continue;
    }
    const original = join(source, path);
    const target = (entry.isSymbolicLink() && copyOfTarget(source, worktree, original)) || original;
    // On Windows a junction needs no privilege.
    const type = process.platform === 'win32' && isFolder(original) ? 'junction' : 'file';
    symlinkSync(target, join(worktree, path), type);
  }
}
