// Ignored files that are too large for a copy of the project still reach its checks.

import assert from 'node:assert/strict';
import { existsSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { open, sh } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, changesOf, kindOf } from '../../support/results.ts';
import { until } from '../../support/wait.ts';

const LARGE = 300 * 2 ** 20;
const files = {
  '.gitignore': 'data/\nbin/\ndist/\n*.log\n',
  'src/a.txt': 'old\n',
  'NOTES.md': 'notes\n',
};
/** As a test does that skips itself on a machine without the data. */
const SKIPPING = 'test ! -e data/expected || cmp src/a.txt data/expected';
const ISOLATED = { writablePaths: ['src'], isolate: true };

function addLarge(w, folder) {
  truncateSync(w.write(`${folder}/large.bin`, ''), LARGE);
}

async function withData(t, opener = openInProcess, more = {}) {
  const opened = await opener(t, { files, ...more });
  addLarge(opened.w, 'data');
  opened.w.write('data/expected', 'right\n');
  return opened;
}

const PLACES = {
  'in a worktree': [ISOLATED, SKIPPING],
  'in place': [{ writablePaths: ['src'] }, SKIPPING],
  'in a throwaway copy': [{ writablePaths: ['src'] }, `mkdir -p dist; date > dist/a; ${SKIPPING}`],
  'where the check writes among them': [ISOLATED, `mkdir -p data; date > data/log; ${SKIPPING}`],
  'where the test walks their folder': [
    ISOLATED,
    `test -z "$(find data -name expected)" || { ${SKIPPING}; }`,
  ],
};

for (const [place, [contract, line]] of Object.entries(PLACES)) {
  test(`a test that skips without large data still judges, ${place}`, POSIX, async (t) => {
    const { w, delegate } = await withData(t);
    const checks = [sh(line)];
    const kinds = [];
    for (const text of ['wrong', 'right', 'worse'])
      kinds.push(kindOf(await delegate(`echo ${text} > src/a.txt`, { ...contract, checks })));
    assert.deepEqual(kinds, ['check_failed', undefined, 'check_failed']);
    assert.equal(w.exists('data/log'), false);
  });
}

test('a check that needs the data passes, and later runs only once', POSIX, async (t) => {
  const { w, delegate, settle } = await withData(t);
  const checks = [sh('echo ran >> runs; cmp src/a.txt data/expected')];
  const contract = { writablePaths: ['.'], isolate: true, checks };
  assertCompleted(await delegate('echo right > src/a.txt', contract));
  const later = await delegate('echo right > src/a.txt', contract);
  assert.deepEqual(changesOf(later), ['added runs', 'modified src/a.txt']);
  await settle(later, 'apply');
  assert.equal(w.read('runs'), 'ran\n');
});

test(
  'a check that writes among the data gets them, and so does one that needs a log',
  POSIX,
  async (t) => {
    const { w, delegate } = await withData(t);
    truncateSync(w.write('access.log', ''), LARGE);
    const checks = [
      sh('mkdir -p data; date > data/cache; test -s access.log && cmp src/a.txt data/expected'),
    ];
    assertCompleted(await delegate('echo right > src/a.txt', { ...ISOLATED, checks }));
  },
);

test("an agent's stand-in for the data makes no pass", POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  addLarge(w, 'data');
  w.write('data/prices', 'right\n');
  const checks = [sh('cmp src/a.txt data/prices')];
  const task = await delegate('mkdir data; cp src/a.txt data/prices', {
    writablePaths: ['.'],
    isolate: true,
    checks,
  });
  assert.equal(kindOf(task), 'check_failed');
  assert.deepEqual(task.changedCheckInputs, ['data/prices']);
});

test(
  'a check may rewrite a small file among the data, and begin to write a large log',
  POSIX,
  async (t) => {
    const { w, delegate } = await withData(t);
    truncateSync(w.write('app.log', ''), LARGE);
    const contract = {
      ...ISOLATED,
      checks: [sh('set -e; sh src/a.txt; test ! -e data/expected || echo x > data/expected')],
    };
    for (const line of ['true', 'date >> app.log'])
      assertCompleted(await delegate(`echo '${line}' > src/a.txt`, contract));
    assert.equal(w.read('data/expected'), 'right\n');
    assert.equal(statSync(w.path('app.log')).size, LARGE);
  },
);

test(
  'a build that fails before it writes is lent nothing of a deleted source',
  POSIX,
  async (t) => {
    const { w, delegate } = await openInProcess(t, { files });
    for (const out of ['bin', 'dist']) {
      addLarge(w, out);
      w.write(`${out}/a.o`, 'built\n');
      const checks = [sh(`test -e src/a.txt || test -e ${out}/a.o`)];
      assert.equal(
        kindOf(await delegate('mv src/a.txt src/b.txt', { ...ISOLATED, checks })),
        'check_failed',
      );
    }
  },
);

test('a check cannot write the data, or read what is denied there', POSIX, async (t) => {
  const { w, delegate } = await withData(t);
  w.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Read(data/key)'] } }));
  w.write('data/key', 'made-up-key\n');
  const attempts = 'echo x > data/large.bin; rm data/large.bin; cat data/key; cat data/expected';
  const task = await delegate('echo new > src/a.txt', { ...ISOLATED, checks: [sh(attempts)] });
  assertCompleted(task);
  assert.match(task.checks[0].output, /right\s*$/);
  assert.match(task.checks[0].output, /data\/key: Permission denied/);
  assert.equal(statSync(w.path('data/large.bin')).size, LARGE);
});

test('a check with no sandbox gets no link to write through', POSIX, async (t) => {
  const reset = { command: sh('rm -f data/expected'), sandbox: false };
  const { w, delegate } = await withData(t, openInProcess, { config: { checks: { reset } } });
  const contract = { ...ISOLATED, checks: [sh('cat data/expected')], checkIds: ['reset'] };
  assertCompleted(await delegate('echo new > src/a.txt', contract));
  assert.equal(w.read('data/expected'), 'right\n');
});

test('a large old build is made anew, and never lent', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files: { ...files, 'src/large.bin': '' } });
  addLarge(w, 'bin');
  w.write('bin/a.txt', 'right\n');
  const checks = [sh('mkdir -p bin; cp src/* bin/ 2>/dev/null; grep right bin/a.txt')];
  const kinds = [];
  for (const edit of ['mv src/a.txt src/b.txt', 'echo right > src/a.txt', 'echo no > src/a.txt'])
    kinds.push(kindOf(await delegate(edit, { ...ISOLATED, checks })));
  assert.deepEqual(kinds, ['check_failed', undefined, 'check_failed']);
});

test('a link that a killed bridge had lent is not work', POSIX, async (t) => {
  const { w, b, start } = await withData(t, open);
  const checks = [sh('test -e data/expected && sleep 600')];
  start('echo new > src/a.txt', { writablePaths: ['.'], isolate: true, checks });
  await until(() => w.processes().some(({ command }) => command === 'sleep 600'));
  const [{ taskId }] = (await b.call('get_bridge_task')).tasks;
  b.child.kill('SIGKILL');
  await b.exited;
  const task = await (await w.bridge()).call('get_bridge_task', { taskId });
  assert.deepEqual(changesOf(task), ['modified src/a.txt']);
  assert.equal(existsSync(join(w.bridgeHome, 'worktrees', taskId, 'tree', 'data')), false);
  assert.equal(w.read('data/expected'), 'right\n');
});
