// Passes a race's steers down to its attempts, and their questions up.

import { post, type Steer } from '../../tasks/inbox.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { RunningTask } from '../run/running-task.ts';

export function nameOf({ result }: TaskRecord, index: number): string {
  return `#${index + 1} ${result.agent}`;
}

export class Relay {
  /** For each steer that is under way, the id of each attempt's copy. */
  private readonly copies = new Map<string, string[]>();
  private asked = new Set<string>();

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
    this.passUpQuestions();
  }

  private passUpQuestions(): void {
    const { recorder } = this.race;
    const open = this.attempts.flatMap((record, index) =>
      (record.result.questions ?? []).map(({ question, options }) => ({
        question: `${nameOf(record, index)}: ${question}`,
        options,
      })),
    );
    // Straight to the log, as a foreground attempt has put it to the user already.
    for (const each of open)
      if (!this.asked.has(each.question)) recorder.append({ type: 'question', ...each });
    this.asked = new Set(open.map(({ question }) => question));

    // An attempt can be answered by itself, in a form or by its own id.
    const { attempts, questions: shown = [] } = recorder.result;
    const questions = shown.filter(({ question }) => this.asked.has(question));
    if (questions.length < shown.length)
      recorder.append({ type: 'standings', attempts, questions });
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
