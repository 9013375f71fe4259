import type { TurnLog } from '../../agents/agent.ts';
import { toBridgeError } from '../../base/errors.ts';
import { redact, redactDeep } from '../../base/redact.ts';
import { trace } from '../../base/trace.ts';
import { NAMING_FIELDS, type TaskResult, withWarning } from '../../tasks/result.ts';
import type { Store, TaskRecord } from '../../tasks/store.ts';

/** Keeps a running task's record on disk, masked, so that another process can show it or wind it up. */
export class Recorder {
  private answer = '';
  private savedThread?: string;
  private isDirty = false;
  private saveAfter = 0;

  constructor(
    private readonly store: Store,
    private readonly record: TaskRecord,
    private readonly log: TurnLog,
    private readonly redactEmails?: boolean,
  ) {}

  noteChange(): void {
    this.isDirty = true;
    // The thread must be on record at once, or a crash would lose the way back to it.
    if (this.log.threadId !== this.savedThread) this.checkpoint();
  }

  saveIfDue(): void {
    if (this.isDirty && performance.now() >= this.saveAfter) this.checkpoint();
  }

  /** Writes the final result and removes the scratch folder. The caller gets the result even if the disk does not. */
  finish(final: TaskResult): TaskResult {
    this.update(final);
    let fault = this.write();
    try {
      this.store.clearScratch(this.record.taskId);
    } catch (error) {
      trace('scratch', error);
    }
    // On a full disk, the scratch folder may have been the room that the record needs.
    fault &&= this.write();
    const result = { ...this.record.result, answer: this.answer };
    if (!fault) return result;
    const message = `This result is not on disk, so keep it. ${fault}`;
    return withWarning(result, { code: 'not_recorded', message });
  }

  private checkpoint(): void {
    const startedAt = performance.now();
    this.isDirty = false;
    this.update({});
    // After a fault the task goes on. If the last write fails too, its result says so.
    this.write();
    // A long answer is saved less often, so that saving takes a twentieth of the time at most.
    this.saveAfter = startedAt + 20 * (performance.now() - startedAt);
  }

  private update({ answer = this.log.answer, output, ...fields }: Partial<TaskResult>): void {
    const { result } = this.record;
    const {
      threadId = result.threadId,
      model = result.model,
      transport,
      billing,
      usage,
      approved,
      declined,
    } = this.log;
    const told = { threadId, model, transport, billing, usage, approved, declined, ...fields };
    this.answer = redact(answer, this.redactEmails);
    this.record.result = {
      ...result,
      ...redactDeep(told, this.redactEmails, NAMING_FIELDS),
      output: redactDeep(output, this.redactEmails),
    };
  }

  /** Gives the reason if it fails. */
  private write(): string | undefined {
    const { store, record } = this;
    const { threadId } = this.log;
    try {
      if (threadId && threadId !== this.savedThread) store.rememberThread(threadId, record.taskId);
      this.savedThread = threadId;
      if (this.answer) store.writeAnswer(record.taskId, this.answer);
      store.write(record);
      return undefined;
    } catch (error) {
      trace('record', error);
      return toBridgeError(error).message;
    }
  }
}
