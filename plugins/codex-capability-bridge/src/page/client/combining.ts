// The dialogs for work that lands together with other work, or as a branch.

import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Actions } from './actions.ts';
import { confirmed } from './dialog.ts';
import { button, el, withProps } from './dom.ts';
import { nameOf, verdict } from './pieces.ts';

function field(name: string, control: HTMLElement): HTMLElement {
  return el('label', 'field', name, control);
}

export function branchButton(taskId: string, actions: Actions): HTMLElement {
  return button('Make a branch…', async () => {
    const name = el('input');
    const message = withProps(el('input'), { placeholder: "The task's label" });
    const detail = [
      el(
        'p',
        '',
        'It starts at HEAD, and is made once the checks pass on it. Your folder stays as it is.',
      ),
      field('Name', name),
      field('Commit message', message),
    ];
    if (await confirmed('Make a branch of this work?', detail, 'Make the branch'))
      await actions.makeBranch(taskId, name.value.trim(), message.value.trim() || undefined);
  });
}

export function togetherButton(
  taskId: string,
  others: TaskSummary[],
  actions: Actions,
): HTMLElement {
  return button('Apply with…', async () => {
    const choices = others.map((task) => ({
      task,
      box: withProps(el('input'), { type: 'checkbox' }),
    }));
    const detail = [
      el(
        'p',
        '',
        'The work is merged, and all of its checks run on the sum. Then all of it lands, or none.',
      ),
      choices.map(({ task, box }) =>
        el('label', 'choice', box, nameOf(task), verdict(task.checksPassed)),
      ),
    ];
    if (!(await confirmed('Apply this work together with which?', detail, 'Apply'))) return;
    const chosen = choices.filter(({ box }) => box.checked).map(({ task }) => task.taskId);
    await actions.applyTogether([taskId, ...chosen]);
  });
}
