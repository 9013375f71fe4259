import { randomHex } from '../base/ids.ts';
import type { Steer } from '../tasks/inbox.ts';
import type { Question } from '../tasks/result.ts';

/** A steer as a prompt has it. */
export function steerText({ text, questions = [] }: Steer): string {
  if (questions.length === 0) return `A message from the caller:\n${text}`;
  const asked = questions.map(({ question }) => JSON.stringify(question)).join(' and ');
  return `A message from the caller, in answer to ${asked}:\n${text}`;
}

export function questionEvent(
  question: string,
  options?: string[],
): Required<Pick<Question, 'id'>> & Question & { type: 'question' } {
  return { type: 'question', id: `q${randomHex(5)}`, question, options };
}

/** Holds one turn's steers while its agent is starting or being tried again, and cannot take them. */
export class SteerQueue {
  private readonly waiting = new Map<string, Steer>();
  private send?: (steer: Steer) => void;

  add(steer: Steer): void {
    this.waiting.set(steer.id, steer);
    this.send?.(steer);
  }

  /** A turn that is tried again opens it again, and so gets what the failed one missed. */
  open(send: (steer: Steer) => void): void {
    this.send = send;
    for (const steer of this.waiting.values()) send(steer);
  }

  noteDelivery(id: string): void {
    this.waiting.delete(id);
  }
}
