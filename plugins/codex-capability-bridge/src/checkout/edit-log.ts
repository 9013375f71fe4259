// Follows the grant while a task works in the user's folder, so that the user's own edits can be told from the task's.

import { join } from 'node:path';
import { ruleAgainst } from '../access/denials/matcher.ts';
import { unlessThrows } from '../base/errors.ts';
import { randomHex } from '../base/ids.ts';
import { MIB } from '../base/limits.ts';
import { paced } from '../base/pace.ts';
import { FILE_CLOCK_LAG_MS, overlapsAny, type Period, periodSchema } from '../base/periods.ts';
import { number, optional, type Schema } from '../base/schema.ts';
import { innerPath, many, orNull, stored } from '../base/stored.ts';
import { trace } from '../base/trace.ts';
import { coveredBy, Tree } from '../base/tree.ts';
import { Blobs, MAX_COPY_BYTES, NO_COPIES } from '../patch/blobs.ts';
import { type FileState, fileStateSchema } from '../patch/patch.ts';
import { readState, writeState } from '../tasks/store.ts';
import type { Baseline } from './baseline-shape.ts';
import { changeTimeOf } from './change-time.ts';
import { modeOfFolder, walkerOf } from './walking.ts';
import { watchGrant } from './watching.ts';

const POLL_MS = 100;
/** Looking takes no more than this share of the time in which the agent only thinks. */
const LOOKING_SHARE = 1 / 20;
/** With more files, looks are too far apart to see each edit before the agent's next. */
const FEW_FILES = 500;
/** An editor saves in several steps. */
const SAVING_MS = 20;
/** Of the agent's files, so many are copied in one look. They only serve to merge a later edit of the user's. */
const MAX_COPIES_OF_WORK = 200;
const MAX_WORK_BYTES = MIB;
/** The news of a command can be this late, so a log that was cut short may lack it. */
const NEWS_MS = 1000;

/** A change that was seen, and the period in which it was made. A folder's path ends with a slash, and only its mode counts. */
export interface Sighting extends Period {
  path: string;
  state: FileState | null;
}

export interface Edits {
  /** When the agent, a check or the bridge may have been writing. */
  busy: Period[];
  /** Oldest first. */
  sightings: Sighting[];
}

const editsSchema: Schema<Edits> = stored({
  busy: many(periodSchema),
  sightings: many(
    stored({
      path: innerPath,
      state: orNull(fileStateSchema),
      from: number(),
      to: optional(number()),
    }),
  ),
});

const logOf = ({ folder }: Baseline): string => join(folder, 'edits.json');

export function editedBytesOf({ folder }: Baseline): Blobs {
  return new Blobs(join(folder, 'edits'));
}

/** With no log, all is the task's. */
export function readEdits(baseline: Baseline): Edits {
  return readState(logOf(baseline), editsSchema) ?? { busy: [{ from: 0 }], sightings: [] };
}

export class EditLog {
  private readonly periods = new Map<string, Period>();
  private readonly histories = new Map<string, Sighting[]>();
  private readonly blobs: Blobs;
  private stamps = new Map<string, string>();
  private lookedAt: number;
  private looking = Promise.resolve();
  private timer?: NodeJS.Timeout;
  private isClosed = false;
  private readonly written = new Set<string>();
  private readonly stopWatching?: () => void;

  constructor(private readonly baseline: Baseline) {
    const isGranted = coveredBy(baseline.granted ?? []);
    for (const [path, file] of baseline.known)
      if (file && isGranted(path)) this.stamps.set(path, file.stamp);
    for (const [path, mode] of baseline.folders ?? []) this.stamps.set(`${path}/`, String(mode));
    this.blobs = editedBytesOf(baseline);
    this.lookedAt = baseline.takenAt;
    this.lookIn(POLL_MS);
    if (this.stamps.size > FEW_FILES)
      this.stopWatching = watchGrant(baseline, (path) => this.noteWritten(path));
  }

  private get busy(): Period[] {
    return [...this.periods.values()];
  }

  /** Begins or ends the period with this id. A look at each edge keeps the two sides' edits of one file apart. */
  note(id: string, { from, to }: Partial<Period>): void {
    const wasBusy = this.isBusy;
    const begun = this.periods.get(id)?.from ?? from;
    if (begun === undefined) return;
    this.periods.set(id, { from: begun, to });
    if (!this.isBusy) this.lookIn(2);
    else if (!wasBusy) this.lookIn(0);
  }

  /** Once no process of the agent's is left. */
  endAgentsPeriods(): void {
    for (const [id, { to }] of this.periods)
      if (to === undefined) this.note(id, { to: Date.now() });
  }

  /** Takes a look, and stores the log. */
  async flush(): Promise<void> {
    const looked = this.looking.then(() => this.look());
    this.looking = looked.then(
      () => {},
      () => {},
    );
    await looked;
    this.save(this.isClosed ? this.busy : [...this.busy, { from: Date.now() }]);
  }

  close(): Promise<void> {
    this.isClosed = true;
    this.stopWatching?.();
    clearTimeout(this.timer);
    return this.flush();
  }

  private get isBusy(): boolean {
    return this.busy.some(({ to }) => to === undefined);
  }

  private lookIn(delayMs: number): void {
    if (this.isClosed) return;
    clearTimeout(this.timer);
    const dueAt = Date.now() + delayMs;
    const lookOnce = async (): Promise<void> => {
      if (this.isClosed || this.lookedAt > dueAt) return;
      const hasUsersEdits = await this.look();
      if (hasUsersEdits) this.save([...this.busy, { from: Date.now() - NEWS_MS }]);
      const tookMs = Date.now() - this.lookedAt;
      // A look that is due was asked for meanwhile.
      if (this.timer === timer && !this.isBusy)
        this.lookIn(Math.max(POLL_MS, tookMs / LOOKING_SHARE));
    };
    const timer = setTimeout(() => {
      this.looking = this.looking.then(lookOnce).catch((error) => trace('look', error));
    }, delayMs).unref();
    this.timer = timer;
  }

  private noteWritten(path: string): void {
    if (this.isBusy || !this.stamps.has(path) || this.written.size > FEW_FILES) return;
    if (this.written.size === 0)
      setTimeout(() => unlessThrows(() => this.lookAtWritten()), SAVING_MS).unref();
    this.written.add(path);
  }

  private lookAtWritten(): void {
    const tree = new Tree(this.baseline.root);
    const paths = [...this.written];
    this.written.clear();
    for (const path of this.isClosed ? [] : paths) {
      const stamp = tree.info(path)?.stamp;
      if (!stamp || stamp === this.stamps.get(path)) continue;
      const period = changeTimeOf(tree, path, this.lookedAt);
      this.add(tree, { path, state: null, ...period }, !overlapsAny(this.busy, period), true);
    }
  }

  private save(busy: Period[]): void {
    writeState(logOf(this.baseline), { busy, sightings: [...this.histories.values()].flat() });
  }

  /** Says whether it saw an edit of the user's. */
  private async look(): Promise<boolean> {
    const startedAt = Date.now();
    const walker = walkerOf(this.baseline);
    const { tree } = walker;
    const stamps = new Map<string, string>();
    for (const granted of this.baseline.granted ?? []) {
      const { files, folders } = walker.list(granted);
      for await (const path of paced(files)) {
        const info = tree.info(path);
        if (info) stamps.set(path, info.stamp);
      }
      for (const folder of folders) stamps.set(`${folder}/`, String(modeOfFolder(tree, folder)));
    }
    const paths = new Set([...stamps.keys(), ...this.stamps.keys()]);
    const changed = [...paths].filter((path) => stamps.get(path) !== this.stamps.get(path));
    let copiesLeft = MAX_COPIES_OF_WORK;
    let hasUsersEdits = false;
    for await (const path of paced(changed)) {
      const period = changeTimeOf(tree, path.replace(/\/$/, ''), this.lookedAt);
      const isUsers = !overlapsAny(this.busy, period);
      hasUsersEdits ||= isUsers;
      this.add(tree, { path, state: null, ...period }, isUsers, copiesLeft-- > 0);
    }
    this.stamps = stamps;
    this.lookedAt = startedAt;
    return hasUsersEdits;
  }

  private add(tree: Tree, sighting: Sighting, isUsers: boolean, copiesWork: boolean): void {
    const { path } = sighting;
    const history = this.histories.get(path) ?? [];
    this.histories.set(path, history);
    const last = history.at(-1);
    const isAgain = isUsers && !!last && !overlapsAny(this.busy, last);
    const folderMode = path.endsWith('/') ? modeOfFolder(tree, path.slice(0, -1)) : null;
    if (folderMode !== null) sighting.state = { kind: 'file', mode: folderMode };
    const info = path.endsWith('/') ? null : tree.info(path);
    if (info) {
      // A large file that keeps changing, as a live database does, is copied only once.
      const usersLimit = isAgain ? MAX_COPY_BYTES : Number.POSITIVE_INFINITY;
      const worksLimit = copiesWork ? MAX_WORK_BYTES : NO_COPIES;
      const limit = isUsers ? usersLimit : worksLimit;
      const isDenied = !!ruleAgainst('read', tree.absolute(path), this.baseline.denyRules);
      const isUnread = isAgain && info.size > limit;
      sighting.state = isUnread
        ? { kind: info.kind, mode: info.mode }
        : this.blobs.capture(tree, path, isDenied ? NO_COPIES : limit);
    }
    // Of a run of the user's edits, the latest with a copy is enough.
    const isSuperseded = isAgain && (!last.state?.hash || !!sighting.state?.hash);
    if (isSuperseded) history.pop();
    history.push(sighting);
    if (isSuperseded) this.dropIfUnused(last.state?.hash);
  }

  private dropIfUnused(hash?: string): void {
    const holdsIt = (history: Sighting[]): boolean =>
      history.some(({ state }) => state?.hash === hash);
    if (hash && ![...this.histories.values()].some(holdsIt)) this.blobs.remove(hash);
  }
}

/** Runs `work` so that all that changes meanwhile is the task's. In a worktree, which has no log, all is. */
export async function asWork<T>(log: EditLog | undefined, work: () => T | Promise<T>): Promise<T> {
  const id = randomHex(12);
  log?.note(id, { from: Date.now() - FILE_CLOCK_LAG_MS });
  try {
    return await work();
  } finally {
    log?.note(id, { to: Date.now() });
  }
}
