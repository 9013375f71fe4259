import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { bridgeHome } from '../base/config.ts';
import { BridgeError, invalid, unlessThrows } from '../base/errors.ts';
import {
  linkStats,
  namesIn,
  PRIVATE_FOLDER,
  readText,
  writeAtomic,
  type writeWhole,
} from '../base/files.ts';
import { advise, LIST_TASKS, type SettleAction } from '../base/next.ts';
import { realPath } from '../base/paths.ts';
import { isObject, parseOrUndefined, type Schema } from '../base/schema.ts';
import { oneLine } from '../base/text.ts';
import { NOTICE_FILES, SCRATCH_FILES, TASK_FILES, WORKTREE_FILES } from './layout.ts';
import { FORMAT, type Migration, upToDate } from './migrate.ts';
import { isTaskId, parseRecord, type TaskRecord } from './record.ts';

const LIST_THEM = advise`List the tasks with ${LIST_TASKS}.`;

/** A safe file name for any text. */
function nameFor(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** Why a copy was saved. */
export type SavedAs =
  SettleAction | 'previous' | 'replaced' | 'violations' | 'dropped' | 'conflicts';

/**
 * The folders of the bridge's home. Each task has one of its own, and there is no shared index that
 * two writers could clash on.
 */
export class Store {
  readonly home: string;
  readonly cachesFolder: string;
  readonly claimsFolder: string;
  readonly gateFolder: string;
  readonly noticesFolder: string;
  readonly packsHome: string;
  readonly scratchHome: string;
  readonly sparesHome: string;
  readonly threadsFolder: string;
  readonly worktreesFolder: string;
  readonly pruneMarker: string;
  readonly reviewMemoryFile: string;

  constructor(home: string) {
    this.home = realPath(home);
    this.cachesFolder = join(this.home, 'caches');
    this.claimsFolder = join(this.home, 'claims');
    this.gateFolder = join(this.home, 'gate');
    this.noticesFolder = join(this.home, 'notices');
    this.packsHome = join(this.home, 'packs');
    this.scratchHome = join(this.home, 'scratch');
    this.sparesHome = join(this.home, 'spares');
    this.threadsFolder = join(this.home, 'threads');
    this.worktreesFolder = join(this.home, 'worktrees');
    this.reviewMemoryFile = join(this.home, 'reviews', 'seen.json');
    this.pruneMarker = join(this.home, 'last-pruned');
  }

  taskFolder(taskId: string): string {
    return join(this.home, 'tasks', taskId);
  }

  /** A new folder for what is laid out for a moment. Its maker removes it. */
  makeWorkFolder(taskId: string): string {
    return mkdtempSync(join(this.taskFolder(taskId), 'diff-'));
  }

  taskFile(taskId: string, name: keyof typeof TASK_FILES): string {
    return join(this.taskFolder(taskId), TASK_FILES[name]);
  }

  /** The files of an ended task, beside its record, that may name folders of the project. */
  stateFiles(taskId: string): string[] {
    const names = ['changes', 'journal', 'applied', 'work', 'unmeasuredState'] as const;
    return [
      ...names.map((name) => this.taskFile(taskId, name)),
      this.worktreeFile(taskId, 'state'),
    ];
  }

  scratchFolder(taskId: string): string {
    return join(this.scratchHome, taskId);
  }

  scratchFile(taskId: string, name: keyof typeof SCRATCH_FILES): string {
    return join(this.scratchFolder(taskId), SCRATCH_FILES[name]);
  }

  worktreeFolder(worktreeId: string): string {
    return join(this.worktreesFolder, worktreeId);
  }

  /** An empty folder is none: it only waits for its removal. */
  hasWorktree(worktreeId: string): boolean {
    return namesIn(this.worktreeFolder(worktreeId)).length > 0;
  }

  worktreeFile(worktreeId: string, name: keyof typeof WORKTREE_FILES): string {
    return join(this.worktreeFolder(worktreeId), WORKTREE_FILES[name]);
  }

  /** The real path. Once the worktree's folder is gone, another task may be working there. */
  worktreeRoot(worktreeId: string): string {
    const link = this.worktreeFile(worktreeId, 'tree');
    return linkStats(link)?.isSymbolicLink() ? resolve(readlinkSync(link)) : link;
  }

  /** The settled checkouts of a project that later worktrees start from. */
  sparesFolder(source: string): string {
    return join(this.sparesHome, nameFor(source));
  }

  /** Copies of the user's bytes that the bridge displaced. They are never pruned. */
  savedFolder(taskId: string, reason?: SavedAs): string {
    return join(this.home, 'saved', taskId, reason ?? '');
  }

  /** Package and build caches. Each project has its own, so that none can poison another's. */
  cacheFolder(projectRoot: string): string {
    return join(this.cachesFolder, nameFor(projectRoot));
  }

  /** Copies of a project's files that git does not hold, for its next baseline. No task can write them. */
  packsFolder(projectRoot: string): string {
    return join(this.packsHome, nameFor(projectRoot));
  }

  checkMemoryFile(projectRoot: string): string {
    return join(this.packsFolder(projectRoot), 'checks.json');
  }

  /** The turn that the review gate follows in a host's session. */
  gateFile(sessionId: string): string {
    return join(this.gateFolder, `${nameFor(sessionId)}.json`);
  }

  claimFile(taskId: string, nonce: string): string {
    return join(this.claimsFolder, `${taskId}.${nonce}.json`);
  }

  claimFiles(): string[] {
    const names = namesIn(this.claimsFolder).filter((name) => name.endsWith('.json'));
    return names.map((name) => join(this.claimsFolder, name));
  }

  noticeFolder(taskId: string): string {
    return join(this.noticesFolder, taskId);
  }

  noticeFile(taskId: string, name: keyof typeof NOTICE_FILES): string {
    return join(this.noticeFolder(taskId), NOTICE_FILES[name]);
  }

  threadFile(threadId: string): string {
    const name = Buffer.from(threadId).toString('hex').slice(0, 200);
    return join(this.threadsFolder, `${name}.json`);
  }

  ids(): string[] {
    return namesIn(join(this.home, 'tasks')).filter(isTaskId);
  }

  /** The ids under which anything is kept, with a record or without. */
  allIds(): string[] {
    const worktrees = namesIn(this.worktreesFolder).filter((id) => this.hasWorktree(id));
    const names = [...worktrees, ...namesIn(join(this.home, 'saved'))];
    return [...new Set([...this.ids(), ...names.filter(isTaskId)])];
  }

  has(taskId: string, name: keyof typeof TASK_FILES): boolean {
    return existsSync(this.taskFile(taskId, name));
  }

  create(record: TaskRecord): void {
    mkdirSync(this.taskFile(record.taskId, 'live'), PRIVATE_FOLDER);
    this.write(record);
  }

  /** Takes the baseline out of the live files. It only renames, which works on a full disk too. */
  keepBaseline(taskId: string): void {
    renameSync(this.taskFile(taskId, 'baseline'), this.taskFile(taskId, 'unmeasured'));
    renameSync(this.taskFile(taskId, 'recoveryState'), this.taskFile(taskId, 'unmeasuredState'));
  }

  write(record: TaskRecord): void {
    writeAtomic(this.taskFile(record.taskId, 'record'), JSON.stringify(record));
  }

  read(taskId: string): TaskRecord {
    if (!isTaskId(taskId)) {
      throw invalid(
        `"${oneLine(taskId, 80)}" is not a task id, which has 12 hex digits.`,
        LIST_THEM,
      );
    }
    const path = this.taskFile(taskId, 'record');
    const text = readText(path);
    if (text === undefined)
      throw new BridgeError('not_found', `There is no task ${taskId}.`, LIST_THEM);
    const json = parseOrUndefined(text);
    if (isObject(json) && typeof json.format === 'number' && json.format > FORMAT) {
      throw invalid(
        `Task ${taskId} was recorded by a newer bridge.`,
        'Update this copy of the bridge.',
      );
    }
    const record = unlessThrows(() => parseRecord(json));
    if (record?.taskId === taskId) return record;
    throw new BridgeError(
      'not_found',
      `The record of task ${taskId} is damaged: ${path}`,
      `Other tasks are not affected. Its answer may still be in ${TASK_FILES.answer} beside that file; else run the task again.`,
    );
  }

  tryRead(taskId: string): TaskRecord | undefined {
    return unlessThrows(() => this.read(taskId));
  }

  readTaskText(taskId: string): string | undefined {
    return readText(this.taskFile(taskId, 'task'));
  }

  writeTaskText(taskId: string, text: string): void {
    writeAtomic(this.taskFile(taskId, 'task'), text);
  }

  readAnswer(taskId: string): string | undefined {
    return readText(this.taskFile(taskId, 'answer'));
  }

  writeAnswer(taskId: string, answer: string): void {
    writeAtomic(this.taskFile(taskId, 'answer'), answer);
  }

  /** Cancelling is a file that the owner watches, so no pid that might be reused is signalled. */
  requestCancel(taskId: string): void {
    writeFileSync(this.taskFile(taskId, 'cancel'), '');
  }

  isCancelRequested(taskId: string): boolean {
    return this.has(taskId, 'cancel');
  }
}

/** Reads one of the store's state files. Missing and damaged both give undefined. */
export function readState<T>(
  path: string,
  schema: Schema<T>,
  migration?: Migration,
): T | undefined {
  const stored = parseOrUndefined(readText(path) ?? '');
  return unlessThrows(() => schema.parse(upToDate(stored, migration), ''));
}

export function writeState(
  path: string,
  state: object,
  write: typeof writeWhole = writeAtomic,
): void {
  write(path, JSON.stringify({ ...state, format: FORMAT }));
}

/** The store that the variables name. It needs no setting to be readable. */
export function userStore(): Store {
  return new Store(bridgeHome(process.env));
}
