import { lutimesSync, mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Access, isOpenTo, protectedNameIn, writablePathsOf } from '../../access/access.ts';
import { isClosedName } from '../../access/closed-names.ts';
import { ruleAgainst } from '../../access/denials/matcher.ts';
import { isFileOfSecrets } from '../../access/secret-files.ts';
import { unlessThrows } from '../../base/errors.ts';
import { isFolder, linkStats, namesIn } from '../../base/files.ts';
import { pacedFilter } from '../../base/pace.ts';
import { isPackageFolder } from '../../base/package-folders.ts';
import { isInside, relativePath, relocated } from '../../base/paths.ts';
import { isBuildFolder, isClutter, marksItself } from '../../base/tool-folders.ts';
import { Tree } from '../../base/tree.ts';
import type { Mirrored } from '../../checkout/frame.ts';
import { CODEX_STAND_INS, makePlaceholderFolders } from '../../checkout/placeholders.ts';
import type { Repository } from '../../git/repository.ts';
import { readStatus } from '../../git/status.ts';

// What a check in the user's folder could read and not rebuild, and what it writes in a copy.

/**
 * The paths from `top` that may be an old build which the task cannot write: what git ignores, and
 * tracked build folders. Outside git, it can be any folder.
 */
export async function closedOutputIn(
  top: string,
  repository: Repository | undefined,
  access: Access,
  home: string,
): Promise<string[]> {
  const tree = new Tree(top);
  const nearby = [top, access.cwd].flatMap((folder) =>
    namesIn(folder).map((name) => relativePath(top, join(folder, name))),
  );
  const status = repository ? await readStatus(repository, '.') : [];
  const candidates = repository
    ? [
        ...status.flatMap(({ path, state }) => (state === 'ignored' ? path : [])),
        ...nearby.filter((path) => isBuildFolder(tree.absolute(path))),
      ]
    : nearby;
  const isOutput = (name: string): boolean => {
    const path = tree.absolute(name);
    if (
      isClutter(name) ||
      isFileOfSecrets(name) ||
      protectedNameIn(top, path) ||
      isInside(path, home)
    )
      return false;
    const isHidden = !!ruleAgainst('read', path, access.rules);
    if (isHidden && isBuildFolder(path)) return true;
    return !isPackageFolder(path) && !marksItself(path) && (isHidden || !isOpenTo(access, path));
  };
  return [...new Set(candidates)].filter(isOutput).sort();
}

/** Tells where checks write in a throwaway copy, by the user's own paths. */
export class CopyWatch {
  private readonly startedAt: number;
  private readonly scratch: string[];

  constructor(
    private readonly mirrored: Mirrored,
    access: Access,
  ) {
    const { source, root } = mirrored;
    const inCopy = (path: string): string => relocated(path, source, root);
    this.scratch = (access.scratch?.paths ?? []).map(inCopy).filter((path) => isInside(root, path));
    // These would otherwise appear during the run, and change the folders above them.
    for (const folder of this.scratch) mkdirSync(folder, { recursive: true });
    makePlaceholderFolders(
      CODEX_STAND_INS.filter((name) => name !== '.mcp.json').map((name) => join(root, name)),
    );
    // So that whatever is built from the grant is built anew, also where this task left it alone.
    const now = new Date();
    for (const path of writablePathsOf(access).map(inCopy)) {
      for (const file of this.entriesIn(path).files)
        unlessThrows(() => lutimesSync(file, now, now));
    }
    this.startedAt = Date.now();
  }

  private entriesIn(top: string): { files: string[]; folders: string[] } {
    if (!isFolder(top)) return { files: [top], folders: [] };
    const tree = new Tree(top);
    const folders = [top];
    const { files } = tree.walk('.', Number.POSITIVE_INFINITY, (name) => {
      const path = tree.absolute(name);
      const isSkipped =
        this.scratch.includes(path) || isPackageFolder(path) || isClosedName(posix.basename(name));
      if (!isSkipped) folders.push(path);
      return isSkipped;
    });
    return { files: files.map((name) => tree.absolute(name)), folders };
  }

  /** A folder counts where an entry of it was made or removed. */
  async written(): Promise<{ files: string[]; folders: string[] }> {
    const { source, root } = this.mirrored;
    const { files, folders } = this.entriesIn(root);
    const since = async (paths: string[]): Promise<string[]> => {
      const changed = await pacedFilter(
        paths,
        (path) => (linkStats(path)?.ctimeMs ?? 0) > this.startedAt + 1,
      );
      return changed.map((path) => relocated(path, root, source));
    };
    return { files: await since(files), folders: await since(folders) };
  }
}
