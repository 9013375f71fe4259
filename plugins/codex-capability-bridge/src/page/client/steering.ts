import type { Question, SteerReceipt } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import type { Actions } from './actions.ts';
import { button, type Child, el, slot, withProps } from './dom.ts';
import { notice } from './pieces.ts';

export interface Steering {
  element: HTMLElement;
  show(task: Outcome): void;
}

function waiting(steers: SteerReceipt[]): Child {
  const unread = steers.filter(({ delivered }) => !delivered);
  return unread.map(({ message }) => el('p', 'dim', `Waits for the agent: ${message}`));
}

/** The task's questions, and the box for an answer or a correction. */
export function steering(taskId: string, actions: Actions): Steering {
  const box = withProps(el('textarea'), {
    rows: 1,
    ariaLabel: 'Message to the agent',
    onkeydown(event) {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      void sendTyped();
    },
  });
  async function sendTyped(questionId?: string): Promise<void> {
    const message = box.value;
    if (!message.trim() || !(await actions.steer(taskId, message, questionId))) return;
    // What was typed meanwhile stays.
    if (box.value.startsWith(message)) box.value = box.value.slice(message.length);
  }
  const asked = (
    { id, question, options = [] }: Question,
    isOpen: boolean,
    asks: Question[],
  ): Child => {
    if (!isOpen) return notice('attention', `Nobody answered: ${question}`);
    const choices = options.map((option) =>
      button(option, () => actions.steer(taskId, option, id)),
    );
    const typed = asks.length > 1 && button('Send what I typed', () => sendTyped(id));
    const answers = (choices.length > 0 || typed) && el('span', 'buttons', choices, typed);
    return notice('attention', el('strong', '', question), answers);
  };
  const questions = slot(({ questions = [], status }: Outcome) =>
    questions.map((question) => asked(question, status === 'running', questions)),
  );
  const receipts = slot(waiting);
  const form = el(
    'div',
    'steer',
    box,
    button('Send', () => sendTyped()),
  );
  form.hidden = true;
  return {
    element: el('div', 'slot', questions.element, form, receipts.element),
    show({ status, questions: open, steers = [], agent }) {
      const isRunning = status === 'running';
      questions.show({ questions: open, status });
      receipts.show(isRunning ? steers : []);
      form.hidden = !isRunning && !box.value;
      const steer = agent ? 'Steer the agent' : 'Steer every attempt';
      box.placeholder = open?.length ? 'Answer in your own words' : steer;
    },
  };
}
