// npm test [-- files, folders and --flags=of-node]
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, ensurePackages, root, runOrExit, TYPESCRIPT } from './lib/packages.mjs';

// Node 20 applies this to each file as a whole, later versions to each test.
const TIMEOUT_MS = 300_000;

function testsIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : testsIn(path);
    return entry.name.endsWith('.test.ts') ? [path] : [];
  });
}

const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith('--'));
const paths = args.filter((arg) => !arg.startsWith('--')).map((path) => resolve(path));
const files = (paths.length > 0 ? paths : [join(root, 'test')]).flatMap((path) =>
  statSync(path).isDirectory() ? testsIn(path) : [path],
);
if (files.length === 0) throw new Error(`There is no *.test.ts file in ${paths.join(', ')}.`);

ensurePackages();
build();
const runner = [
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=2',
  `--test-timeout=${TIMEOUT_MS}`,
];
runOrExit(process.execPath, [...TYPESCRIPT, ...runner, ...flags, ...files]);
