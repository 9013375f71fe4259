// What a copy of the project has in place of the user's denied files.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestors, isInsideAny } from '../../base/paths.ts';
import { isBuildFolder } from '../scratch/known.ts';
import { Tree } from '../tree.ts';
import { type DeniedPath, uncommittedParts } from './rules.ts';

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

  /**
   * Those of the project's own `files` that get an empty one which nobody can read. Left out, a test
   * among them would go unnoticed, and its check would pass. A build's products are made again.
   */
  blanksAmong(files: string[]): string[] {
    const builds = this.denied.map(({ path }) => path).filter(isBuildFolder);
    const tree = new Tree(this.source);
    return files.filter(
      (path) =>
        !this.isCopied(path) && !isInsideAny(builds, tree.absolute(path)) && tree.info(path),
    );
  }
}

export function writeBlanks(root: string, paths: string[]): void {
  for (const path of paths) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), '', { mode: 0 });
  }
}
