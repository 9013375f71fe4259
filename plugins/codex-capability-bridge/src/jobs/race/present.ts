// A race as it stands now. Its record is of its end, and a follow-up may have changed an attempt since.

import { diffStatOf } from '../../patch/diff.ts';
import { changedFilesOf, rebase } from '../../patch/patch.ts';
import { membersOf, shownMember } from '../../tasks/group.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Attempt } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { Work } from '../../work/work.ts';
import { sourceLinesOf, withResult } from './facts.ts';
import { verdictOn } from './verdict.ts';

const NO_WORK = {
  checks: undefined,
  output: undefined,
  changedFiles: undefined,
  diffStat: undefined,
};

/** The last turn in an attempt's worktree, whose verdict is that of its work. */
export function latestTurnOf(store: Store, attemptId: string): TaskRecord | undefined {
  const first = store.tryRead(attemptId);
  return first && new Work(store, first).turns.at(-1);
}

async function afterFollowUps(store: Store, attempt: Attempt): Promise<Attempt> {
  const latest = latestTurnOf(store, attempt.taskId);
  if (!latest || latest.taskId === attempt.taskId) return attempt;
  const judged = withResult(attempt, latest.result);
  if (judged.status === 'running') return judged;
  const work = new Work(store, latest);
  const diffStat = await diffStatOf((await work.content()).changes, work.blobs);
  return { ...judged, diffStat, sourceLines: await sourceLinesOf(work) };
}

export async function raceAsItStands(store: Store, record: TaskRecord): Promise<TaskRecord> {
  const stored = membersOf(record.result);
  if (stored.length === 0 || record.result.status === 'running') return record;
  const attempts = await Promise.all(
    stored.map((attempt) => afterFollowUps(store, attempt).catch(() => attempt)),
  );
  const isAsStored = attempts.every((attempt, index) => attempt === stored[index]);
  const result = { ...record.result, ...(!isAsStored && verdictOn(attempts)) };
  const shown = attempts.find(({ taskId }) => taskId === shownMember(result));
  const latest = shown && latestTurnOf(store, shown.taskId);
  if (!latest) return isAsStored ? record : { ...record, result: { ...result, ...NO_WORK } };
  const work = new Work(store, latest);
  const { checks, output } = latest.result;
  const changedFiles =
    work.turns.length > 1
      ? changedFilesOf(rebase(work.keptContent().changes, work.root, record.cwd))
      : latest.result.changedFiles;
  return {
    ...record,
    result: { ...result, checks, output, changedFiles, diffStat: shown.diffStat },
  };
}
