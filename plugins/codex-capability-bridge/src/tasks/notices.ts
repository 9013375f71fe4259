// A notice is pending for each task that Claude Code has met and has not seen end.
// The server opens it, and the plugin's hooks deliver it. Each of its files has one kind of writer.

import { mkdirSync, writeFileSync } from 'node:fs';
import { errorCode } from '../base/errors.ts';
import { namesIn, PRIVATE_FOLDER, unlessMissing } from '../base/files.ts';
import { isAlive, type ProcessId, thisProcess } from '../base/process-tree.ts';
import { removeFile, removeIfFirst, removeTreeSync } from '../base/removal.ts';
import { choice, flag, type Infer } from '../base/schema.ts';
import { anyText, stored, texts } from '../base/stored.ts';
import { FORMAT } from './migrate.ts';
import { isTaskId, processIdSchema } from './record.ts';
import { readState, type Store, writeState } from './store.ts';

const callSchema = stored({
  id: anyText,
  /** `dropped`: it was cancelled, so its result reached nobody. */
  state: choice('open', 'answered', 'dropped'),
  /** The server that took the call. */
  bridge: processIdSchema,
  project: anyText,
  isAttended: flag(),
});
const watcherSchema = stored({ process: processIdSchema });
const questionsSchema = stored({ questions: texts });
const deliverySchema = stored({ session: processIdSchema, transcript: anyText });

/** Claude's latest call about a task. */
export type Call = Infer<typeof callSchema>;

/** The session that has the notice, and that will show it to Claude with its next prompt. */
interface Delivery {
  session: ProcessId;
  transcript: string;
}

export type Watcher = 'endWatcher' | 'questionWatcher';

export class Notice {
  constructor(
    readonly store: Store,
    readonly taskId: string,
  ) {}

  /** Undefined where no notice is pending. */
  call(): Call | undefined {
    return readState(this.store.noticeFile(this.taskId, 'call'), callSchema);
  }

  open(call: Call): void {
    mkdirSync(this.store.noticeFolder(this.taskId), PRIVATE_FOLDER);
    writeState(this.store.noticeFile(this.taskId, 'call'), call);
  }

  /** Of several processes that close it at once, only one gets true. */
  close(): boolean {
    const wasOwed = removeIfFirst(this.store.noticeFile(this.taskId, 'call'));
    removeTreeSync(this.store.noticeFolder(this.taskId));
    return wasOwed;
  }

  isWatched(watcher: Watcher): boolean {
    const state = readState(this.store.noticeFile(this.taskId, watcher), watcherSchema);
    return !!state && isAlive(state.process);
  }

  watch(watcher: Watcher): void {
    const file = this.store.noticeFile(this.taskId, watcher);
    unlessMissing(() => writeState(file, { process: thisProcess() }));
  }

  knownQuestions(): string[] {
    const file = this.store.noticeFile(this.taskId, 'questions');
    return readState(file, questionsSchema)?.questions ?? [];
  }

  setKnownQuestions(questions: string[]): void {
    const file = this.store.noticeFile(this.taskId, 'questions');
    unlessMissing(() => writeState(file, { questions }));
  }

  delivery(): Delivery | undefined {
    return readState(this.store.noticeFile(this.taskId, 'delivery'), deliverySchema);
  }

  /** False where another session has it already, or where it is closed. */
  deliver(delivery: Delivery): boolean {
    const text = JSON.stringify({ format: FORMAT, ...delivery });
    const file = this.store.noticeFile(this.taskId, 'delivery');
    try {
      writeFileSync(file, text, { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST' || errorCode(error) === 'ENOENT') return false;
      throw error;
    }
  }

  takeBack(): void {
    removeFile(this.store.noticeFile(this.taskId, 'delivery'));
  }
}

/** The notices whose latest call fits. */
export function noticesWhere(store: Store, fits: (call: Call) => boolean): Notice[] {
  const taskIds = namesIn(store.noticesFolder).filter(isTaskId);
  const notices = taskIds.map((taskId) => new Notice(store, taskId));
  return notices.filter((notice) => {
    const call = notice.call();
    return !!call && fits(call);
  });
}

/** Its result is still to come, and will tell Claude all that a notice would. */
export function isUnderWay({ state, bridge }: Call): boolean {
  return state === 'open' && isAlive(bridge);
}
