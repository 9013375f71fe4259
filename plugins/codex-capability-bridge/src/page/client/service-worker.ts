// A service worker that only remembers the secret while a tab reloads. It handles no request and
// stores nothing, and the browser ends it about half a minute after its last message.
import { shareSecret } from './secret.ts';

let secret: string | undefined;

addEventListener('message', ({ data }) => {
  secret = data;
});
shareSecret(() => secret);
