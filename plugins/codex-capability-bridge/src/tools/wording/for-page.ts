import type { Action } from '../../base/next.ts';
import { listSome } from '../../base/text.ts';
import { forTerminal } from './for-terminal.ts';

const BUTTONS = { apply: '“Apply”', discard: '“Discard”', undo: '“Undo”' };

function buttonsFor({ choices, paths, wholeThread }: Action & { action: 'settle' }): string {
  const names = wholeThread ? ['“Undo the thread”'] : choices.map((choice) => BUTTONS[choice]);
  const buttons = names.join(' or ');
  if (!paths) return buttons;
  return `${buttons} (tick ${listSome(paths) || 'the files'} first)`;
}

/** An action as a person takes it on the page of the task `shownId`. What the page cannot do is a command. */
export function forPage(step: Action, shownId?: unknown): string {
  const id = 'taskId' in step ? step.taskId : undefined;
  const elsewhere = id && id !== shownId ? ` of task ${id}` : '';
  switch (step.action) {
    case 'list':
      return '“Tasks”';
    case 'wait':
      return elsewhere ? `the page${elsewhere}` : 'this page open';
    case 'cancel':
      return `“Cancel”${elsewhere}`;
    case 'steer':
      return `“Send”${elsewhere}`;
    case 'diff':
      return `“Changes”${elsewhere}`;
    case 'settle':
      return buttonsFor(step) + (elsewhere && ` on the page${elsewhere}`);
    default:
      return forTerminal(step);
  }
}
