import assert from 'node:assert/strict';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { openInProcess } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { codesOf } from '../support/results.ts';
import { gitStateOf, treeOf } from '../support/trees.ts';

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 13);
const NAMES = ['a', 'b.txt', '中文', 'sp ace', '-x', '[*]', 'q"\n', 'c.up'];

function randomEdit(random) {
  const path = Array.from({ length: random.int(1, 2) }, () => random.pick(NAMES)).join('/');
  const lines = (ends) =>
    Array.from({ length: random.int(1, 4) }, () => random.string(3) + random.pick(ends)).join('');
  const bytes = random.pick([
    lines(['\n']),
    lines(['\r\n']),
    lines(['\n', '\r\n']),
    random.bytes(20),
    '',
  ]);
  const kind = random.pick(['write', 'write', 'write', 'write', 'link', 'remove', 'chmod']);
  return {
    path,
    kind,
    bytes,
    mode: random.pick([0o644, 0o644, 0o755, 0o600]),
    target: random.pick(NAMES),
  };
}

/** Makes an edit whatever is in its way, so files, links and folders take each other's place. It leaves no empty folder. */
function makeEdit(root, { path, kind, bytes, mode, target }) {
  const file = join(root, path);
  const folder = dirname(join(root, path));
  const statsOf = (entry) => lstatSync(entry, { throwIfNoEntry: false });
  if (!statsOf(folder)?.isDirectory()) rmSync(folder, { force: true });
  mkdirSync(folder, { recursive: true });
  if (!statsOf(file)?.isFile() || kind === 'link' || kind === 'remove')
    rmSync(file, { recursive: true, force: true });
  if (kind === 'link') symlinkSync(target, file);
  if (kind === 'write') writeFileSync(file, bytes);
  if (statsOf(file)?.isFile()) chmodSync(file, mode);
  if (readdirSync(folder).length === 0) rmSync(folder, { recursive: true });
}

function makeRandomRepository(w, random, root) {
  const git = (...args) => w.git('-C', root, ...args);
  const scatter = (count) =>
    Array.from({ length: count }, () => makeEdit(root, randomEdit(random)));
  w.write(
    join(root, '.gitattributes'),
    random.pick(['', '* text=auto\n', '*.txt text eol=crlf\n*.up filter=upper\n']),
  );
  git('init', '--quiet');
  git('config', 'core.autocrlf', random.pick(['false', 'true', 'input']));
  git('config', 'filter.upper.clean', 'tr a-z A-Z');
  scatter(30);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
  scatter(4);
  git('add', '--all');
  scatter(5);
}

test(
  'on random trees, undo restores every byte, and isolate + apply equals the same edits in place',
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await openInProcess(t, { git: false });
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = createRandom(seed);
      const cwd = w.path(`seed-${seed}`);
      makeRandomRepository(w, random, cwd);
      const repository = {
        git: (...args) => w.git('-C', cwd, ...args),
        read: (path, encoding) => w.read(join(cwd, path), encoding),
      };
      const before = treeOf(cwd);
      const git = gitStateOf(repository);
      const edits = Array.from({ length: 14 }, () => randomEdit(random));
      const editing = (root) => {
        for (const edit of edits) makeEdit(root, edit);
      };

      const inPlace = await delegate(editing, { cwd, writablePaths: ['.'] });
      const after = treeOf(cwd);
      const differing = Object.keys({ ...before, ...after }).filter(
        (path) => !path.endsWith('/') && before[path] !== after[path],
      );
      assert.ok(differing.length > 0);
      assert.deepEqual(
        inPlace.changedFiles.map(({ path }) => path),
        differing.sort(),
        `seed ${seed}`,
      );
      await settle(inPlace, 'undo');
      assert.deepEqual(treeOf(cwd), before, `undo, seed ${seed}`);

      const isolated = await delegate(editing, { cwd, writablePaths: ['.'], isolate: true });
      assert.deepEqual(isolated.changedFiles, inPlace.changedFiles, `seed ${seed}`);
      const unexpected = codesOf(isolated).filter((code) => code !== 'filter_skipped');
      assert.deepEqual(unexpected, [], `seed ${seed}`);
      assert.deepEqual(treeOf(cwd), before, `seed ${seed}`);
      await settle(isolated, 'apply');
      assert.deepEqual(treeOf(cwd), after, `apply, seed ${seed}`);
      await settle(isolated, 'undo');
      assert.deepEqual(treeOf(cwd), before, `undo of apply, seed ${seed}`);
      assert.deepEqual(gitStateOf(repository), git, `undo of apply, seed ${seed}`);
    }
  },
);
