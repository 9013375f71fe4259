// The folders of a baseline that are walked, and in which it therefore knows every file.

import { posix } from 'node:path';
import { linkStats } from '../base/files.ts';
import { isOnlyPackages } from '../base/package-folders.ts';
import { marksItself } from '../base/tool-folders.ts';
import { Tree } from '../base/tree.ts';
import type { Baseline } from './baseline-shape.ts';

type Bounds = Pick<Baseline, 'plainFolders' | 'excluded' | 'unsearched' | 'closed'>;

export interface Listing {
  files: string[];
  folders: string[];
  /** Repositories' own storage, installed packages and caches that the baseline does not name. */
  skipped: string[];
}

export class Walker {
  private readonly stops: Set<string>;
  private readonly holdingKnown = new Set(['.']);

  constructor(
    readonly tree: Tree,
    { plainFolders, excluded, unsearched, closed = [] }: Bounds,
    known: Iterable<string>,
  ) {
    this.stops = new Set([...plainFolders, ...excluded, ...unsearched, ...closed]);
    for (const path of known) {
      for (
        let folder = posix.dirname(path);
        !this.holdingKnown.has(folder);
        folder = posix.dirname(folder)
      )
        this.holdingKnown.add(folder);
    }
  }

  stopsAt(folder: string): boolean {
    return this.stops.has(folder);
  }

  /** Packages that git does not ignore are the project's own files. */
  skips(folder: string): boolean {
    if (posix.basename(folder) === '.git') return true;
    if (this.holdingKnown.has(folder)) return false;
    const path = this.tree.absolute(folder);
    return isOnlyPackages(path, this.tree.root) || marksItself(path);
  }

  /** It stops soon after `limit` files. */
  list(top: string, limit = Number.POSITIVE_INFINITY): Listing {
    const folders = this.tree.isFolder(top) ? [top] : [];
    const skipped: string[] = [];
    const { files } = this.tree.walk(top, limit, (folder) => {
      if (this.stopsAt(folder)) return true;
      const isSkipped = this.skips(folder);
      (isSkipped ? skipped : folders).push(folder);
      return isSkipped;
    });
    return { files: this.tree.info(top) ? [top] : files, folders, skipped };
  }
}

export function walkerOf(baseline: Baseline): Walker {
  const known = baseline.known.flatMap(([path, file]) => (file ? path : []));
  return new Walker(new Tree(baseline.root), baseline, known);
}

export function modeOfFolder(tree: Tree, folder: string): number | null {
  const stats = tree.isFolder(folder) && linkStats(tree.absolute(folder));
  return stats ? stats.mode & 0o7777 : null;
}
