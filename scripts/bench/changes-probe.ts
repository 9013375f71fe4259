// What a write task spends on measuring: the baseline, its record on disk, and the comparison after one edit.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { takeBaseline } from '../../plugins/codex-capability-bridge/src/checkout/baseline.ts';
import { measureChanges } from '../../plugins/codex-capability-bridge/src/checkout/changes.ts';
import { Blobs } from '../../plugins/codex-capability-bridge/src/patch/blobs.ts';
import { writeState } from '../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { megabytes, timed } from './measure.ts';

const [root, scratch, edited] = process.argv.slice(2);
const original = readFileSync(join(root, edited));
const ms = await timed(async () => {
  const baseline = await takeBaseline(root, scratch, { granted: [root] });
  writeState(join(scratch, 'evidence.json'), baseline);
  writeFileSync(join(root, edited), 'edited\n');
  const { changes } = await measureChanges(baseline, new Blobs(join(scratch, 'blobs')));
  if (changes.length !== 1 || !changes[0].before.hash)
    throw new Error('The edit was not measured.');
  rmSync(scratch, { recursive: true });
});
writeFileSync(join(root, edited), original);
console.log(JSON.stringify({ ms, megabytes: megabytes(process.pid, 'VmHWM') }));
