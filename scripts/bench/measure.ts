import { readFileSync } from 'node:fs';

export function median(values) {
  const sorted = [...values].sort((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median of each sampler. They take turns, in alternating order, so that drift hits all alike. One round warms up. */
export async function interleave(rounds, ...samplers) {
  const samples = samplers.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    const order = [...samplers.keys()];
    for (const index of round % 2 ? order.reverse() : order)
      samples[index].push(await samplers[index]());
  }
  return samples.map((values) => median(values.slice(1)));
}

/** `VmRSS` is the memory in use now, `VmHWM` the most so far. Linux only. */
export function megabytes(pid, field = 'VmRSS') {
  return (
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) /
    1024
  );
}

/** One line of the report. With no `limit`, it is only reported. */
export function row(measure, unit, [ours, yardstick], against, limit) {
  return { measure, unit, ours, yardstick, against, ratio: ours / yardstick, limit };
}

export function expectCompleted(result) {
  if (result.status !== 'completed')
    throw new Error(`The task did not complete: ${JSON.stringify(result).slice(0, 4000)}`);
  return result;
}
