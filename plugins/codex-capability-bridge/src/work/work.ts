// What a task has made, and what of that is in the user's folder. All turns in one worktree are one
// work. The diff, a review, a race, apply, undo, clean and the page all read this.

import { unlessThrows } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { removeFile } from '../base/removal.ts';
import { type Infer, optional } from '../base/schema.ts';
import { anyText, innerPath, many, stored } from '../base/stored.ts';
import { repositoryAround } from '../git/repository.ts';
import { Blobs } from '../patch/blobs.ts';
import {
  compose,
  emptiedFolders,
  type FolderChange,
  folderChangesSchema,
  madeFolders,
  type Patch,
  patchSchema,
  pathsOf,
} from '../patch/patch.ts';
import { formerBlobFolders, migrateChanges, migrateLedger } from '../tasks/migrate.ts';
import { byTurn, holderOf, type TaskRecord } from '../tasks/record.ts';
import { readState, type Store, writeState } from '../tasks/store.ts';
import { tasksOfThread } from '../tasks/threads.ts';
import { type Ledger, ledgerSchema, standingSteps } from './ledger.ts';
import { type MeasuredTurn, measuredTurnSchema, rebaseTurn } from './measured-turn.ts';
import { outOfWorktree, readWorktree, type WorktreeContent } from './worktree-content.ts';
import { type Isolation, isolationAt, readIsolatedWork } from './worktree-state.ts';

/** `vacated`: the work is out of its worktree, whose removal has yet to end. */
type WorkState = 'in place' | 'open' | 'vacated' | 'closed';

export interface Content {
  changes: Patch;
  /** Folders that the work removed. */
  oldFolders: string[];
  /** With the empty ones, and their modes. */
  folders?: FolderChange[];
}

const finalSchema = stored({
  root: anyText,
  changes: patchSchema,
  oldFolders: many(innerPath),
  folders: optional(folderChangesSchema),
});

function contentOf(changes: Patch): Content {
  return { changes, oldFolders: emptiedFolders(changes) };
}

/** Its parts are stored apart, so that a damaged one can be made again from the others. */
export class Work {
  /** Of the task that keeps it. */
  readonly id: string;
  readonly isIsolated: boolean;
  private readonly measured = new Map<string, MeasuredTurn | undefined>();
  private known: { root?: string; turns?: TaskRecord[]; blobs?: Blobs } = {};

  /** `record` is any of its turns. */
  constructor(
    readonly store: Store,
    readonly record: TaskRecord,
  ) {
    this.id = holderOf(record);
    this.isIsolated = !!record.worktreeId;
  }

  get state(): WorkState {
    const { store, id } = this;
    if (!this.isIsolated) return 'in place';
    if (this.record.result.settled && !store.hasWorktree(id)) return 'closed';
    return store.has(id, 'work') && !isFolder(store.worktreeRoot(id)) ? 'vacated' : 'open';
  }

  /** Whether there is a worktree, or what is left of one, that has yet to be removed. */
  get hasWorktree(): boolean {
    return this.state === 'open' || this.state === 'vacated';
  }

  /** The user's folder at which every path starts. */
  get root(): string {
    this.known.root ??= this.isIsolated
      ? this.sourceOfWorktree()
      : (this.stored(this.record)?.root ?? this.record.cwd);
    return this.known.root;
  }

  get isolation(): Isolation {
    return isolationAt(this.store, this.id, this.root);
  }

  /** Oldest first. */
  get turns(): TaskRecord[] {
    this.known.turns ??= this.isIsolated ? this.turnsInWorktree() : [this.record];
    return this.known.turns;
  }

  get blobs(): Blobs {
    const { store, id } = this;
    const others = (): string[] =>
      this.turns.flatMap(({ taskId }) => (taskId === id ? [] : store.taskFolder(taskId)));
    this.known.blobs ??= new Blobs(store.taskFile(id, 'blobs'), formerBlobFolders(others()));
    return this.known.blobs;
  }

  /** Undefined where the turn was not measured. */
  measuredTurn(turn = this.record): MeasuredTurn | undefined {
    const measured = this.stored(turn);
    return measured && rebaseTurn(measured, this.root);
  }

  /** All that it changes now. Of that, an apply brings in the changes that have no `reason`. */
  async content(): Promise<Content> {
    if (this.state === 'in place') {
      const { changes = [], folders } = this.measuredTurn() ?? {};
      return { ...contentOf(changes), folders };
    }
    return this.state === 'open' ? this.readWorktree() : this.keptContent();
  }

  /** As `content`, but a worktree that has been deleted counts as it was last seen. */
  async contentToShow(): Promise<Content> {
    const isDeleted = this.isIsolated && !isFolder(this.isolation.root);
    return isDeleted ? this.keptContent() : this.content();
  }

  /** Throws a `BridgeError` where the worktree is gone, or cannot be compared. */
  readWorktree(): Promise<WorktreeContent> {
    const reported = this.turns.flatMap((turn) => this.measuredTurn(turn)?.changes ?? []);
    const turns = { reported, sum: () => this.sumOfTurns().changes };
    return readWorktree(this.store, this.id, this.blobs, turns);
  }

  /** What it was when last seen, with no look at its worktree. */
  keptContent(): Content {
    const { store, id } = this;
    const final = this.finalContent();
    if (final) return final;
    const landed = this.state === 'closed' && !store.has(id, 'work') && this.landed;
    return landed ? contentOf(landed.steps) : this.sumOfTurns();
  }

  /** It lacks only edits by hand. */
  sumOfTurns(): Content {
    const patches = this.turns.map((turn) => this.measuredTurn(turn)?.changes ?? []);
    const granted = patches.map((patch) => patch.filter(({ reason }) => reason !== 'violation'));
    return contentOf(outOfWorktree(this.isolation, this.blobs, compose(granted)));
  }

  /** Before its worktree is removed. */
  keep({ changes, oldFolders, folders }: Content): void {
    writeState(this.store.taskFile(this.id, 'work'), {
      root: this.root,
      changes,
      oldFolders,
      folders,
    });
  }

  /** Undefined for isolated work that was never applied, and for work that was not measured. */
  get landed(): Ledger | undefined {
    const kept = this.storedLedger();
    if (kept || this.isIsolated) return kept;
    const made = this.measuredTurn();
    return made && this.ledgerOfAll(made.changes, madeFolders(made.folders));
  }

  /** The steps that are in the user's folder, as far as the bridge knows. */
  get standing(): Patch {
    return standingSteps(this.landed);
  }

  /** For steps of which no ledger is stored. */
  ledgerOfAll(steps: Patch, newFolders: string[] = []): Ledger {
    const undone = this.record.result.settled === 'undone' ? pathsOf(steps) : [];
    return { root: this.root, steps, newFolders, undone };
  }

  noteLanded(ledger: Ledger | undefined): void {
    const file = this.store.taskFile(this.id, 'applied');
    if (ledger) writeState(file, ledger);
    else removeFile(file);
  }

  private stored(turn: TaskRecord): MeasuredTurn | undefined {
    const { taskId } = turn;
    if (!this.measured.has(taskId)) {
      const migration = migrateChanges(turn, () => this.root);
      this.measured.set(
        taskId,
        readState(this.store.taskFile(taskId, 'changes'), measuredTurnSchema, migration),
      );
    }
    return this.measured.get(taskId);
  }

  private storedLedger(): Ledger | undefined {
    return readState(
      this.store.taskFile(this.id, 'applied'),
      ledgerSchema,
      migrateLedger(this.record),
    );
  }

  private finalContent(): Infer<typeof finalSchema> | undefined {
    return readState(this.store.taskFile(this.id, 'work'), finalSchema);
  }

  private sourceOfWorktree(): string {
    const { cwd } = this.record;
    const noted = unlessThrows(() => readIsolatedWork(this.store, this.id))?.source;
    return (
      noted ??
      this.finalContent()?.root ??
      this.storedLedger()?.root ??
      repositoryAround(cwd) ??
      cwd
    );
  }

  private turnsInWorktree(): TaskRecord[] {
    const { store, id, record } = this;
    const joined = unlessThrows(() => readIsolatedWork(store, id))?.taskIds ?? [];
    const records = [
      ...joined.flatMap((each) => store.tryRead(each) ?? []),
      ...tasksOfThread(store, record),
    ];
    const own = records.filter(({ worktreeId }) => worktreeId === id);
    return [...new Map(own.map((turn) => [turn.taskId, turn])).values()].sort(byTurn);
  }
}

/** Each part of the thread that settles by itself, newest first. */
export function worksOfThread(store: Store, record: TaskRecord): Work[] {
  const parts = new Map(tasksOfThread(store, record).map((turn) => [holderOf(turn), turn]));
  return [...parts.values()].reverse().map((turn) => new Work(store, turn));
}

/** A turn in place builds on what the thread's earlier turns have left in the folder. Oldest first. */
export function withEarlierTurns(work: Work): Work[] {
  const isBelow = (each: Work): boolean =>
    each.record.turn < work.record.turn && each.id !== work.id && each.standing.length > 0;
  return [...worksOfThread(work.store, work.record).filter(isBelow).reverse(), work];
}
