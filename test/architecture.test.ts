import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { PLUGIN_DIR, SERVER } from './support/binaries.ts';

const LAYERS = [
  'main.ts',
  'cli',
  'setup',
  'tools',
  'doctor',
  'delegation',
  'catalog',
  'agents',
  'workspace',
  'tasks',
  'rpc',
  'base',
];
const SOURCE = join(PLUGIN_DIR, 'src');

const files = readdirSync(SOURCE, { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => path.replaceAll('\\', '/'));

/** Type imports included, which a bundler would not show. */
function importsOf(file) {
  const specifiers = readFileSync(join(SOURCE, file), 'utf8').matchAll(
    /(?:\bfrom |^import |\bimport\()'([^']+)'/gm,
  );
  return Array.from(specifiers, ([, name]) =>
    name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
  );
}

const depthOf = (path) => LAYERS.indexOf(path.split('/')[0]);

test('imports point down the list of layers', () => {
  assert.deepEqual(
    [...new Set(files.map((file) => file.split('/')[0]))].sort(),
    [...LAYERS].sort(),
  );
  const edges = files.flatMap((file) =>
    importsOf(file).flatMap((target) => (target.endsWith('.ts') ? { file, target } : [])),
  );
  assert.ok(edges.length > files.length);
  assert.deepEqual(
    edges.filter(({ file, target }) => depthOf(target) < depthOf(file)),
    [],
  );
});

test('the source imports only itself, its manifests and node: modules', () => {
  assert.deepEqual(
    files
      .flatMap(importsOf)
      .filter((name) => !/^node:|\.ts$|\.claude-plugin\/\w+\.json$/.test(name)),
    [],
  );
});

test('every source file is reached from main.ts', () => {
  const reached = new Set(['main.ts']);
  for (const file of reached)
    for (const target of importsOf(file)) if (target.endsWith('.ts')) reached.add(target);
  assert.deepEqual(
    files.filter((file) => !reached.has(file)),
    [],
  );
});

test('the bundle stands alone', () => {
  const options = {
    entryPoints: [SERVER],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  };
  const { inputs } = buildSync({ ...options, metafile: true, write: false }).metafile;
  assert.deepEqual(
    Object.values(inputs).flatMap(({ imports }) =>
      imports.filter(({ path }) => !path.startsWith('node:')),
    ),
    [],
  );
});
