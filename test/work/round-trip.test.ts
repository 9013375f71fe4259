import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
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
import { meanwhile, openInProcess } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { codesOf } from '../support/results.ts';
import { gitStateOf, treeOf } from '../support/trees.ts';

const SEEDS = Number(process.env.PROPERTY_SEEDS ?? 7);
const NAMES = ['a', 'b.txt', '中文', 'sp ace', '-x', '[*]', 'q"\n', 'c.up', 'ignored', 'nested'];
/** Past each size from which a file is copied in another way. */
const LARGE_MIB = [9, 33];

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
  w.write(join(root, '.gitignore'), 'ignored\n');
  git('init', '--quiet');
  git('config', 'core.autocrlf', random.pick(['false', 'true', 'input']));
  git('config', 'filter.upper.clean', 'tr a-z A-Z');
  scatter(30);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
  scatter(4);
  git('add', '--all');
  scatter(5);
  rmSync(join(root, 'nested'), { recursive: true, force: true });
  w.write(join(root, 'nested', 'a'), 'committed there\n');
  git('-C', 'nested', 'init', '--quiet');
  git('-C', 'nested', 'add', '--all');
  git('-C', 'nested', 'commit', '--quiet', '--message', 'Inner');
  rmSync(join(root, 'ignored'), { recursive: true, force: true });
  w.write(join(root, 'ignored', 'b.txt'), 'the only copy\n');
  const megabytes = LARGE_MIB[random.seed - 1];
  if (megabytes) w.write(join(root, 'ignored', 'large'), Buffer.alloc(megabytes * 2 ** 20, 'x'));
}

const topOf = ({ path }) => path.split('/')[0];

/** No sandbox lets an agent remove the nested repository. */
function randomEdits(random, count) {
  const edits = Array.from({ length: count }, () => randomEdit(random));
  return edits.filter(({ path }) => path !== 'nested');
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
      const edits = [...randomEdits(random, 14), { path: 'ignored/large', kind: 'remove' }];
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

test('after undo, the tree is what the user alone would have made', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { git: false });
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = createRandom(seed);
    const cwd = w.path(`seed-${seed}`);
    const alone = w.path(`alone-${seed}`);
    makeRandomRepository(w, random, cwd);
    execFileSync('cp', ['-a', cwd, alone]);
    const touched = new Set();
    const steps = [1, 2, 3].flatMap(() => {
      // The agent may go on to change what the user has written. The reverse would need a merge.
      const users = randomEdits(random, 4).filter((edit) => !touched.has(topOf(edit)));
      const agents = randomEdits(random, 3);
      for (const edit of agents) touched.add(topOf(edit));
      for (const edit of users) makeEdit(alone, edit);
      const making = (edits) => (root) => edits.map((edit) => makeEdit(root, edit));
      return [meanwhile(making(users)), making(agents)];
    });
    const task = await delegate(steps, { cwd, writablePaths: ['.'] });
    const undone = await settle(task, 'undo');
    assert.deepEqual([...codesOf(task), ...codesOf(undone)], [], `seed ${seed}`);
    assert.deepEqual(treeOf(cwd), treeOf(alone), `seed ${seed}`);
  }
});
