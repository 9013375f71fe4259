import { mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { targetStats } from '../base/files.ts';
import { isInside } from '../base/paths.ts';

const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];

export function isDependencyFolder(path: string): boolean {
  return DEPENDENCY_FOLDERS.includes(posix.basename(path));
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
    const linked = entry.isSymbolicLink() ? resolve(dirname(original), readlinkSync(original)) : undefined;
    const target = linked && isInside(source, linked) ? join(worktree, relative(source, linked)) : original;
    // On Windows a junction needs no privilege.
    symlinkSync(
      target,
      join(worktree, path),
      process.platform === 'win32' && targetStats(original)?.isDirectory() ? 'junction' : 'file',
    );
  }
}
