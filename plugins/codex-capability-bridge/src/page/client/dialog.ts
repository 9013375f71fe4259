import { button, type Child, el, fill, withProps } from './dom.ts';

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

/** The focus starts on the way back, so a stray Enter changes nothing. There is no yes before `detail` is there. */
export async function confirmed(
  question: string,
  detail: Child | Promise<Child>,
  yes: string,
): Promise<boolean> {
  const back = button('Go back', () => dialog.close());
  const go = button(yes, () => dialog.close('yes'), 'primary');
  const body = el('div', 'detail', el('p', 'dim', 'Looking at the work…'));
  const dialog = withProps(
    el('dialog', '', el('h2', '', question), body, el('div', 'buttons', back, go)),
    { ariaLabel: question },
  );
  back.autofocus = true;
  go.disabled = true;
  void Promise.resolve(detail).then((loaded) => {
    fill(body, loaded);
    go.disabled = false;
  });
  return (await showDialog(dialog)) === 'yes';
}
