// What a worktree lacks: the commands that make it, and a failure that is the copy's own.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sh } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, changesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';

const files = { 'src/a.txt': 'a\n', 'lock.txt': 'lock\n' };
const contract = { writablePaths: ['src'], isolate: true };

test('setup runs once, in the sandbox, and what it makes is no work', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { files });
  const setup = [sh('echo made >> src/made.txt; echo more >> lock.txt; touch ~/escaped; true')];
  const checks = [sh('test "$(cat src/made.txt)" = made')];
  const first = await delegate('cat src/made.txt > src/a.txt', { ...contract, setup, checks });
  assertCompleted(first);
  assert.deepEqual(changesOf(first), ['modified src/a.txt']);
  const { threadId } = first;
  assertCompleted(await delegate([], { threadId, setup }));
  assertFails(
    await delegate([], { threadId, setup: [['true']] }),
    'invalid_request',
    /only in a new worktree/,
  );

  await settle(first, 'apply');
  assert.equal(w.git('status', '--short'), ' M src/a.txt');
  assert.equal(w.exists(join(w.home, 'escaped')), false);
  assertCompleted(await delegate([], { threadId, isolate: true }));
});

test('a setup that fails, or has no worktree, starts no turn', POSIX, async (t) => {
  const { w, delegate, inputs } = await openInProcess(t, { files });
  const setup = [sh('echo no such package; exit 3')];
  assertFails(
    await delegate([], { ...contract, setup }),
    'check_failed',
    /code 3[\s\S]*no such package/,
  );
  assertFails(await delegate([], { setup }), 'invalid_request', /new worktree/, /isolate/);
  assert.deepEqual(inputs, []);
  assert.deepEqual(readdirSync(join(w.bridgeHome, 'worktrees')), []);
});

test(
  "a check that only the copy fails is the bridge's fault, and costs no repair",
  POSIX,
  async (t) => {
    const { w, delegate } = await openInProcess(t, { files });
    const before = treeOf(w.project);
    const here = sh(
      `echo starting; touch src/ran; test "$(pwd -P)" = '${w.project}' || { echo "Error: not licensed here"; exit 1; }`,
    );
    const task = await delegate('echo b > src/a.txt', {
      ...contract,
      checks: [here],
      repairRounds: 2,
    });
    assertFails(
      task,
      'check_failed',
      /fault is the bridge's.*Error: not licensed here$/,
      /isolate/,
    );
    assert.deepEqual(
      { repairs: task.repairs, failedBefore: task.checks[0].failedBefore },
      { repairs: 0, failedBefore: false },
    );
    assert.deepEqual(treeOf(w.project), before);
  },
);

test('a bug that the user fixes meanwhile is not blamed on the copy', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, { files });
  const steps = [() => w.write('src/a.txt', 'fixed\n'), { say: 'done' }, 'echo fixed > src/a.txt'];
  const task = await delegate(steps, {
    ...contract,
    checks: [['grep', 'fixed', 'src/a.txt']],
    repairRounds: 1,
  });
  assertCompleted(task);
  assert.equal(task.repairs, 1);
});

test('an edit to a file that setup made adds that file', POSIX, async (t) => {
  const { w, delegate, settle } = await openInProcess(t, { files });
  const setup = [sh('echo made | tee src/kept.txt > src/gone.txt')];
  const task = await delegate('echo more >> src/kept.txt; rm src/gone.txt', { ...contract, setup });
  assert.deepEqual(changesOf(await settle(task, 'apply')), ['added src/kept.txt']);
  assert.equal(w.read('src/kept.txt'), 'made\nmore\n');
});

test('empty folders come along, ignored or not', POSIX, async (t) => {
  const { w, delegate } = await openInProcess(t, {
    files: { ...files, '.gitignore': '/tmp\nlog/\n' },
  });
  const folders = ['tmp/pids', 'log', 'empty', 'src/new/deep'];
  for (const folder of folders) mkdirSync(w.path(folder), { recursive: true });
  assertCompleted(
    await delegate('echo b > src/a.txt', { ...contract, checks: [['ls', ...folders]] }),
  );
});
