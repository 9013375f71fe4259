import { Masker } from '../../base/masker.ts';
import { paragraphs } from '../../base/text.ts';
import { trace } from '../../base/trace.ts';
import { EventLog, readEvents } from '../../tasks/event-log.ts';
import type { Ending, EventBody, TaskEvent } from '../../tasks/events.ts';
import { Fold } from '../../tasks/fold.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { addToThread } from '../../tasks/threads.ts';
import { clearLiveFiles } from '../../tasks/vacancies.ts';
import { MASKED_FIELDS, MaskTally } from './masks.ts';

/** Saving takes no more than this share of a task's time, however long its answer grows. */
const SAVING_SHARE = 1 / 20;

/** Appends a task's events, and keeps its record and answer on disk in step with their fold. */
export class Recorder {
  readonly fold = new Fold();
  private readonly masks = new MaskTally();
  private readonly log: EventLog;
  private planned: TaskResult;
  /** The message that the agent is still writing. It is unmasked, so it is no event yet. */
  private draft = '';
  private savedThreadId?: string;
  private isDirty = false;
  private saveAfter = 0;

  constructor(
    private readonly store: Store,
    readonly record: TaskRecord,
    readonly masker = new Masker(),
  ) {
    this.log = new EventLog(store, record.taskId, masker);
    this.planned = record.result;
  }

  /** Takes over from a process that has died. */
  static resume(store: Store, record: TaskRecord): Recorder {
    const recorder = new Recorder(store, record);
    for (const event of readEvents(store, record.taskId)) recorder.fold.add(event);
    // The unmasked text died with the process, so every mask in sight counts.
    for (const field of MASKED_FIELDS) recorder.masks.note(field, '', recorder.result[field]);
    // Only the answer's file has a message that was cut short by the death.
    const { answer = '' } = recorder.result;
    const saved = store.readAnswer(record.taskId) ?? '';
    if (saved.startsWith(answer)) recorder.draft = saved.slice(answer.length).trimStart();
    recorder.endDraft();
    return recorder;
  }

  get result(): TaskResult {
    return this.fold.over(this.planned);
  }

  append(body: EventBody): TaskEvent {
    if (body.type === 'message') this.draft = '';
    const event = this.log.append(body);
    this.masks.noteEvent(body, event);
    this.fold.add(event);
    this.isDirty = true;
    // The thread must be on record at once, or a crash would lose the way back to it.
    const isNewThread =
      body.type === 'session' && body.threadId && body.threadId !== this.savedThreadId;
    if (isNewThread) this.checkpoint();
    return event;
  }

  /** A check's output is masked whole, before it is shortened for its event. */
  maskCheckOutput(output: string): string {
    const masked = this.masker.text(output);
    this.masks.note('checks', output, masked);
    return masked;
  }

  addToDraft(text: string): void {
    this.draft += text;
    this.isDirty = true;
  }

  endDraft(): void {
    if (this.draft) this.append({ type: 'message', text: this.draft, role: 'unfinished' });
  }

  notePhase(phase: string): void {
    this.record.phase = phase;
    this.isDirty = true;
  }

  /** The task's worktree was never made, or has been removed again. */
  forgetWorktree(): void {
    this.record.worktreeId = undefined;
    this.planned = { ...this.planned, branch: undefined };
  }

  saveIfDue(): void {
    if (this.isDirty && performance.now() >= this.saveAfter) this.checkpoint();
  }

  /** Ends the task, and removes its live files. It throws where the result cannot be stored. */
  async finish(ending: Ending, durationMs?: number): Promise<void> {
    for (const warning of this.masks.warningsFor(this.result))
      this.append({ type: 'warning', ...warning });
    this.append({ type: 'end', ...ending, durationMs });
    if (this.record.dropsHistory) this.log.remove();
    const isSaved = this.trySaving();
    await clearLiveFiles(this.store, this.record.taskId).catch((error) => trace('clear', error));
    // On a full disk, the live files may have been the room that the record needs.
    if (!isSaved) this.save();
  }

  private checkpoint(): void {
    const startedAt = performance.now();
    this.isDirty = false;
    // After a fault the task goes on. If the last write fails too, its result says so.
    this.trySaving();
    this.saveAfter = startedAt + (performance.now() - startedAt) / SAVING_SHARE;
  }

  private trySaving(): boolean {
    try {
      this.save();
      return true;
    } catch (error) {
      trace('record', error);
      return false;
    }
  }

  private save(): void {
    const { store, record } = this;
    const { answer, next, ...result } = this.result;
    record.result = result;
    record.next = next;
    const { threadId } = this.fold;
    if (threadId && threadId !== this.savedThreadId) addToThread(store, threadId, record);
    this.savedThreadId = threadId;
    const text = paragraphs([answer, this.masker.text(this.draft)]);
    if (text) store.writeAnswer(record.taskId, text);
    store.write(record);
  }
}
