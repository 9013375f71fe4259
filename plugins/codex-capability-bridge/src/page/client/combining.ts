// The dialogs for work that lands together with other work, or as a branch.

import type { TaskSummary } from '../../jobs/query/list.ts';
import type { Shown } from '../../rpc/mcp-server.ts';
import { type Actions, look } from './actions.ts';
import { confirmed } from './dialog.ts';
import type { DiffView } from './diff-view.ts';
import { button, el, withProps } from './dom.ts';
import { nameOf } from './pieces.ts';

interface Choice {
  taskId: string;
  shown: Shown[];
  box: HTMLInputElement;
  row: HTMLElement;
}

function field(name: string, control: HTMLElement): HTMLElement {
  return el('label', 'field', name, control);
}

export function branchButton(taskId: string, actions: Actions, diff?: DiffView): HTMLElement {
  return button('Make a branch…', async () => {
    const name = el('input');
    const message = withProps(el('input'), { placeholder: "The task's label" });
    const looking = look({ taskId, action: 'branch' }, diff);
    const detail = looking.then(({ facts }) => [
      facts,
      el(
        'p',
        '',
        'It starts at HEAD, and is made once the checks pass on it. Your folder stays as it is.',
      ),
      field('Name', name),
      field('Commit message', message),
    ]);
    if (!(await confirmed('Make a branch of this work?', detail, 'Make the branch'))) return;
    const terms = { taskId, branch: name.value.trim(), message: message.value.trim() || undefined };
    await actions.makeBranch(terms, (await looking).shown);
  });
}

/** Work of which nothing could be shown cannot be ticked. */
async function choiceOf(task: TaskSummary): Promise<Choice> {
  const { taskId } = task;
  const { facts, shown } = await look({ taskId, action: 'apply' });
  const box = withProps(el('input'), { type: 'checkbox', disabled: !facts });
  const row = el('label', 'choice', box, el('div', '', nameOf(task), facts));
  return { taskId, shown, box, row };
}

export function togetherButton(
  taskId: string,
  others: TaskSummary[],
  actions: Actions,
  diff?: DiffView,
): HTMLElement {
  return button('Apply with…', async () => {
    const looking = Promise.all([look({ taskId, action: 'apply' }, diff), ...others.map(choiceOf)]);
    const detail = looking.then(([own, ...choices]) => [
      own.facts,
      el(
        'p',
        '',
        'The work is merged, and all of its checks run on the sum. Then all of it lands, or none.',
      ),
      choices.map(({ row }) => row),
    ]);
    if (!(await confirmed('Apply this work together with which?', detail, 'Apply'))) return;
    const [own, ...choices] = await looking;
    const chosen = [{ ...own, taskId }, ...choices.filter(({ box }) => box.checked)];
    await actions.applyTogether(
      chosen.map((each) => each.taskId),
      chosen.flatMap(({ shown }) => shown),
    );
  });
}
