import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { withWorld } from '../../test/support/world.ts';
import { interleave, row, timed } from './measure.ts';

/** A repository of `count` files, with samplers for measuring one edit in it and for `git status`. */
async function repository(w, count) {
  for (let index = 0; index < count; index++)
    w.write(`${index % 50}/${index % 1000}/${index}.txt`, `${index}\n`);
  // Git rereads each file that is as new as its index, which a real checkout is not.
  await sleep(1100);
  w.git('add', '--all');
  w.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Files');
  const probe = join(w.root, 'probe.mjs');
  buildSync({
    entryPoints: [join(import.meta.dirname, 'changes-probe.ts')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: probe,
  });
  const measure = (figure) => async () => {
    const { stdout, stderr } = await w.run(process.execPath, [
      probe,
      w.project,
      join(w.root, 'scratch'),
      '0/0/0.txt',
    ]);
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout)[figure];
  };
  return {
    time: measure('ms'),
    memory: measure('megabytes'),
    status: () => timed(() => w.run('git', ['status'])),
  };
}

export function changes() {
  return withWorld({}, (large) =>
    withWorld({}, async (small) => {
      const [many, few] = [await repository(large, 100_000), await repository(small, 10_000)];
      return [
        row(
          'Measuring changes, 100,000 files',
          'ms',
          await interleave(9, many.time, many.status),
          'one `git status`',
          4,
        ),
        row('Time for 100,000 files', 'ms', await interleave(5, many.time, few.time), '10,000', 10),
        row(
          'Peak memory for them',
          'MB',
          await interleave(1, many.memory, few.memory),
          '10,000',
          10,
        ),
      ];
    }),
  );
}
