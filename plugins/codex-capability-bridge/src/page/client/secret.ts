// The secret lives only in memory. A cookie would go to every port of this machine, and a browser
// writes cookies and storage to disk, where an agent can read them.

const CHANNEL = 'secret';
const REQUEST = 'wanted';

/** Tells the secret to each new tab of this origin that asks. */
export function shareSecret(known: () => string | undefined): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }) => {
    const secret = known();
    if (data === REQUEST && secret) channel.postMessage(secret);
  };
}

/** From another tab, or from the service worker. */
export function askForSecret(waitMs: number): Promise<string | undefined> {
  const channel = new BroadcastChannel(CHANNEL);
  const answered = new Promise<string | undefined>((resolve) => {
    channel.onmessage = ({ data }) => data !== REQUEST && resolve(data);
    setTimeout(resolve, waitMs);
  });
  channel.postMessage(REQUEST);
  return answered.finally(() => channel.close());
}
