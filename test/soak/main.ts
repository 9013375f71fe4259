import { parseArgs } from 'node:util';
import { withWorld } from '../support/world.ts';
import { makeJobs } from './jobs.ts';
import { soak } from './soak.ts';

const { values } = parseArgs({
  options: {
    tasks: { type: 'string', default: '500' },
    seed: { type: 'string', default: '1' },
    minutes: { type: 'string', default: '1440' },
  },
});
const count = Number(values.tasks);
const minutes = Number(values.minutes);
if (process.platform !== 'linux' || ![count, minutes].every((n) => Number.isInteger(n) && n > 0)) {
  console.error('The soak test runs on Linux. --tasks and --minutes take a whole number from 1.');
  process.exit(2);
}

const startedAt = Date.now();
const seconds = () => Math.round((Date.now() - startedAt) / 1000);
const stop = new AbortController();
setTimeout(() => stop.abort(), minutes * 60_000).unref();
process.once('SIGTERM', () => stop.abort());

const { faults, ...report } = await withWorld({}, (w) =>
  soak(w, makeJobs(count, values.seed), {
    signal: stop.signal,
    onFault: (fault) => console.log(`Fault: ${JSON.stringify(fault)}`),
    onProgress(done, found) {
      if (done % 20 === 0) console.log(`${done} of ${count} in ${seconds()} s, ${found} faults`);
    },
  }),
);
console.log({ seed: values.seed, seconds: seconds(), ...report, faults: faults.length });
process.exitCode = faults.length > 0 ? 1 : 0;
