// A service worker that remembers the secret while a tab reloads, and says what to run once the server
// has ended. It stores nothing, and the browser ends it about half a minute after its last message.
import { OPEN_COMMAND } from './open-command.ts';
import { shareSecret } from './secret.ts';

let secret: string | undefined;

addEventListener('message', ({ data }) => {
  secret = data;
});
shareSecret(() => secret);

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

function endedPage(): Response {
  const command = OPEN_COMMAND.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Codex bridge</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main style="font: 14px/21px system-ui, sans-serif; max-width: 460px; margin: 12vh auto; overflow-wrap: anywhere">
<h1>This page has been closed</h1><p>Your tasks are all there. To see them, run this in your project:</p>
<p><code>${command}</code></p><p>Or, in Claude Code:</p><p><code>/codex-capability-bridge:ui</code></p></main>`;
  return new Response(html, { headers: { 'content-type': 'text/html' } });
}

addEventListener('fetch', (event) => {
  const { request } = event as FetchEvent;
  if (request.mode === 'navigate')
    (event as FetchEvent).respondWith(fetch(request).catch(endedPage));
});
