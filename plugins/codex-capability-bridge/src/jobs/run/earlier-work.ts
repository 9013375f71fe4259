// The work that a task builds on, and how much of it has yet to be judged.

import { compose, invert, only, type Patch, pathsOf, rebase } from '../../patch/patch.ts';
import type { PlannedCheck } from '../../plan/checks.ts';
import type { ReviewTerms, TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import { tasksOfThread } from '../../tasks/threads.ts';
import { type Layer, readBase } from '../../work/base.ts';
import { unprovenAmong } from '../../work/layers.ts';
import { Work } from '../../work/work.ts';

/** What counts as judged already: of a thread's turns it gives the others, and of the work below them it says so. */
export interface Standard {
  openAmong(turns: TaskRecord[]): TaskRecord[];
  holdsFor(layer: Layer): boolean;
}

export const ACCEPTED: Standard = {
  openAmong: (turns) => unprovenAmong(turns),
  holdsFor: ({ isAccepted }) => isAccepted,
};

export function checkedBy(checks: PlannedCheck[]): Standard {
  const commands = checks.map(({ command }) => command);
  return {
    openAmong: (turns) => unprovenAmong(turns, commands),
    holdsFor: ({ isProven }) => isProven,
  };
}

/** A review by others, or at another severity, is no answer to this one. */
export function reviewedAs({ by, failOn }: ReviewTerms = {}): Standard {
  const isClean = ({ result, thread: { review } }: TaskRecord): boolean =>
    result.review?.verdict === 'clean' &&
    review?.failOn === failOn &&
    (by ?? []).every((agent) => review?.by?.includes(agent));
  return {
    openAmong: (turns) => turns.slice(turns.findLastIndex(isClean) + 1),
    holdsFor: ({ isProven }) => isProven,
  };
}

/** The work before this task, by paths from the user's folder `top`. */
export class EarlierWork {
  private readonly works: Work[];

  constructor(
    private readonly store: Store,
    private readonly record: TaskRecord,
    private readonly top: string,
  ) {
    const turns = tasksOfThread(store, record).filter(({ taskId }) => taskId !== record.taskId);
    this.works = turns.map((turn) => new Work(store, turn));
  }

  get blobFolders(): string[] {
    return [...new Set(this.works.flatMap(({ blobs }) => [blobs.folder, ...blobs.moreFolders]))];
  }

  private isHere(work: Work): boolean {
    return work.isIsolated && work.id === this.record.worktreeId;
  }

  private patchOf(work: Work): Patch {
    const made = work.measuredTurn()?.changes ?? [];
    const present = this.isHere(work) ? made : only(made, pathsOf(work.standing));
    return rebase(present, work.root, this.top);
  }

  /** What the thread stands on counts too, unless a turn of its own has met the standard since. */
  notUpTo({ openAmong, holdsFor }: Standard): Patch {
    const { store, record, works } = this;
    const open = new Set(openAmong(works.map((work) => work.record)));
    const isAllOpen = open.size === works.length;
    const base = record.worktreeId && isAllOpen ? readBase(store, record.worktreeId) : undefined;
    const layers = base?.layers.filter((layer) => !holdsFor(layer)) ?? [];
    const ofBase = only(base?.laid ?? [], pathsOf(layers.flatMap(({ changes }) => changes)));
    const ofTurns = works.filter((work) => open.has(work.record)).map((work) => this.patchOf(work));
    return compose([ofBase, ...ofTurns]);
  }

  /** What someone has edited in the worktree, from how the turns had left it. It has this task's changes too. */
  async editsInWorktree(): Promise<Patch> {
    const here = this.works.filter((work) => this.isHere(work));
    const [first] = here;
    if (!first) return [];
    const { changes } = await first.readWorktree();
    return compose([invert(compose(here.map((work) => this.patchOf(work)))), changes]);
  }
}
