// A host's turn, as the gate follows it: the files at its start, and what has changed since.

import { join } from 'node:path';
import type { HostActivity } from '../../agents/agent.ts';
import { invalid } from '../../base/errors.ts';
import { formatCount } from '../../base/limits.ts';
import { realPath } from '../../base/paths.ts';
import { removeTree } from '../../base/removal.ts';
import { flag, type Infer, number, optional } from '../../base/schema.ts';
import { anyText, stored, texts } from '../../base/stored.ts';
import { MAX_FILES_OUTSIDE_GIT, takeBaseline } from '../../checkout/baseline.ts';
import { baselineSchema } from '../../checkout/baseline-shape.ts';
import { measureChanges } from '../../checkout/changes.ts';
import type { Caller, GivenChange } from '../../kinds/request.ts';
import { Blobs } from '../../patch/blobs.ts';
import { hasCopies, isText } from '../../patch/diff.ts';
import type { Change } from '../../patch/patch.ts';
import { readingDeniedIn } from '../../plan/denials.ts';
import { makeTurnFolder, takeTurn } from '../../tasks/gate-turns.ts';
import { type Store, writeState } from '../../tasks/store.ts';
import { authorsWork, withoutUsersEdits } from './authors-work.ts';
import { worktreesBelow } from './worktrees.ts';

export const turnSchema = stored({
  /** The host's own id. A message that is typed during a turn has the same one. */
  turnId: optional(anyText),
  baseline: baselineSchema,
  /** Such a message may start the next turn, for which Claude Code then fires no hook. */
  hasQueued: optional(flag()),
  /** The gate has let it end, but another of the user's hooks may make it go on. */
  hasEnded: optional(flag()),
  sendBacks: number(),
  /** The findings with which the author was last sent back, one line each. */
  findings: texts,
  /** The review that found them. */
  taskId: optional(anyText),
});

export type GateTurn = Infer<typeof turnSchema>;

/** Notes the files as they are now, so that only what changes from here on is reviewed. */
export async function openTurn(
  caller: Caller,
  sessionId: string,
  root: string,
  turn: Omit<GateTurn, 'baseline'>,
): Promise<void> {
  const { store } = caller;
  const folder = makeTurnFolder(store);
  try {
    const baseline = await takeBaseline(realPath(root), folder, {
      excluded: [store.home, ...(await worktreesBelow(root))],
      sharedPacks: store.packsFolder(realPath(root)),
      denyRules: (await readingDeniedIn(caller, realPath(root))).rules,
    });
    if (baseline.repositories.length + baseline.plainFolders.length === 0) {
      const message = `${root} is outside git and holds over ${formatCount(MAX_FILES_OUTSIDE_GIT)} files.`;
      throw invalid(message, 'Run "git init" there, or use a smaller folder.');
    }
    writeState(store.gateFile(sessionId), { ...turn, baseline });
  } catch (error) {
    await removeTree(folder);
    throw error;
  }
}

/** Drops the turn of a session, and says whether there was one. */
export async function dropTurn(store: Store, sessionId: string): Promise<boolean> {
  const turn = takeTurn(store, sessionId, turnSchema);
  if (turn) await removeTree(turn.baseline.folder);
  return !!turn;
}

/** Undefined where it cannot be known when the author was at work. */
export type ReadActivity = (since: number) => Promise<HostActivity | undefined>;

/** What the turn has changed. Undefined where a reviewer would have nothing to read. */
export async function changeOf(
  { baseline }: GateTurn,
  readActivity: ReadActivity,
): Promise<GivenChange | undefined> {
  const blobs = new Blobs(join(baseline.folder, 'blobs'));
  const work = await authorsWork(baseline, await measureChanges(baseline, blobs), blobs);
  const patch =
    work.length > 0
      ? withoutUsersEdits(baseline, work, await readActivity(baseline.takenAt))
      : work;
  const isReadable = (change: Change): boolean =>
    !hasCopies(change, blobs) || isText(change, blobs);
  if (!patch.some(isReadable)) return undefined;
  return {
    subject: "the changes of another agent's turn",
    description: '',
    root: baseline.root,
    patch,
    blobs,
  };
}
