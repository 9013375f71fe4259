// Claude's questions. Its tool call waits a while for the answers, which come as steers.

import { deferred, orAbort, settlesWithin } from '../../base/time.ts';
import type { Steer } from '../../tasks/inbox.ts';
import type { TurnControl } from '../agent.ts';
import { questionEvent } from '../steers.ts';

const WAIT_MS = 60_000;
const NO_ANSWER =
  'No answer has come yet, and one may still come as a message. Choose for yourself, and say what you assumed.';

interface Asked {
  question: string;
  options?: { label: string; description?: string }[];
}

/** The label alone may be no more than "Option A". */
function optionText({ label, description }: { label: string; description?: string }): string {
  return description && description !== label ? `${label}: ${description}` : label;
}

export class Questions {
  /** By the question's id. */
  private readonly waiting = new Map<string, (answer: string) => void>();

  constructor(private readonly control: TurnControl) {}

  /** Gives the answer to each question, by its text. */
  async ask(asked: Asked[]): Promise<Record<string, string>> {
    const { emit, remainingMs, signal } = this.control;
    const answers = Object.fromEntries(asked.map(({ question }) => [question, NO_ANSWER]));
    const events = asked.map(({ question, options }) =>
      questionEvent(question, options?.map(optionText)),
    );
    const answered = events.map(({ id, question }) => {
      const answer = deferred<string>();
      this.waiting.set(id, answer.resolve);
      return answer.promise.then((text) => Object.assign(answers, { [question]: text }));
    });
    for (const event of events) emit(event);
    await settlesWithin(
      orAbort(Promise.all(answered), signal),
      Math.min(WAIT_MS, remainingMs() / 2),
    );
    for (const { id } of events) this.waiting.delete(id);
    return answers;
  }

  /** False where it answers no question that still waits, and so must go as a message. */
  take({ id, text, questions = [] }: Steer): boolean {
    const waiting = questions.flatMap((question) => this.waiting.get(question.id ?? '') ?? []);
    if (waiting.length === 0 || waiting.length < questions.length) return false;
    for (const resolve of waiting) resolve(text);
    for (const question of questions) this.waiting.delete(question.id ?? '');
    this.control.emit({ type: 'steered', id });
    return true;
  }
}
