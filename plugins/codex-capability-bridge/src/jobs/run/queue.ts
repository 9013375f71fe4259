import { deferred, orAbort } from '../../base/time.ts';

/** For each queue, the moment when all that is in it now has ended. */
const tails = new Map<string, Promise<unknown>>();

/** Runs `work` after all that joined the queue `name` before it. With no name, at once. */
export async function inQueue<T>(
  name: string | undefined,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  if (name === undefined) return work();
  const ahead = tails.get(name) ?? Promise.resolve();
  const done = deferred<void>();
  const tail = Promise.all([ahead, done.promise]).then(() => {
    if (tails.get(name) === tail) tails.delete(name);
  });
  tails.set(name, tail);
  try {
    await orAbort(ahead, signal);
    return await work();
  } finally {
    done.resolve();
  }
}
