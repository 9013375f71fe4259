// Runs test files under Wine, in a prefix that lasts for this run only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { root, runOrExit } from '../../../scripts/lib/packages.mjs';
import { CACHE, setUp } from './setup.mjs';
import { driveIn, offline, prefixIn, wineEnv } from './wine.mjs';

const PLUGIN = join('plugins', 'codex-capability-bridge');
const FIXTURES = join('test', 'support', 'fixtures');
const REGISTRY = ['system.reg', 'user.reg', 'userdef.reg'];

/** With hard links, gigabytes take a moment. */
function linkTree(from, to) {
  runOrExit('cp', ['--archive', '--link', from, to]);
}

/** Lays out C:\bridge as the repository is, with the tests as JavaScript. */
function fillPrefix(folder, { node, packages, template }, files) {
  const copy = join(driveIn(folder), 'bridge');
  linkTree(prefixIn(template), prefixIn(folder));
  // Wine saves its registry in place, which through a link would change it for every run.
  for (const name of REGISTRY) {
    rmSync(join(prefixIn(folder), name));
    cpSync(join(prefixIn(template), name), join(prefixIn(folder), name));
  }
  linkTree(node, join(driveIn(folder), 'nodejs'));
  mkdirSync(join(copy, 'test'), { recursive: true });
  linkTree(packages, join(copy, 'test', 'node_modules'));
  for (const path of [PLUGIN, FIXTURES])
    cpSync(join(root, path), join(copy, path), { recursive: true });
  buildSync({
    entryPoints: files,
    outdir: join(copy, 'test', 'windows'),
    entryNames: '[name]',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    sourcemap: 'inline',
    absWorkingDir: root,
  });
}

/** Gives the exit code of Node's test runner. */
export async function runUnderWine(files, flags) {
  const parts = setUp();
  const folder = mkdtempSync(join(CACHE, 'run-'));
  try {
    fillPrefix(folder, parts, files);
    const tests = files.map((file) => `test/windows/${basename(file, '.ts')}.mjs`);
    const runner = ['--enable-source-maps', '--test', '--test-reporter=spec', ...flags, ...tests];
    const inside = [process.execPath, join(import.meta.dirname, 'inside.mjs'), folder, ...runner];
    const child = spawn('unshare', offline(...inside), { env: wineEnv(folder), stdio: 'inherit' });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill());
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
