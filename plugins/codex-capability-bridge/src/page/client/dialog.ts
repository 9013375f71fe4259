import { button, type Child, el, withProps } from './dom.ts';

/** Resolves when it is closed, with the value that closed it. */
export function showDialog(dialog: HTMLDialogElement): Promise<string> {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** The focus starts on the way back, so a stray Enter changes nothing. */
export async function confirmed(question: string, detail: Child, yes: string): Promise<boolean> {
  const back = button('Go back', () => dialog.close());
  const go = button(yes, () => dialog.close('yes'), 'primary');
  const dialog = withProps(
    el('dialog', '', el('h2', '', question), detail, el('div', 'buttons', back, go)),
    { ariaLabel: question },
  );
  back.autofocus = true;
  return (await showDialog(dialog)) === 'yes';
}
