import { showDialog } from './dialog.ts';
import { button, el, withProps } from './dom.ts';
import { factList } from './pieces.ts';
import type { View } from './view.ts';

const HELP: [string, string][] = [
  ['j  k', 'The next or previous task, or file'],
  ['Enter', 'Open the task, or fold the file'],
  ['x', 'Tick the file'],
  ['/', 'Search, or write to the agent'],
  ['t  p', 'Tasks, pictures'],
  ['Esc', 'Leave a box, or close a dialog'],
];

export function showKeys(): void {
  const close = button('Close', () => dialog.close());
  const dialog = withProps(
    el('dialog', 'keys', el('h2', '', 'Keys'), factList(HELP), el('div', 'buttons', close)),
    { ariaLabel: 'Keys' },
  );
  void showDialog(dialog);
}

export function listenForKeys(currentView: () => View): void {
  const find = (selector: string) => document.querySelector<HTMLElement>(selector);
  const commands: Record<string, () => void> = {
    j: () => currentView().step?.(1),
    k: () => currentView().step?.(-1),
    x: () => find('.file summary:focus input')?.click(),
    '/': () => find('[type=search], textarea')?.focus(),
    t: () => location.assign('#/'),
    p: () => location.assign('#/pictures'),
    '?': showKeys,
  };
  addEventListener('keydown', (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    const box = find('[type=search]:focus, textarea:focus, dialog input:focus');
    if (key === 'Escape') box?.blur();
    const command = commands[key];
    if (!command || box || ctrlKey || metaKey || altKey || find('dialog')) return;
    event.preventDefault();
    command();
  });
}
