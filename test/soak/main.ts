import { parseArgs } from 'node:util';
import { withWorld } from '../support/world.ts';
import { soak } from './soak.ts';

const { values } = parseArgs({
  options: { tasks: { type: 'string', default: '500' }, seed: { type: 'string', default: '1' } },
});
const count = Number(values.tasks);
if (process.platform !== 'linux' || !Number.isInteger(count) || count < 1) {
  console.error('The soak test runs on Linux, and --tasks takes a whole number from 1.');
  process.exit(2);
}
const startedAt = Date.now();
const report = await withWorld({}, (w) =>
  soak(w, count, values.seed, (done) => done % 50 === 0 && console.log(`${done} of ${count}`)),
);
console.log({ seed: values.seed, seconds: Math.round((Date.now() - startedAt) / 1000), ...report });
