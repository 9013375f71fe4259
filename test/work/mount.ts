import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { machineProgram } from '../support/machine.ts';
import { needsFoundBy } from '../support/needs.ts';
import { until } from '../support/wait.ts';

/** The distribution's own, which alone sees the packages of apt. */
const PYTHON = '/usr/bin/python3';

const FINDERS = {
  '/dev/fuse': () => existsSync('/dev/fuse'),
  fusermount: () => machineProgram('fusermount'),
  fusepy: () => spawnSync(PYTHON, ['-B', '-c', 'import fusepy'], { env: {} }).status === 0,
};

export const NEEDS_FUSE =
  process.platform === 'linux'
    ? needsFoundBy((name) => FINDERS[name](), Object.keys(FINDERS))
    : { skip: 'only on Linux' };

/** Runs `use` while the empty folder `folder` of the world is a disk that ignores case. */
export async function ignoringCase(w, folder, use) {
  const backing = join(w.root, `backing-${basename(folder)}`);
  for (const each of [backing, folder]) mkdirSync(each, { recursive: true, mode: 0o700 });
  const script = join(import.meta.dirname, 'ignore-case.py');
  const server = w.run(PYTHON, ['-B', script, backing, folder], { cwd: w.root });
  const isMounted = () => statSync(folder).dev !== statSync(w.root).dev;
  await until(() => isMounted() || server.child.exitCode !== null, 'the FUSE mount');
  if (!isMounted()) throw new Error(`This machine gives no FUSE mount: ${(await server).stderr}`);
  try {
    await use();
  } finally {
    await w.run('fusermount', ['-uz', folder], { cwd: w.root });
  }
}
