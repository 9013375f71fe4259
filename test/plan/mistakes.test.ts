// The ordinary slips of a user or a calling model, none of which may end in a false success.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { open } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';

const files = { 'src/a.js': 'a\n', '.gitignore': 'output/\n' };

test(
  'checks that were dropped, chained or misspelt are never taken for a pass',
  POSIX,
  async (t) => {
    const { w, delegate, settle } = await open(t, { files });
    const failed = await delegate('echo b > src/a.js', {
      writablePaths: ['src'],
      checks: [['false']],
      isolate: true,
    });
    assert.deepEqual(codesOf(await settle(failed, 'apply')), ['task_had_failed']);
    assert.equal((await delegate([], { threadId: failed.threadId })).failure.kind, 'check_failed');
    for (const rest of [
      ['&&', 'false'],
      ['&', 'false'],
      [';', 'cd', 'x'],
      ['&& false'],
      ['&&', 'tpyo'],
      ['|', './gone.sh'],
    ]) {
      const { failure } = await delegate([], { checks: [['echo', ...rest]] });
      assert.equal(failure.kind, 'invalid_request');
      assert.match(failure.message, /would be a plain argument/);
    }
    const find = ['find', 'src', '-exec', 'true', ';', '-print'];
    const text = ['echo', '||', 'src/a.js'];
    const plain = await delegate([], { checks: [find, text] });
    assert.equal(plain.status, 'completed', plain.failure?.message);

    const asked = w.codexModel.requests.length;
    const misspelt = await delegate([], { checks: [['npm test']], repairRounds: 2 });
    assert.deepEqual(
      [misspelt.failure.kind, w.codexModel.requests.length - asked],
      ['invalid_request', 0],
    );
  },
);

test('paths that would not mean what was meant are refused or named', POSIX, async (t) => {
  const { w, b, delegate } = await open(t, { files, codexHome: { images: true } });
  const draw = (outputPath) =>
    b.call('run_codex_capability', { capability: 'imagegen', task: 'A cat.', outputPath });
  assert.match((await draw('~/Desktop/cat.png')).failure.message, /starts at the home folder/);
  assert.match((await draw('src/a.js')).failure.message, /not named like an image/);
  assert.equal((await delegate([], { writablePaths: ['~/x'] })).failure.kind, 'policy_denied');
  const preview = await delegate([], { writablePaths: ['lib', 'docs/', 'new.txt'], preview: true });
  assert.match(warningOf(preview, 'granted_as_file'), /^lib does not exist/);
  assert.deepEqual([w.exists('~'), w.codexModel.requests], [false, []]);
});

test(
  "the diff of isolated work is the whole thread's, and an image in an ignored folder is applied",
  POSIX,
  async (t) => {
    const { w, b, delegate, settle } = await open(t, { files, codexHome: { images: true } });
    const { threadId } = await delegate('echo q > q.js', { writablePaths: ['.'], isolate: true });
    const second = await delegate({ image: 'a cat' }, { threadId, outputPath: 'output/cat.png' });
    const { diff } = await b.call('get_bridge_task', { taskId: second.taskId, detail: 'diff' });
    assert.deepEqual(diff.match(/(?<=^diff --git a\/)\S+/gm), ['output/cat.png', 'q.js']);
    const applied = await settle(second, 'apply');
    assert.deepEqual(
      [changesOf(applied), codesOf(applied)],
      [['added output/cat.png', 'added q.js'], []],
    );
    assert.deepEqual(w.read(applied.artifacts[0].path, null), w.codexModel.png);
    assert.equal(applied.artifacts[0].path, w.path('output/cat.png'));
  },
);

test('a deleted worktree points to its branch', POSIX, async (t) => {
  const { w, delegate, settle } = await open(t, { files });
  const task = await delegate('echo q > q.js', { writablePaths: ['.'], isolate: true });
  for (const below of ['tree', '.']) {
    rmSync(join(w.bridgeHome, 'worktrees', task.taskId, below), { recursive: true });
    assert.ok((await settle(task, 'apply')).next.includes(task.branch), below);
  }
  assert.equal(w.git('show', `${task.branch}:q.js`), 'q');
});

test(
  "in a sub-folder, the command line names what it does not review, and reaches the repository's tasks",
  POSIX,
  async (t) => {
    const { w, delegate } = await open(t, { files });
    const { taskId } = await delegate('echo q > top.js', { writablePaths: ['.'] });
    const cli = async (...args) =>
      JSON.parse((await w.cli([...args, '--json'], { cwd: w.path('src') })).stdout);
    assert.match(warningOf(await cli('review'), 'review_partial'), /lie outside .*src: top\.js/);
    assert.equal((await cli('tasks')).tasks[0].taskId, taskId);
    assert.equal((await cli('undo', taskId)).settled, 'undone');
  },
);

test('a search says so when its best match cannot run', async (t) => {
  const { b } = await open(t);
  const { next } = await b.call('search_codex_capabilities', {
    query: '使用 codex 的插件生成一张猫咪的图片',
  });
  assert.match(next, /^The best match, imagegen, cannot run/);
});
