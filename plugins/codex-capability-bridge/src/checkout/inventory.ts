import { posix } from 'node:path';
import { protectedNameIn } from '../access/access.ts';
import { isFolder } from '../base/files.ts';
import { paced } from '../base/pace.ts';
import { isDependencyFolder, isPackageFolder } from '../base/package-folders.ts';
import { isInside } from '../base/paths.ts';
import { foldersAbove, type Tree } from '../base/tree.ts';
import { Repository } from '../git/repository.ts';
import { readIndex, readStatus, SUBMODULE_MODE } from '../git/status.ts';

/** Sorts a working tree into the project's files, its installed packages and what else git ignores. */
export class Inventory {
  readonly files = new Set<string>();
  /** The files that may differ from the last commit, or be deleted. */
  readonly uncommitted = new Set<string>();
  readonly submodules: string[] = [];
  /** The nested ones that are checked out. */
  readonly repositories: string[] = [];
  readonly linked = new Set<string>();
  /** Files and folders. */
  readonly ignored: string[] = [];
  /** The outermost folders in which git tracks nothing, ignored or not. */
  readonly untrackedFolders: string[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly excluded: string,
  ) {}

  async add(repository: Repository, folder = '.'): Promise<void> {
    const { tree } = this;
    const [status, tracked, others] = await Promise.all([
      readStatus(repository, '.'),
      readIndex(repository, '.'),
      repository.text(['ls-files', '--others', '--directory', '-z']),
    ]);
    for (const name of others.split('\0'))
      if (name.endsWith('/')) this.untrackedFolders.push(posix.join(folder, name.slice(0, -1)));
    const nested: string[] = [];
    const trackedFolders = new Set(
      tracked.flatMap(({ path }) => foldersAbove(posix.join(folder, path))),
    );
    for await (const { path: name, mode, isHidden } of paced(tracked)) {
      const path = posix.join(folder, name);
      if (mode === SUBMODULE_MODE) nested.push(path);
      else this.addFile(path, folder !== '.' || (isHidden && !!tree.info(path)));
    }
    this.submodules.push(...nested);
    for (const { path: name, state, isFolder } of status) {
      const path = posix.join(folder, name);
      if (isInside(this.excluded, tree.absolute(path))) continue;
      // Installed packages that nobody told git to ignore.
      const packages = [path, ...foldersAbove(path)].findLast(
        (each) => posix.basename(each) === 'node_modules',
      );
      if (
        state === 'untracked' &&
        packages &&
        !trackedFolders.has(packages) &&
        this.isLinkable(packages)
      ) {
        this.linked.add(packages);
      } else if (state === 'ignored' && this.isLinkable(path)) this.linked.add(path);
      else if (state === 'ignored') this.ignored.push(path);
      // Claude Code keeps whole worktrees under .claude/.
      else if (isFolder && protectedNameIn('.', path)) continue;
      else if (isFolder) nested.push(path);
      else this.addFile(path, true);
    }
    for (const path of nested.filter((each) => tree.isFolder(each))) {
      const inner = await Repository.open(tree.absolute(path));
      if (inner?.root !== tree.absolute(path)) continue;
      this.repositories.push(path);
      await this.add(inner, path);
    }
  }

  private addFile(path: string, isUncommitted: boolean): void {
    this.files.add(path);
    if (isUncommitted) this.uncommitted.add(path);
  }

  private isLinkable(path: string): boolean {
    const folder = this.tree.absolute(path);
    return isDependencyFolder(folder) && isPackageFolder(folder) && isFolder(folder);
  }
}
