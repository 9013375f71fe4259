import type { Refusal } from './connection.ts';
import { button, el, fill } from './dom.ts';
import { OPEN_COMMAND } from './open-command.ts';
import { emptyPage } from './pieces.ts';

const TITLES = {
  used: 'This link has been used',
  stale: 'This link has expired',
  none: 'This tab needs a new link',
};

function wayToClose(closeServer: () => Promise<unknown>): HTMLElement {
  const offer = el('div', 'stack');
  const close = async (): Promise<void> => {
    await closeServer().catch(() => {});
    fill(offer, el('p', '', 'It is closed. Run "codex-bridge tasks" to see what was settled.'));
  };
  fill(
    offer,
    el('p', 'dim', 'If it was not you who opened it, another program has your page.'),
    el('p', '', button('Close that page', close)),
  );
  return offer;
}

/** What a tab with no secret shows. */
export function closedPage(refusal: Refusal): HTMLElement {
  return emptyPage(
    TITLES[refusal.why],
    el('p', '', 'A link works once, and only for a short time. For a new one, run:'),
    el('pre', '', OPEN_COMMAND),
    el('p', '', 'Or, in Claude Code:'),
    el('pre', '', '/codex-capability-bridge:ui'),
    refusal.why === 'used' && wayToClose(refusal.closeServer),
  );
}
