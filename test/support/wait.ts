import { setTimeout as sleep } from 'node:timers/promises';

/** Polls `probe` until it answers something truthy, and returns that. `what` names the wait in the error. */
export async function until(probe, what = String(probe), ms = 30_000) {
  const deadline = Date.now() + ms;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Waited ${ms} ms for: ${what}`);
    await sleep(10);
  }
}

/** Keeps `closed` and `closedAt` of a recorded request current. For a `hang` step they show that the CLI hung up. */
export function recordClose(request, response) {
  request.closed = false;
  response.once('close', () => Object.assign(request, { closed: true, closedAt: Date.now() }));
}
