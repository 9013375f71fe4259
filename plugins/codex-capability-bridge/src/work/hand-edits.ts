import { join } from 'node:path';
import { linkStats } from '../base/files.ts';
import { foldersAbove } from '../base/tree.ts';
import { type FileState, type Patch, sameState } from '../patch/patch.ts';
import type { Work } from './work.ts';

/** The paths at which an open worktree, with `changes`, no longer holds what its last checks saw. */
export function editedSinceChecks(work: Work, changes: Patch): string[] {
  const { store, id, turns, state } = work;
  const last = turns.at(-1);
  if (state !== 'open' || !last?.result.checks) return [];
  const statesOf = (patch: Patch): Map<string, FileState | null> =>
    new Map(patch.map(({ path, after }) => [path, after]));
  const now = statesOf(changes);
  const byTurns = statesOf(work.sumOfTurns().changes);
  const isByHand = (path: string): boolean =>
    now.has(path) !== byTurns.has(path) ||
    !sameState(now.get(path) ?? null, byTurns.get(path) ?? null);
  const measuredAt = linkStats(store.taskFile(last.taskId, 'changes'))?.mtimeMs ?? 0;
  // An edit between two turns was checked. A deleted file has only its folder's time.
  const isLater = (path: string): boolean => {
    const places = [path, ...foldersAbove(path), '.'];
    const stats = places.map((each) => linkStats(join(store.worktreeRoot(id), each))).find(Boolean);
    return (stats?.ctimeMs ?? 0) >= measuredAt;
  };
  return [...new Set([...now.keys(), ...byTurns.keys()])].filter(isByHand).filter(isLater);
}
