import { join } from 'node:path';

import { buildSync } from 'esbuild';
import { withWorld } from '../../test/support/world.ts';
import { interleave, row, timed } from './measure.ts';
import { commitFiles, EDITED } from './project.ts';

/** A repository of `count` files, with samplers for measuring one edit in it and for `git status`. */
async function repository(w, count) {
  await commitFiles(w, count);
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
      EDITED,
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
          2.5,
        ),
        row('Time for 100,000 files', 'ms', await interleave(5, many.time, few.time), '10,000', 10),
        row(
          'Peak memory for 100,000 files',
          'MB',
          await interleave(1, many.memory, few.memory),
          '10,000',
          10,
        ),
      ];
    }),
  );
}
