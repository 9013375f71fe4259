// What the user has changed in a worktree since its checks passed.

import { BridgeError } from '../base/errors.ts';
import { linkStats } from '../base/files.ts';
import { listSome } from '../base/text.ts';
import { Tree } from '../base/tree.ts';
import { lastChangeNear } from '../checkout/change-time.ts';
import { type FileState, type Patch, sameState } from '../patch/patch.ts';
import type { SettleRequest } from './journal.ts';
import { shownPaths } from './selection.ts';
import { versionOfWork } from './version.ts';
import type { Work } from './work.ts';

/** Stops an apply, until the checks have passed on `version` of the work. */
export class EditedSinceChecks extends BridgeError {
  constructor(
    readonly work: Work,
    readonly version: string,
    /** From the task's folder. */
    readonly paths: string[],
  ) {
    super(
      'conflict',
      describeEdits(paths),
      'Nothing was changed. Apply it again, and the checks will run on it.',
    );
  }
}

/** Whether it has yet to land, and its last turn has run checks. */
function awaitsWithVerdict({ turns, state }: Work): boolean {
  const { checks, status, settled } = turns.at(-1)?.result ?? {};
  if (!checks || status === 'running') return false;
  return state === 'open' || (state === 'closed' && settled === 'discarded');
}

/** The paths at which work that has yet to land, with `changes`, is no longer what its last checks saw. */
export function editedSinceChecks(work: Work, changes: Patch): string[] {
  const { store, id, turns, state } = work;
  const last = turns.at(-1);
  if (!last || !awaitsWithVerdict(work)) return [];
  const wasDiscarded = state === 'closed';
  const statesOf = (patch: Patch): Map<string, FileState | null> =>
    new Map(patch.map(({ path, after }) => [path, after]));
  const now = statesOf(changes);
  const byTurns = statesOf(work.sumOfTurns().changes);
  const isByHand = (path: string): boolean =>
    now.has(path) !== byTurns.has(path) ||
    !sameState(now.get(path) ?? null, byTurns.get(path) ?? null);
  const tree = new Tree(store.worktreeRoot(id));
  const measuredAt = linkStats(store.taskFile(last.taskId, 'changes'))?.mtimeMs ?? 0;
  // An edit between two turns was checked, but only a worktree still shows when it was made.
  const isLater = (path: string): boolean =>
    wasDiscarded || !!lastChangeNear(tree, path, measuredAt);
  return [...new Set([...now.keys(), ...byTurns.keys()])].filter(isByHand).filter(isLater);
}

/** The same, for whoever shows the checks' verdict. A worktree that cannot be read has none. */
export async function editsAfterChecks(work: Work): Promise<string[]> {
  if (!awaitsWithVerdict(work)) return [];
  const content = await work.content().catch(() => undefined);
  return content ? editedSinceChecks(work, content.changes) : [];
}

export function describeEdits(paths: string[]): string {
  return `These files were edited in the worktree after the checks ran: ${listSome(paths)}.`;
}

/**
 * Throws where the whole of a work that passed would land with edits that no check has seen.
 * Gives such edits where no pass is claimed: in work that failed, or of which files are named.
 */
export async function uncheckedEdits(request: SettleRequest, changes: Patch): Promise<string[]> {
  const { work, paths, unfinished, checkedVersion } = request;
  const edited = editedSinceChecks(work, changes);
  const hasPassed = work.turns.at(-1)?.result.status === 'completed';
  if (edited.length === 0 || paths || unfinished || !hasPassed) return edited;
  const version = await versionOfWork(work);
  if (version === checkedVersion) return [];
  throw new EditedSinceChecks(work, version, shownPaths(request, work.root, edited));
}
