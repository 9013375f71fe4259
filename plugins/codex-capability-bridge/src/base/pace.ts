import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

let lastPauseAt = 0;

/** Goes through `items` with pauses, so that a long loop keeps no other call or ping waiting. */
export async function* paced<T>(items: Iterable<T>): AsyncGenerator<T> {
  for (const item of items) {
    if (performance.now() - lastPauseAt > SLICE_MS) {
      await setImmediate();
      lastPauseAt = performance.now();
    }
    yield item;
  }
}

export async function pacedFilter<T>(
  items: Iterable<T>,
  keeps: (item: T) => boolean,
): Promise<T[]> {
  const kept: T[] = [];
  for await (const item of paced(items)) if (keeps(item)) kept.push(item);
  return kept;
}
