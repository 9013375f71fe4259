// Passes a task's steers down to its attempts or variants, and their questions up.

import { post, type Steer } from '../../tasks/inbox.ts';
import type { TaskRecord } from '../../tasks/record.ts';
import type { Store } from '../../tasks/store.ts';
import type { RunningTask } from './running-task.ts';

export function nameOf({ result }: TaskRecord, index: number): string {
  return `#${index + 1} ${result.agent}`;
}

export const RELAY_MS = 100;

export class Relay {
  /** For each steer that is under way, the id of each attempt's copy. */
  private readonly copies = new Map<string, Map<TaskRecord, string>>();
  private asked = new Set<unknown>();

  /** `attempts` are the live records, which their tasks keep up to date. */
  constructor(
    private readonly store: Store,
    private readonly race: RunningTask,
    private readonly attempts: TaskRecord[],
  ) {}

  readonly passDown = ({ id, text, questionId }: Steer): void => {
    const meant = this.attempts.filter(
      ({ result }) => !questionId || result.questions?.some((each) => each.id === questionId),
    );
    this.copies.set(
      id,
      new Map(meant.map((record) => [record, post(this.store, record.taskId, text, questionId)])),
    );
  };

  update(): void {
    for (const [id, copyIds] of this.copies) this.confirm(id, copyIds);
    this.passUpQuestions();
  }

  private passUpQuestions(): void {
    const { recorder } = this.race;
    const open = this.attempts.flatMap((record, index) =>
      (record.result.questions ?? []).map(({ id, question, options }) => ({
        id,
        question: `${nameOf(record, index)}: ${question}`,
        options,
      })),
    );
    // Straight to the log, as a foreground attempt has put it to the user already.
    for (const each of open)
      if (!this.asked.has(each.id)) recorder.append({ type: 'question', ...each });
    this.asked = new Set(open.map(({ id }) => id));

    // An attempt can be answered by itself, in a form or by its own id.
    const { attempts, questions: shown = [] } = recorder.result;
    const questions = shown.filter(({ id }) => this.asked.has(id));
    if (questions.length < shown.length)
      recorder.append({ type: 'standings', attempts, questions });
  }

  /** A steer is delivered once some attempt has it, and none that runs still lacks it. */
  private confirm(id: string, copyIds: Map<TaskRecord, string>): void {
    const lacking = [...copyIds.keys()].filter(
      (record) =>
        !record.result.steers?.some((each) => each.delivered && each.id === copyIds.get(record)),
    );
    if (lacking.some(({ result }) => result.status === 'running')) return;
    this.copies.delete(id);
    if (lacking.length === copyIds.size) return;
    this.race.steering.noteDelivery(id);
    for (const { taskId } of lacking)
      this.race.warn('steer_not_delivered', `Attempt ${taskId} had ended, and missed a message.`);
  }
}
