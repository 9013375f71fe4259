import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { connect, open } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { gitStateOf, treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';

const files = {
  'src/a': '1\n2\n3\n4\n5\n',
  'src/b': 'b\n',
  '.gitignore': 'node_modules/\ndist/\n.env\n',
};
const ISOLATED = { writablePaths: ['.'], isolate: true };
const filesOfCommit = (w, commit) => w.git('show', '--name-only', '--format=', commit).split('\n');

function assertNoWorktree(w) {
  const left = [
    w.git('branch', '--list', 'codex-bridge/*'),
    readdirSync(join(w.bridgeHome, 'worktrees')),
  ];
  assert.deepEqual([...left, w.git('worktree', 'list').includes(w.bridgeHome)], ['', [], false]);
}

for (const codex of CODEX_VERSIONS) {
  test(
    `the ${codex} Codex works on a dirty tree in isolation, and its thread is applied and undone`,
    POSIX,
    async (t) => {
      const { w, delegate, settle, lastOutput } = await open(t, { codex, files });
      for (const path of ['src/b', 'staged', 'src/untracked', '.env', 'dist/out'])
        w.write(path, `my ${path}\n`);
      w.git('add', 'staged');
      const tree = treeOf(w.project);
      const git = gitStateOf(w);

      const first = await delegate(
        'cat src/b staged src/untracked; sed -i s/1/one/ src/a; echo more >> src/untracked',
        ISOLATED,
      );
      assert.match(lastOutput(), /my src\/b\nmy staged\nmy src\/untracked/);
      assert.deepEqual(changesOf(first), ['modified src/a', 'modified src/untracked']);
      assert.equal(warningOf(first, 'ignored_missing'), '');
      const second = await delegate('mkdir lib; cp src/a lib/copy', { threadId: first.threadId });
      assert.deepEqual([second.branch, changesOf(second)], [first.branch, ['added lib/copy']]);
      assert.deepEqual(filesOfCommit(w, first.branch), ['lib/copy']);
      assert.deepEqual(w.git('show', '--format=', `${first.branch}^`).match(/^[+-]\w+/gm), [
        '-1',
        '+one',
        '+more',
      ]);
      assert.deepEqual([treeOf(w.project), gitStateOf(w)], [tree, git]);

      w.write('src/a', '1\n2\n3\n4\nfive\n');
      const edited = treeOf(w.project);
      assert.deepEqual(changesOf(await settle(first, 'apply')), [
        'added lib/copy',
        'modified src/a',
        'modified src/untracked',
      ]);
      assert.deepEqual([w.read('src/a'), gitStateOf(w)], ['one\n2\n3\n4\nfive\n', git]);
      assertNoWorktree(w);
      assert.deepEqual(codesOf(await settle(second, 'apply')), ['already_settled']);
      assert.equal((await w.cli(['undo', second.taskId])).code, 0);
      assert.deepEqual(treeOf(w.project), edited);
    },
  );
}

test('a clash changes nothing, and discard saves what it drops', POSIX, async (t) => {
  const { w, delegate, settle } = await open(t, { files });
  const steps = 'echo x > src/a; echo x > src/b; mkdir dist; echo x > dist/out';
  for (const [action, isolate] of [
    ['undo', false],
    ['apply', true],
  ]) {
    const task = await delegate(isolate ? steps : 'echo y > src/a; echo y > src/b', {
      ...ISOLATED,
      isolate,
    });
    w.write('src/b', `edited before the ${action}\n`);
    const before = treeOf(w.project);
    const { failure } = await settle(task, action);
    assert.deepEqual(
      [failure.kind, failure.message.split(': ')[1], treeOf(w.project)],
      ['conflict', 'src/b.', before],
    );
    if (!isolate) continue;
    assert.equal((await settle(task, 'discard')).settled, 'discarded');
    const dropped = join(w.bridgeHome, 'saved', task.taskId, 'dropped');
    assert.deepEqual(
      [w.read(`${dropped}/src/b`), w.read(`${dropped}/dist/out`), treeOf(w.project)],
      ['x\n', 'x\n', before],
    );
  }
  assertNoWorktree(w);
});

test(
  "a monorepo's dependencies are usable and closed, and its workspace links lead into the worktree",
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await open(t, {
      files: {
        ...files,
        'packages/lib/index.js': 'module.exports = "old";',
        'packages/app/main.js': 'console.log(require("@my/lib"), require("top"), require("own"));',
      },
    });
    w.write('../store/top/index.js', 'module.exports = "top";');
    symlinkSync('../store', w.path('node_modules'));
    w.write('packages/app/node_modules/own/index.js', 'module.exports = "own";');
    mkdirSync(w.path('packages/app/node_modules/@my'));
    symlinkSync('../../../lib', w.path('packages/app/node_modules/@my/lib'));
    const before = treeOf(w.project);
    const steps =
      'sed -i s/old/new/ packages/lib/index.js; for f in node_modules/top/index.js node_modules/added packages/app/node_modules/own/index.js; do echo > $f; done';
    const result = await delegate(steps, {
      ...ISOLATED,
      checks: [['node', 'packages/app/main.js']],
    });
    assert.deepEqual(
      [result.checks[0].output, changesOf(result)],
      ['new top own\n', ['modified packages/lib/index.js']],
    );
    await settle(result, 'apply');
    assert.deepEqual(treeOf(w.project), {
      ...before,
      'packages/lib/index.js': '644 module.exports = "new";',
    });
    assert.deepEqual(readdirSync(w.path('../store')), ['top']);
  },
);

test(
  'isolation works from a folder below the root of a linked worktree, whose .git stays closed',
  POSIX,
  async (t) => {
    const { w } = await open(t, { files });
    const linked = w.path('../linked');
    w.git('worktree', 'add', '--quiet', '-b', 'feature', linked);
    const { delegate, settle, lastOutput } = await connect(w, { cwd: linked });
    const steps =
      'echo x > b; echo x > ../top; mkdir dist; echo x > dist/out; git commit -qam mine';
    const result = await delegate(steps, {
      cwd: 'src',
      writablePaths: ['b', 'dist/'],
      isolate: true,
    });
    assert.match(lastOutput(), /index\.lock.*(Read-only|not permitted)/);
    assert.deepEqual(
      [changesOf(result), filesOfCommit(w, result.branch)],
      [['modified b', 'added dist/out'], ['src/b']],
    );
    assert.deepEqual(changesOf(await settle(result, 'apply')), ['modified b', 'added dist/out']);
    assert.deepEqual(
      [w.read(`${linked}/src/b`), w.read(`${linked}/src/dist/out`), w.read('src/b')],
      ['x\n', 'x\n', 'b\n'],
    );
  },
);

test(
  "a cancelled turn is committed too, with none of the user's hidden or nested work",
  POSIX,
  async (t) => {
    const { w, b, start, delegate, settle } = await open(t, { files });
    w.git('update-index', '--assume-unchanged', 'src/b');
    w.git('init', '--quiet', 'nested');
    for (const path of ['src/b', 'nested/file']) w.write(path, 'mine\n');
    const call = start(
      [
        'echo x >> src/b; echo x >> nested/file; ln -s "$PWD/src" inner; ln -s "$HOME" outer',
        { hang: true },
      ],
      ISOLATED,
    );
    await until(() => w.codexModel.requests.length === 2);
    await b.call('cancel_bridge_task', {
      taskId: (await b.call('get_bridge_task')).tasks[0].taskId,
    });
    const result = await call.result;
    assert.equal(result.status, 'cancelled');
    assert.deepEqual(
      w.git('show', '--format=', result.branch, '--', 'src', 'nested').match(/^[+-]\w+/gm),
      ['+x', '+x'],
    );

    const throughLink = await delegate([], {
      threadId: result.threadId,
      writablePaths: ['outer/'],
    });
    assert.match(throughLink.failure.message, /"outer" is a link/);
    await settle(result, 'apply');
    assert.deepEqual(
      [w.read('nested/file'), treeOf(w.project).inner],
      ['mine\nx\n', `-> ${w.path('src')}`],
    );
  },
);

test('isolation is refused with the reason where it cannot work', async (t) => {
  const { w, delegate } = await open(t, { files, git: false });
  const reason = async (args) => (await delegate([], { ...ISOLATED, ...args })).failure.message;
  assert.match(await reason(), /is not in one/);
  w.git('init', '--quiet');
  assert.match(await reason(), /has no commit yet/);
  w.git('commit', '--quiet', '--allow-empty', '--message', 'Start');
  w.write('dist/out', '');
  assert.match(await reason({ cwd: 'dist' }), /is ignored by/);
  w.git('branch', 'codex-bridge');
  assert.match(await reason(), /The branch "codex-bridge"/);
});

test('a turn that times out is committed, in a folder that git does not list', POSIX, async (t) => {
  const { w, delegate } = await open(t, { files });
  mkdirSync(w.path('empty'));
  const editThenHang = ({ userTexts }) =>
    w.write(`${/<cwd>(.+?)<\/cwd>/.exec(userTexts.join())[1]}/half`, 'x') && { hang: true };
  const result = await delegate(editThenHang, { ...ISOLATED, cwd: 'empty', timeoutSeconds: 5 });
  assert.deepEqual(
    [result.failure.kind, filesOfCommit(w, result.branch)],
    ['timeout', ['empty/half']],
  );
});
