// A result says what happened to the folder, and its next step works.

import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { ISOLATED, openAsUser, WRITE } from './helpers.ts';

const files = { a: 'a\n', b: 'b\n', c: 'c\n' };

test('undo says so when the work is stashed', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, { files });
  const task = await delegate('echo new > a; echo new > added', WRITE);
  w.git('stash', '--include-untracked');
  const none = settle(task, 'undo');
  assert.equal(none.settled, undefined);
  assert.match(warningOf(none, 'not_in_folder'), /: a, added\./);
  assert.match(none.next, /^Nothing was changed/);

  w.git('stash', 'pop');
  w.git('stash');
  const some = settle(task, 'undo');
  assert.deepEqual(changesOf(some), ['deleted added']);
  assert.match(warningOf(some, 'not_in_folder'), /: a\./);

  w.git('stash', 'pop');
  const rest = settle(task, 'undo');
  assert.deepEqual(changesOf(rest), ['modified a']);
  assert.deepEqual(codesOf(rest), []);
});

test('the steps offered after the undo of a thread bring all of it back', POSIX, async (t) => {
  const { w, cli, delegate } = await openAsUser(t, { files });
  const { threadId } = await delegate('echo one > a; echo one > b', WRITE);
  const { taskId } = await delegate('echo two > a; echo two > c', { threadId });
  const done = treeOf(w.project);
  for (const paths of [['a'], []]) {
    const { stdout, stderr } = cli(['undo', taskId, ...paths, '--whole-thread']);
    assert.equal(w.read('a'), 'a\n');
    for (const command of (stdout + stderr).match(/(?<="codex-bridge )apply[^"]+/g))
      assert.equal(cli(command.split(' ')).status, 0);
    assert.deepEqual(treeOf(w.project), done);
  }
});

test('discard saves the work, and leaves what was applied of it', POSIX, async (t) => {
  const { w, delegate, settle, savedTexts } = await openAsUser(t, { files });
  const task = await delegate('for f in a b c d e; do echo new > $f; done', ISOLATED);
  settle(task, 'apply', 'a', 'b', 'c', 'd');
  await delegate('echo newer > d', { threadId: task.threadId });
  w.write('b', 'new, and edited\n');
  w.git('checkout', 'c');
  assert.match(settle(task, 'discard').next, /saved in/);
  assert.ok(savedTexts().includes('newer\n'));
  assert.equal(w.read('b'), 'new, and edited\n');
});

test('undo leaves the index alone, and says how to unstage the work', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, { files });
  w.write('c', 'mine\n');
  w.git('add', 'c');
  const task = await delegate('echo new | tee a c "d e"; rm b', WRITE);
  w.git('add', 'a', 'b', 'd e');
  const index = w.git('ls-files', '--stage');
  const undone = settle(task, 'undo');
  assert.equal(w.git('ls-files', '--stage'), index);
  assert.match(warningOf(undone, 'still_staged'), /: a, b, d e\./);
  const [command] = /git reset.*/.exec(warningOf(undone, 'still_staged'));
  execSync(command, { cwd: w.project, env: w.env });
  assert.equal(w.git('status', '--porcelain'), 'M  c');
});

test('a stash during the task names the edits that it took', POSIX, async (t) => {
  const { w, delegate } = await openAsUser(t, { files });
  const stashing = () => w.git('stash', '--include-untracked');
  const steps = ['echo new > a; echo new > added', stashing];
  assert.match(warningOf(await delegate(steps, WRITE), 'head_moved'), /its work: a, added\./);
  w.write('c', 'mine\n');
  assert.match(warningOf(await delegate(steps, WRITE), 'head_moved'), /its work: a, added\./);
  w.write('c', 'mine\n');
  assert.doesNotMatch(JSON.stringify(await delegate(steps, ISOLATED)), /The stash took/);
});
