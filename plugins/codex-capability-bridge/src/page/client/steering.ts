import type { Question, SteerReceipt } from '../../tasks/result.ts';
import type { Outcome } from '../../tools/tool.ts';
import type { Actions } from './actions.ts';
import { button, type Child, el, slot, withProps } from './dom.ts';
import { notice } from './pieces.ts';

export interface Steering {
  element: HTMLElement;
  show(task: Outcome): void;
}

/** What is typed and not sent, by task or question. It lasts through a visit to another page. */
const drafts = new Map<string, string>();

function waiting(steers: SteerReceipt[]): Child {
  const unread = steers.filter(({ delivered }) => !delivered);
  return unread.map(({ message }) => el('p', 'dim', `Waits for the agent: ${message}`));
}

/** `send` gives whether the message was taken. One that was not comes back into the box. */
function messageForm(key: string, name: string, send: (message: string) => Promise<boolean>) {
  const setText = (text: string): void => {
    box.value = text;
    drafts.set(key, text);
  };
  const submit = async (): Promise<void> => {
    const message = box.value;
    if (!message.trim()) return;
    setText('');
    if (await send(message)) return;
    setText([message, box.value].filter(Boolean).join('\n'));
    form.hidden = false;
  };
  const box: HTMLTextAreaElement = withProps(el('textarea'), {
    rows: 1,
    ariaLabel: name,
    value: drafts.get(key) ?? '',
    oninput: () => drafts.set(key, box.value),
    onkeydown(event) {
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      void submit();
    },
  });
  const form = el('div', 'steer', box, button('Send', submit));
  return { form, box };
}

/** The task's questions, each with its own answer, and the box for a correction. */
export function steering(taskId: string, actions: Actions): Steering {
  const asked = ({ id, question, options = [] }: Question): Child => {
    const answer = (text: string): Promise<boolean> => actions.steer(taskId, text, id);
    const { form, box } = messageForm(`${taskId} ${id}`, `Answer to: ${question}`, answer);
    box.placeholder = 'Answer in your own words';
    const choices = options.map((option) => button(option, () => answer(option)));
    return notice(
      'attention',
      el('strong', '', question),
      choices.length > 0 && el('span', 'buttons', choices),
      form,
    );
  };
  const questions = slot(({ questions = [], status }: Outcome) =>
    questions.map((each) =>
      status === 'running' ? asked(each) : notice('attention', `Nobody answered: ${each.question}`),
    ),
  );
  const receipts = slot(waiting);
  const { form, box } = messageForm(taskId, 'Message to the agent', (text) =>
    actions.steer(taskId, text),
  );
  form.hidden = true;
  return {
    element: el('div', 'slot', questions.element, form, receipts.element),
    show({ status, questions: open = [], steers = [], attempts }) {
      const isRunning = status === 'running';
      questions.show({ questions: open, status });
      receipts.show(isRunning ? steers : []);
      // A message that names no question would answer all of them.
      form.hidden = (!isRunning || open.length > 0) && !box.value;
      box.placeholder = attempts ? 'Steer every attempt' : 'Steer the agent';
    },
  };
}
