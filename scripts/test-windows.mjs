// npm run test:windows [-- files and --flags=of-node]. On Linux, the tests run under Wine.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, ensurePackages, root, runOrExit, TYPESCRIPT } from './lib/packages.mjs';

const FOLDER = join(root, 'test', 'windows');
/** Not ".test.ts", so that `npm test` leaves them out. */
const ENDING = '.windows.ts';

const args = process.argv.slice(2);
const named = args.filter((arg) => !arg.startsWith('--')).map((path) => resolve(path));
const all = readdirSync(FOLDER)
  .filter((name) => name.endsWith(ENDING))
  .map((name) => join(FOLDER, name));
const files = named.length > 0 ? named : all;
const flags = [
  '--test-concurrency=2',
  '--test-timeout=900000',
  ...args.filter((arg) => arg.startsWith('--')),
];

const isWindows = process.platform === 'win32';
if (!isWindows && process.platform !== 'linux') {
  console.error('These tests need Windows, or Debian for Wine.');
  process.exit(1);
}
ensurePackages({ large: isWindows });
build();
if (isWindows) {
  runOrExit(process.execPath, [
    ...TYPESCRIPT,
    '--test',
    '--test-reporter=spec',
    ...flags,
    ...files,
  ]);
} else {
  // It imports esbuild, which may have been installed only just now.
  const { runUnderWine } = await import('../test/windows/wine/run.mjs');
  process.exitCode = await runUnderWine(files, flags);
}
