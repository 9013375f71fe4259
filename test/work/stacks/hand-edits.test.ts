// The checks speak of the bytes that land, also where the user has edited the worktree.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { sh } from '../../support/calls.ts';
import { shell } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, changesOf, codesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { openStacks } from './support.ts';

const byHand = (w, { taskId }, path, text = 'by hand\n') =>
  w.write(join(w.bridgeHome, 'worktrees', taskId, 'tree', path), text);

test('work that was edited after its checks lands only once they pass again', POSIX, async (t) => {
  const { w, call, run, settle } = await openStacks(t);
  const before = treeOf(w.project);
  const task = await run('touch src/a', { checkIds: ['suite'] });
  byHand(w, task, 'src/main.js', 'broken\n');
  assertFails(
    await settle(task, 'apply'),
    'check_failed',
    /a\.test\.sh/,
    /applied: src\/main\.js changed/,
  );
  assert.deepEqual(treeOf(w.project), before);

  byHand(w, task, 'src/main.js', 'main, mended\n');
  const applied = await settle(task, 'apply');
  assert.deepEqual(
    { changes: changesOf(applied), passed: applied.checks[0].passed },
    { changes: ['added src/a', 'modified src/main.js'], passed: true },
  );
  assert.ok(!codesOf(applied).includes('unchecked_work'));
  assert.equal(w.read('src/main.js'), 'main, mended\n');
  assert.equal((await call('get_bridge_task')).tasks.length, 1);
  assert.equal(w.git('worktree', 'list').split('\n').length, 1);
  await settle(task, 'undo');
  assert.deepEqual(treeOf(w.project), before);
});

test('a discard in between does not spare an edit the checks', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const [edited, plain] = [
    await run('touch src/a', { checkIds: ['suite'] }),
    await run('touch src/b', { checkIds: ['suite'] }),
  ];
  byHand(w, edited, 'src/main.js', 'broken\n');
  await settle([edited, plain], 'discard');
  assertFails(
    await settle(edited, 'apply'),
    'check_failed',
    /a\.test\.sh/,
    /src\/main\.js changed/,
  );
  const { settled, checks } = await settle(plain, 'apply');
  assert.deepEqual({ settled, checks }, { settled: 'applied', checks: undefined });
});

test('an edit that is made while the checks run again does not land', POSIX, async (t) => {
  const suite = sh('if [ -f "$EDITED" ]; then echo again >> "$EDITED"; fi');
  const { w, run, settle } = await openStacks(t, {
    config: { checks: { suite: { command: suite, sandbox: false } } },
  });
  const task = await run('touch src/a', { checkIds: ['suite'] });
  w.env.EDITED = byHand(w, task, 'mine.txt');
  assertFails(await settle(task, 'apply'), 'conflict', /after the checks ran: mine\.txt/);
  assert.equal(w.exists('src/a'), false);
});

test('files that are named land unchecked, and the result says which', POSIX, async (t) => {
  const { w, run, delegate, settle } = await openStacks(t);
  const task = await run('touch src/a', { checkIds: ['suite'] });
  byHand(w, task, 'checked.txt');
  assertCompleted(await delegate([shell('touch src/b')], { threadId: task.threadId }));
  byHand(w, task, 'src/main.js', 'broken\n');
  const applied = await settle(task, 'apply', { paths: ['.'] });
  assert.deepEqual(codesOf(applied), ['unchecked_work']);
  assert.match(applied.warnings[0].message, /after the checks ran: src\/main\.js\.$/);
  assert.equal(applied.settled, 'applied');
});

test('where the checks cannot run again, the way past them is named', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const task = await run('touch src/a', { checkIds: ['suite'] });
  byHand(w, task, 'mine.txt');
  w.write(join(w.bridgeHome, 'config.json'), JSON.stringify({ unsandboxed: true }));
  assertFails(await settle(task, 'apply'), 'invalid_request', /suite/, /paths \["\."\]/);
  assert.equal((await settle(task, 'apply', { paths: ['.'] })).settled, 'applied');
});
