// Notices that a task's files, or the settings, have changed. What they now say, the page learns by calling the tools.
import { configFileIn } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { stampOf, targetStats } from '../base/files.ts';
import { sleep } from '../base/time.ts';
import { isAbandoned } from '../jobs/run/recovery.ts';
import type { Store } from '../tasks/store.ts';
import type { News } from './protocol.ts';

const POLL_MS = 50;
/** An ended task changes only when it is settled or removed, so those take turns. */
const ENDED_PER_LOOK = 100;
const LIST_EVERY_MS = 250;
/** A task whose process was killed writes nothing more. */
const QUIET_MS = 3000;

interface Seen {
  stamp?: string;
  version: number;
}

function stampAt(path: string): string | undefined {
  const stats = unlessThrows(() => targetStats(path));
  return stats && stampOf(stats);
}

function changedSince(seen: Map<string, Seen>, since: number): string[] {
  return [...seen].filter(([, { version }]) => version > since).map(([key]) => key);
}

export class NewsWatch {
  version = 0;
  private readonly records = new Map<string, Seen>();
  private readonly logs = new Map<string, Seen>();
  private readonly settings = new Map<string, Seen>();
  private readonly running = new Set<string>();
  private readonly abandoned = new Set<string>();
  private waitingTurn: string[] = [];
  private listedAt = 0;
  private ownersCheckedAt = 0;

  constructor(private readonly store: Store) {
    this.lookAtSettings();
    this.lookForNewTasks();
  }

  /** Whether config.json has changed since that version. */
  hasNewSettings(since: number): boolean {
    this.lookAtSettings();
    return changedSince(this.settings, since).length > 0;
  }

  /** Waits for up to `waitMs` for something that is newer than `since`. */
  async after(since: number, waitMs: number, signal: AbortSignal): Promise<News> {
    const giveUpAt = performance.now() + waitMs;
    this.look();
    while (this.version <= since && performance.now() < giveUpAt && !signal.aborted) {
      await sleep(POLL_MS, signal);
      this.look();
    }
    const hasNewSettings = this.hasNewSettings(since);
    const records = changedSince(this.records, since);
    const logs = changedSince(this.logs, since);
    return { version: this.version, records, logs, hasNewSettings };
  }

  private look(): void {
    this.lookAtSettings();
    if (performance.now() - this.listedAt > LIST_EVERY_MS) this.lookForNewTasks();
    if (performance.now() - this.ownersCheckedAt > QUIET_MS) this.lookForDeadOwners();
    if (this.waitingTurn.length === 0) this.waitingTurn = [...this.records.keys()];
    const due = [...this.running, ...this.waitingTurn.splice(-ENDED_PER_LOOK)];
    for (const taskId of due) this.lookAtTask(taskId);
  }

  private lookAtSettings(): void {
    const file = configFileIn(this.store.home);
    this.note(this.settings, file, stampAt(file));
  }

  private lookForNewTasks(): void {
    this.listedAt = performance.now();
    for (const taskId of unlessThrows(() => this.store.ids()) ?? [])
      if (!this.records.has(taskId)) this.lookAtTask(taskId);
  }

  private lookForDeadOwners(): void {
    this.ownersCheckedAt = performance.now();
    for (const taskId of this.running) {
      const record = this.store.tryRead(taskId);
      if (!record || this.abandoned.has(taskId) || !isAbandoned(this.store, record)) continue;
      this.abandoned.add(taskId);
      this.note(this.records, taskId, 'abandoned');
    }
  }

  private lookAtTask(taskId: string): void {
    const { store, running } = this;
    const isNew = this.note(this.records, taskId, stampAt(store.taskFile(taskId, 'record')));
    if (isNew && store.has(taskId, 'live')) running.add(taskId);
    if (!running.has(taskId)) return;
    if (!store.has(taskId, 'live')) running.delete(taskId);
    this.note(this.logs, taskId, stampAt(store.taskFile(taskId, 'events')));
  }

  /** Whether the stamp is a new one. */
  private note(seen: Map<string, Seen>, key: string, stamp: string | undefined): boolean {
    if (seen.get(key)?.stamp === stamp) return false;
    this.version += 1;
    seen.set(key, { stamp, version: this.version });
    return true;
  }
}
