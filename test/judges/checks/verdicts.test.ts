// A pass has tested the task's code, and a failure names its true cause.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { sh } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { codesOf, warningOf } from '../../support/results.ts';

const files = { '.gitignore': 'dist/\n.nyc_output/\n', 'src/a.js': 'good\n' };
const passesOf = ({ checks }) => checks.map(({ passed }) => passed);
const BUILD = 'cp src/a.js dist/a.js';
const BREAK = 'echo bad > src/a.js';

test('checks find the build folder of a project that has CMake and make', POSIX, async (t) => {
  const both = { '.gitignore': '*.o\n_build/\n', 'CMakeLists.txt': '', Makefile: '', 'a.c': '' };
  const { w, delegate } = await openInProcess(t, { files: both });
  w.write('_build/CMakeCache.txt', w.project);
  const build = sh('cp a.c _build/a.c');
  const contract = { writablePaths: ['a.c'], checks: [build], repairRounds: 1 };

  const inPlace = await delegate('echo new > a.c', contract);
  assert.deepEqual(passesOf(inPlace), [true]);
  assert.deepEqual(codesOf(inPlace), []);
  assert.equal(w.read('_build/a.c'), 'new\n');
});

test('a check with no sandbox runs once, and after the build before it', POSIX, async (t) => {
  const bare = (line) => ({ command: sh(line), sandbox: false });
  const checks = {
    before: bare('echo before >> ~/runs'),
    build: sh(BUILD),
    after: bare('cat dist/a.js >> ~/runs'),
    report: sh('echo x > report.txt'),
  };
  const { w, delegate } = await openInProcess(t, { files, config: { checks } });
  w.write('dist/a.js', 'stale\n');
  const runs = join(w.home, 'runs');
  const run = (checkIds) => delegate([], { writablePaths: ['src'], checkIds });

  const built = await run(['before', 'build', 'after']);
  assert.deepEqual(passesOf(built), [true, true, true]);
  assert.equal(w.read(runs), 'before\ngood\n');

  // Here the copy does not count, as report.txt is no build's output.
  w.write(runs, '');
  const refused = await run(['report', 'before']);
  assert.deepEqual(passesOf(refused), [false, true]);
  assert.equal(w.read(runs), 'before\n');
});

test('a check that removes its own folder runs in a copy', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  w.write('.nyc_output/old.json', '{}');
  const checks = [['node', '-e', "require('fs').rmSync('.nyc_output', { recursive: true })"]];
  const task = await delegate([], {
    writablePaths: ['src'],
    scratchPaths: ['.nyc_output'],
    checks,
  });
  assert.equal(task.status, 'completed', JSON.stringify(task));
});

test('advice never names a random folder, or all of the home folder', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  w.write(join(w.home, 'tool/settings'), '');
  const run = (line) => delegate([], { writablePaths: ['src'], checks: [sh(line)] });
  const inHome = await run('mkdir ~/.node-spawn-wrap-14-dc19c44f1159');
  assert.match(inHome.next, /^The user can name this check .*"sandbox": false\.$/);
  const below = await run('mkdir ~/tool/run-dc19c44f1159');
  assert.ok(below.next.includes(`add "${join(w.home, 'tool')}" to "scratchPaths"`), below.next);
  const redirected = await run(`mkdir "\${SPAWN_WRAP_SHIM_ROOT:-$HOME}/.node-spawn-wrap-14"`);
  assert.equal(redirected.status, 'completed');
});

test("an added file hides the user's folder that lacks it, or is named", POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  const contract = {
    writablePaths: ['.'],
    isolate: true,
    checks: [sh(`grep good ${w.path('src/a.js')}`)],
  };
  const inFolder = await delegate('mkdir -p src/a/b; echo bad > src/a/b/index.js', contract);
  assert.match(inFolder.failure?.message, /src in the user's own folder, which is hidden/);
  const atTop = await delegate('echo bad > new.js', contract);
  assert.match(warningOf(atTop, 'not_hidden'), /\(without new\.js\)/);
  // This check would have failed on the hidden folder, had it tested the user's.
  const both = await delegate('echo b > new.js; echo b > src/b.js', {
    ...contract,
    checks: [['true']],
  });
  assert.deepEqual(
    { status: both.status, codes: codesOf(both) },
    { status: 'completed', codes: [] },
  );
});

test('a module that was not found keeps its repair, and the hiding is named', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  const task = await delegate(BREAK, {
    writablePaths: ['src'],
    isolate: true,
    checks: [sh('echo "ModuleNotFoundError: No module named shop"; exit 1')],
    repairRounds: 1,
  });
  assert.equal(task.repairs, 1);
  assert.ok(task.failure.message.includes(`${w.path('src')} was hidden`), task.failure.message);
  assert.match(task.next, /without isolate/);
});
