// Passes a race's steers down to its attempts, and their questions up.

import type { Steer } from '../../agents/agent.ts';
import { post } from '../../tasks/inbox.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { RunningTask } from '../run/running-task.ts';

export function nameOf({ result }: TaskRecord, index: number): string {
  return `#${index + 1} ${result.agent}`;
}

export class Relay {
  /** For each steer that is under way, the id of each attempt's copy. */
  private readonly copies = new Map<string, string[]>();
  private readonly asked = new Set<string>();

  /** `attempts` are the live records, which their tasks keep up to date. */
  constructor(
    private readonly store: Store,
    private readonly race: RunningTask,
    private readonly attempts: TaskRecord[],
  ) {}

  readonly passDown = ({ id, text }: Steer): void => {
    const ids = this.attempts.map(({ taskId }) => post(this.store, taskId, text));
    this.copies.set(id, ids);
  };

  update(): void {
    for (const [id, copyIds] of this.copies) this.confirm(id, copyIds);
    for (const [index, record] of this.attempts.entries()) {
      for (const { question: text, options } of record.result.questions ?? []) {
        const question = `${nameOf(record, index)}: ${text}`;
        // Straight to the log, as a foreground attempt has put it to the user already.
        if (!this.asked.has(question))
          this.race.recorder.append({ type: 'question', question, options });
        this.asked.add(question);
      }
    }
  }

  /** A steer is delivered once some attempt has it, and none that runs still lacks it. */
  private confirm(id: string, copyIds: string[]): void {
    const lacking = this.attempts.filter(
      ({ result }) => !result.steers?.some((each) => each.delivered && copyIds.includes(each.id)),
    );
    if (lacking.some(({ result }) => result.status === 'running')) return;
    this.copies.delete(id);
    if (lacking.length === this.attempts.length) return;
    this.race.steering.noteDelivery(id);
    for (const { taskId } of lacking)
      this.race.warn('steer_not_delivered', `Attempt ${taskId} had ended, and missed a message.`);
  }
}
