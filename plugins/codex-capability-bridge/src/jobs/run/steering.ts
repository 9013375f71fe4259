import type { EventBody } from '../../tasks/events.ts';
import { answeredBy } from '../../tasks/fold.ts';
import { collect, type Steer } from '../../tasks/inbox.ts';
import type { Question } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';

/** The messages that a task has got, until its agent has them. What a turn misses goes into the next. */
export class Steering {
  private readonly undelivered = new Map<string, Steer>();
  private offer?: (steer: Steer) => void;

  constructor(
    private readonly store: Store,
    private readonly taskId: string,
    private readonly append: (event: EventBody) => void,
    private readonly openQuestions: () => Question[] | undefined,
  ) {}

  /** All that the agent does not have yet, oldest first. */
  pending(): Steer[] {
    for (const posted of collect(this.store, this.taskId)) {
      const steer = { ...posted, questions: answeredBy(posted, this.openQuestions()) };
      this.undelivered.set(steer.id, steer);
      this.append({
        type: 'steer',
        id: steer.id,
        message: steer.text,
        questionId: steer.questionId,
      });
      this.offer?.(steer);
    }
    return [...this.undelivered.values()];
  }

  noteDelivery(id: string): void {
    if (this.undelivered.delete(id)) this.append({ type: 'steered', id });
  }

  /** Offers each new message to the turn that `work` runs. */
  async during<T>(offer: (steer: Steer) => void, work: () => Promise<T>): Promise<T> {
    this.offer = offer;
    try {
      return await work();
    } finally {
      this.offer = undefined;
    }
  }
}
