import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { WARNINGS } from '../plugins/codex-capability-bridge/src/base/warnings.ts';
import { PLUGIN_DIR, SERVER } from './support/binaries.ts';

const EDGES = ['main.ts', 'cli', 'hooks', 'page', 'setup', 'tools'];
const PIPELINE = ['doctor', 'jobs', 'judges', 'plan', 'kinds', 'work'];
const WORKSPACE = ['checkout', 'access', 'tasks', 'patch', 'images', 'git'];
const LAYERS = [...EDGES, ...PIPELINE, 'catalog', 'agents', ...WORKSPACE, 'rpc', 'base'];
const ENTRIES = ['main.ts', 'page/client/main.ts', 'page/client/service-worker.ts'];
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

const sourceOf = (file) => readFileSync(join(SOURCE, file), 'utf8');
const filesIn = (...folders) =>
  files.filter((file) => folders.some((folder) => file.startsWith(`${folder}/`)));
const holding = (pattern, some) => some.filter((file) => pattern.test(sourceOf(file)));

/** Throws where following `targetsOf` from one of `starts` leads in a circle. */
function assertNoCircle(starts, targetsOf) {
  const cleared = new Set();
  const visit = (node, trail) => {
    assert.ok(!trail.includes(node), [...trail.slice(trail.indexOf(node)), node].join(' -> '));
    if (cleared.has(node)) return;
    for (const target of targetsOf(node)) visit(target, [...trail, node]);
    cleared.add(node);
  };
  for (const start of starts) visit(start, []);
}

test('no two files or folders import each other, at any depth, not even for types', () => {
  // An import ties the two entries of the folder in which its paths part.
  const targets = new Map();
  for (const file of files) {
    for (const target of importsOf(file).filter((name) => name.endsWith('.ts'))) {
      const depth = file.split('/').findIndex((name, at) => name !== target.split('/')[at]);
      const entryOf = (path) => path.split('/', depth + 1).join('/');
      targets.set(entryOf(file), [...(targets.get(entryOf(file)) ?? []), entryOf(target)]);
    }
  }
  assertNoCircle(targets.keys(), (entry) => targets.get(entry) ?? []);
});

test('the pipeline does not know which agent it has', () => {
  const pipeline = filesIn(...PIPELINE, ...WORKSPACE, 'tools/core');
  assert.deepEqual(holding(/[=!]== '(codex|claude)'|agents\/(codex|claude)\//, pipeline), []);
});

test("what every task passes through has no agent's name in its words", () => {
  const inCode = /^(?!\s*(\/\/|\/?\*)).*\b(Codex|Claude)\b/m;
  assert.deepEqual(holding(inCode, filesIn('jobs/run', 'jobs/settle', 'judges', 'work')), []);
});

test('only the migration knows an older format', () => {
  const others = files.filter((file) => file !== 'tasks/migrate.ts');
  assert.deepEqual(holding(/\bformat 1\b|[Rr]elease 0\.\d|isMixed/, others), []);
});

test('below the edges, no message names a tool: advice is data', () => {
  // The settings' descriptions are documentation, and no message.
  const domain = filesIn(...LAYERS.slice(EDGES.length)).filter(
    (file) => file !== 'base/config-schema.ts',
  );
  assert.deepEqual(holding(/_bridge_(task|doctor)|_codex_capabilit|continue_\w+_task/, domain), []);
});

test("only the store names the files in the bridge's home", () => {
  const others = files.filter((file) => file !== 'tasks/store.ts');
  assert.deepEqual(holding(/join\(\s*store\.(home|taskFolder|worktreeFolder)/, others), []);
});

test('nothing uses rmSync or cpSync, which fail in Node 23 to 24.13 on a Windows path with CJK', () => {
  assert.deepEqual(holding(/\b(rmSync|cpSync)\(/, files), []);
});

test('no program gets a console window, and only the browser may show a window', () => {
  const count = (file, pattern) => sourceOf(file).match(pattern)?.length ?? 0;
  const starters = holding(/node:child_process/, files);
  const showsWindow = (file) =>
    count(file, /(?<![.\w])(spawn|exec|execFile|fork)(Sync)?\(/g) !==
    count(file, /windowsHide: true/g);
  assert.ok(starters.includes('base/process.ts'));
  assert.deepEqual(starters.filter(showsWindow), ['page/browser.ts']);
  assert.match(sourceOf('page/browser.ts'), /spawn\(.*detached: true/);
});

test('every warning code in the manual is in use', () => {
  const source = files
    .filter((file) => file !== 'base/warnings.ts')
    .map(sourceOf)
    .join('');
  assert.deepEqual(
    Object.keys(WARNINGS).filter((code) => !source.includes(`'${code}'`)),
    [],
  );
});

test('the bundle can be read: each module once, under its name, and no code in a string', () => {
  const bundle = readFileSync(SERVER, 'utf8');
  const modules = bundle.match(/^\/\/ src\/\S+$/gm);
  assert.ok(modules.length > files.length * 0.9);
  assert.equal(bundle.match(/^function shorten\d*\(/gm).length, 1);
  assert.equal(bundle.match(/^var BridgeError\d* = class/gm).length, 1);
  assert.doesNotMatch(bundle, /\beval\(|new Function\b|"not-bundled"/);
});

test('the source imports only itself, its manifests and node: modules', () => {
  assert.deepEqual(
    files
      .flatMap(importsOf)
      .filter((name) => !/^node:|\.ts$|\.claude-plugin\/\w+\.json$/.test(name)),
    [],
  );
});

test('every source file is reached from an entry', () => {
  const reached = new Set(ENTRIES);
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
