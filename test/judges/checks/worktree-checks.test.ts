// A worktree is a working project, and its checks test the work in it.

import assert from 'node:assert/strict';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../../support/binaries.ts';
import { open, sh } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';

const files = {
  '.gitignore': '.env\ndist/\nbig/\n*.o\n*.log\nnode_modules/\nout/\n',
  'src/a.js': 'old\n',
  'NOTES.md': 'notes\n',
};
const ISOLATED = { writablePaths: ['src'], isolate: true };
const treeOfTask = (w, { taskId }) => join(w.bridgeHome, 'worktrees', taskId, 'tree');

test(
  'ignored files come along, stay off the branch, and only a large one is named',
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await openInProcess(t, { files });
    w.write('.env', 'KEY=1\n');
    w.write('dist/main.js', 'built\n');
    for (const path of ['big/model.bin', 'debug.log'])
      truncateSync(w.write(path, ''), 300 * 2 ** 20);
    const checks = [sh('grep KEY .env && grep built dist/main.js')];
    const task = await delegate('echo new > src/a.js; echo rebuilt > dist/extra.js', {
      writablePaths: ['.'],
      isolate: true,
      checks,
    });
    assert.equal(task.status, 'completed');
    assert.match(warningOf(task, 'ignored_missing'), /: big\.$/);
    assert.equal(w.git('diff', '--name-only', 'HEAD', task.branch), 'src/a.js');
    await settle(task, 'apply');
    assert.equal(w.read('dist/extra.js'), 'rebuilt\n');
  },
);

const LITTER =
  'echo x > NOTES.md; echo x > new.txt; echo x > src/a.o; echo x > dist/main.js; rm .env; mkdir out; echo x > out/a; echo x > node_modules/added.js';

async function litteredWorld(t) {
  const opened = await open(t, { files });
  for (const path of ['.env', 'dist/main.js', 'src/a.o', 'node_modules/dep/index.js'])
    opened.w.write(path, 'mine\n');
  return opened;
}

test(
  'a check may write all of a worktree, and the next turn sees none of that',
  POSIX,
  async (t) => {
    const { w, delegate, settle, lastOutput } = await litteredWorld(t);
    w.write('dist/same.js', 'mine\n');
    w.write('src/a.o', 'mine\0\n');
    const rebuild = 'rm dist/same.js; echo mine > dist/same.js';
    const look = 'cat NOTES.md .env dist/main.js src/a.o; ls . node_modules; stat -c %Y src/a.o';
    await delegate(look, { isolate: true });
    const untouched = lastOutput().split('Output:')[1];
    const checks = [
      sh(`set -e; ${LITTER}; ${rebuild}; echo formatted >> src/a.js; grep -q new src/a.js`),
    ];
    const task = await delegate([{ say: 'Nothing yet.' }, `${look}; echo new > src/a.js`], {
      ...ISOLATED,
      checks,
      repairRounds: 1,
    });
    assert.equal(task.status, 'completed', JSON.stringify(task));
    assert.equal(lastOutput().split('Output:')[1], untouched);
    assert.deepEqual(
      { changes: changesOf(task), others: task.concurrentChanges },
      { changes: ['modified src/a.js'], others: undefined },
    );
    assert.deepEqual(codesOf(await settle(task, 'apply')), []);
    assert.equal(w.read('src/a.js'), 'new\nformatted\n');
  },
);

test("a check's writes are taken back after the bridge has died, too", POSIX, async (t) => {
  const { w, b, start } = await litteredWorld(t);
  start('echo new > src/a.js', { ...ISOLATED, checks: [sh(`${LITTER}; sleep 600`)] });
  await until(() => w.processes().some(({ command }) => command === 'sleep 600'));
  const [{ taskId }] = (await b.call('get_bridge_task')).tasks;
  b.child.kill('SIGKILL');
  await b.exited;
  const task = await (await w.bridge()).call('get_bridge_task', { taskId });
  assert.deepEqual(changesOf(task), ['modified src/a.js']);
  assert.deepEqual(treeOf(treeOfTask(w, task))['NOTES.md'], treeOf(w.project)['NOTES.md']);
  assert.equal(w.exists(join(treeOfTask(w, task), 'new.txt')), false);
});

for (const codex of CODEX_VERSIONS) {
  test(
    `on the ${codex} Codex, a check that reaches for the user's copy fails, and says why`,
    POSIX,
    async (t) => {
      const many = Object.fromEntries(
        Array.from({ length: 60 }, (_, index) => [`src/many/${index}.js`, 'old\n']),
      );
      const { w, delegate } = await open(t, {
        codex,
        files: { ...files, ...many, 'A.js': 'old\n', 'B.js': 'old\n' },
      });
      for (const [edit, path] of [
        ['echo broken > src/a.js', 'src/a.js'],
        ['echo broken | tee A.js B.js', 'A.js'],
        ['sed -i s/old/broken/ src/many/*', 'src/many/7.js'],
      ]) {
        const checks = [sh(`grep old ${w.path(path)}`), ['grep', 'broken', w.path(path)]];
        const task = await delegate(edit, {
          writablePaths: ['.'],
          isolate: true,
          checks,
        });
        const exposed = codex === 'old' && path === 'A.js' ? /B\.js/ : /^$/;
        assert.match(warningOf(task, 'not_hidden'), exposed);
        assert.deepEqual(
          task.checks.map(({ passed }) => passed),
          [false, true],
        );
        assert.match(task.failure.message, /in the user's own folder/);
        assert.equal(w.read(path), 'old\n');
      }
    },
  );
}

test('a check with no sandbox says so, and that nothing was hidden from it', POSIX, async (t) => {
  const listen =
    "require('net').createServer().listen(require('os').tmpdir() + '/check.sock', function () { this.close(); })";
  const command = ['node', '-e', listen];
  const config = { checks: { confined: { command }, free: { command, sandbox: false } } };
  const { delegate } = await open(t, { files, config });
  const confined = await delegate('echo new > src/a.js', {
    ...ISOLATED,
    checkIds: ['confined'],
  });
  assert.match(`${confined.failure.message} ${confined.next}`, /Unix socket.*"sandbox": false/);

  const free = await delegate('echo new > src/a.js', {
    ...ISOLATED,
    checkIds: ['free'],
    checks: [['true']],
  });
  assert.equal(free.status, 'completed');
  assert.deepEqual(
    free.checks.map(({ sandboxed }) => sandboxed),
    [undefined, false],
  );
  assert.deepEqual(codesOf(free), ['checks_unsandboxed', 'not_hidden']);
  const asked = await delegate([], { checks: [{ command, sandbox: false }] });
  assert.equal(asked.failure.kind, 'invalid_request');
});

test(
  'a read-only isolated task clears its worktree, and its follow-ups stay isolated',
  POSIX,
  async (t) => {
    const { w, delegate, settle, lastOutput } = await open(t, { files });
    const first = await delegate('pwd', { isolate: true });
    assert.deepEqual(
      { branch: first.branch, next: first.next },
      { branch: undefined, next: undefined },
    );
    assert.deepEqual(readdirSync(join(w.bridgeHome, 'worktrees')), []);
    assert.equal(w.git('branch', '--list', 'codex-bridge/*'), '');
    assert.equal((await settle(first, 'discard')).status, 'completed');

    await delegate('pwd', { threadId: first.threadId });
    assert.ok(lastOutput().includes(join(w.bridgeHome, 'worktrees')), lastOutput());
    const third = await delegate('echo new > src/a.js', {
      threadId: first.threadId,
      writablePaths: ['src'],
    });
    assert.equal(w.read('src/a.js'), 'old\n');
    await settle(third, 'apply');
    assert.equal(w.read('src/a.js'), 'new\n');
  },
);

test('in place, a check that builds outside the grant runs in a copy', POSIX, async (t) => {
  const { w, delegate } = await litteredWorld(t);
  const checks = [
    sh(
      'set -e; rm -rf dist; mkdir dist; cp src/a.js dist/; git rev-parse HEAD; grep new dist/a.js',
    ),
  ];
  const task = await delegate('echo new > src/a.js', { writablePaths: ['src'], checks });
  assert.equal(task.status, 'completed', JSON.stringify(task));
  assert.deepEqual(codesOf(task), ['checks_in_copy']);
  assert.deepEqual(readdirSync(w.path('dist')), ['main.js']);
});
