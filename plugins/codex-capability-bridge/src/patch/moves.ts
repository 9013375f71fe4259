// Pairs a removed file with an added one that has the same, or mostly the same, lines.

import { paced } from '../base/pace.ts';
import type { Blobs } from './blobs.ts';
import { isText, type Move } from './diff.ts';
import { linesIn } from './hunks.ts';
import type { Change, FileState, Patch } from './patch.ts';

/** A line that more removed files have says nothing of where a file came from. */
const MAX_HOLDERS = 50;

function linesOf(change: Change, blobs: Blobs): Set<string> {
  const hash = (change.before ?? change.after)?.hash;
  return new Set(hash && isText(change, blobs) ? linesIn(blobs.read(hash)) : []);
}

function sizeOf(lines: Set<string>): number {
  return [...lines].reduce((sum, line) => sum + line.length, 0);
}

class RemovedFiles {
  readonly unpaired = new Set<Change>();
  private readonly holders = new Map<string, Change[]>();
  private readonly sizes = new Map<Change, number>();

  /** A file's hash counts as one more of its lines, which no other line can equal. */
  add(change: Change, lines: Set<string>): void {
    this.unpaired.add(change);
    this.sizes.set(change, sizeOf(lines));
    for (const line of [`\n${change.before?.hash}`, ...lines]) {
      const holders = this.holders.get(line) ?? [];
      holders.push(change);
      this.holders.set(line, holders);
    }
  }

  takeSame(hash: string | undefined): Change | undefined {
    return this.holders.get(`\n${hash}`)?.find((change) => this.unpaired.delete(change));
  }

  /** As in git, a move keeps at least half of the larger file. */
  takeAlike(lines: Set<string>): Change | undefined {
    const shared = new Map<Change, number>();
    for (const line of lines) {
      const holders = this.holders.get(line) ?? [];
      if (holders.length > MAX_HOLDERS) continue;
      for (const change of holders) shared.set(change, (shared.get(change) ?? 0) + line.length);
    }
    const size = sizeOf(lines);
    return [...shared]
      .filter(([change, bytes]) => 2 * bytes >= Math.max(size, this.sizes.get(change) ?? 0))
      .sort((one, other) => other[1] - one[1])
      .map(([change]) => change)
      .find((change) => this.unpaired.delete(change));
  }
}

export async function withMoves(patch: Patch, blobs: Blobs): Promise<Move[]> {
  const isFile = (state: FileState | null): boolean => state?.kind === 'file' && !!state.hash;
  const added = patch.filter(({ before, after }) => !before && isFile(after));
  const gone = patch.filter(({ before, after }) => isFile(before) && !after);
  if (added.length === 0 || gone.length === 0) return [...patch];
  const removed = new RemovedFiles();
  for await (const change of paced(gone)) removed.add(change, linesOf(change, blobs));
  const origins = new Map(added.map((change) => [change, removed.takeSame(change.after?.hash)]));
  for await (const change of paced(added))
    origins.set(change, origins.get(change) ?? removed.takeAlike(linesOf(change, blobs)));
  const taken = new Set(origins.values());
  return patch
    .filter((change) => !taken.has(change))
    .map((change) => {
      const origin = origins.get(change);
      return origin ? { ...change, before: origin.before, movedFrom: origin.path } : change;
    });
}
