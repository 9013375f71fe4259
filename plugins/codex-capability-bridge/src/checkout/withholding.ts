// What a copy of the project has in place of the user's denied files.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type DeniedPath, uncommittedParts } from '../access/denials/rules.ts';
import { isPackageFolder } from '../base/package-folders.ts';
import { ancestors, isInsideAny, pathsBelow } from '../base/paths.ts';
import { isBuildFolder } from '../base/tool-folders.ts';
import { foldersAbove, Tree } from '../base/tree.ts';

/** An empty file or folder that nobody can read. Left out, a denied test would go unnoticed, and its check would pass. */
export interface Blank {
  /** From the top of the project. */
  path: string;
  isFolder: boolean;
}

export class Withholding {
  private readonly withheld: Set<string>;

  constructor(
    private readonly source: string,
    private readonly denied: DeniedPath[] = [],
  ) {
    this.withheld = new Set(uncommittedParts(denied));
  }

  /** By a path from the top of the project. */
  readonly isCopied = (path: string): boolean =>
    this.withheld.size === 0 ||
    !ancestors(join(this.source, path)).some((each) => this.withheld.has(each));

  /** With `rebuilt`, for all but those folders. Else for the project's own `files`, unless a build makes them. */
  blanks(files: string[], rebuilt?: string[]): Blank[] {
    const tree = new Tree(this.source);
    const builds = rebuilt ?? this.denied.map(({ path }) => path).filter(isBuildFolder);
    const paths = rebuilt
      ? pathsBelow(this.source, [...this.withheld])
      : files.filter((path) => !this.isCopied(path));
    return paths
      .filter((path) => !isInsideAny(builds, tree.absolute(path)))
      .filter(
        (path) => !foldersAbove(path).some((folder) => isPackageFolder(tree.absolute(folder))),
      )
      .map((path) => ({ path, isFolder: tree.isFolder(path) }))
      .filter(({ path, isFolder }) => isFolder || tree.info(path));
  }
}

export function writeBlanks(root: string, blanks: Blank[]): void {
  for (const { path, isFolder } of blanks) {
    const blank = join(root, path);
    mkdirSync(dirname(blank), { recursive: true });
    if (isFolder) mkdirSync(blank, { mode: 0 });
    else writeFileSync(blank, '', { mode: 0, flag: 'wx' });
  }
}
