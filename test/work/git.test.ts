// The user goes on using git while a task runs, and before it is settled.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { ISOLATED, openAsUser, textsIn, WRITE } from './helpers.ts';

const files = { a: 'a\n', b: 'b\n', '.gitignore': '*.log\n' };

test("a branch that is checked out, or has the user's commits, stays", POSIX, async (t) => {
  const { w, delegate, settle, worktreeOf } = await openAsUser(t, { files });
  const commit = (folder) => {
    w.write(join(folder, 'mine'), `${folder}\n`);
    w.git('-C', folder, 'add', 'mine');
    w.git('-C', folder, 'commit', '--quiet', '--message', 'Mine');
    return w.git('-C', folder, 'rev-parse', 'HEAD');
  };
  for (const hasCommit of [true, false]) {
    const task = await delegate('echo new > a', ISOLATED);
    w.git('worktree', 'remove', '--force', worktreeOf(task));
    w.git('switch', '--quiet', task.branch);
    const tip = hasCommit ? commit(w.project) : w.git('rev-parse', 'HEAD');
    const discarded = settle(task, 'discard');
    assert.equal(discarded.settled, 'discarded');
    assert.match(warningOf(discarded, 'branch_kept'), hasCommit ? /not the bridge's/ : /stays/);
    assert.equal(w.git('rev-parse', 'HEAD'), tip);
    w.git('switch', '--quiet', 'main');
  }

  const detached = await delegate('echo new > a', ISOLATED);
  w.git('-C', worktreeOf(detached), 'switch', '--quiet', '--detach');
  const loose = commit(worktreeOf(detached));
  const followUp = await delegate('echo new > b', { threadId: detached.threadId });
  assert.match(warningOf(followUp, 'not_committed'), /HEAD was moved off/);
  const [kept] = /codex-bridge\/[\w-]+/.exec(warningOf(settle(detached, 'apply'), 'branch_kept'));
  assert.equal(w.git('rev-parse', kept), loose);

  const plain = await delegate('echo newer > b', ISOLATED);
  w.git('commit', '--quiet', '--amend', '--message', 'Reworded');
  assert.deepEqual(codesOf(settle(plain, 'discard')), []);
  assert.equal(w.git('branch', '--list', plain.branch), '');
});

test('undo never removes what a switch of branch or a stash brought', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, { files });
  w.git('switch', '--quiet', '--create', 'other');
  for (const name of ['brought', 'shared', 'b']) w.write(name, 'other\n');
  w.git('add', '--all');
  w.git('commit', '--quiet', '--message', 'Other');
  w.git('switch', '--quiet', 'main');

  const switching = () => {
    w.git('switch', '--quiet', 'other');
    w.write('shared', 'other\nagent\n');
  };
  const task = await delegate(['echo new > a', switching], WRITE);
  assert.match(warningOf(task, 'head_moved'), /HEAD moved from main .* to other /);
  assert.deepEqual(changesOf(task), ['modified a', 'added shared']);
  assert.deepEqual(task.concurrentChanges, ['b', 'brought']);
  assert.deepEqual(settle(task, 'undo').concurrentChanges, ['shared']);
  assert.equal(w.git('status', '--porcelain'), ' M shared');

  w.write('untracked', 'mine\n');
  for (const command of [['push', '--include-untracked'], ['pop']]) {
    let left = [];
    const stashing = () => {
      w.git('stash', ...command, '--quiet');
      left = textsIn(w.project);
      w.write('a', 'new\n');
    };
    const stashed = await delegate(stashing, WRITE);
    assert.deepEqual(codesOf(stashed), ['head_moved']);
    assert.deepEqual(changesOf(stashed), ['modified a']);
    settle(stashed, 'undo');
    assert.deepEqual(textsIn(w.project), left);
  }
});

test('an ignored file that went on changing is left alone, and named', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, { files });
  w.write('dev.log', 'one\n');
  const task = await delegate('echo new > a; echo two >> dev.log', WRITE);
  w.write('dev.log', 'three\n', { flag: 'a' });
  const undone = settle(task, 'undo');
  assert.deepEqual(changesOf(undone), ['modified a']);
  assert.deepEqual(undone.concurrentChanges, ['dev.log']);
  assert.match(undone.next, /left out dev\.log.*saved in/);
  assert.equal(w.read('dev.log'), 'one\ntwo\nthree\n');
});

test(
  'only files that the task changed go into git, and none that needs a filter',
  POSIX,
  async (t) => {
    const secrets = {
      '.gitattributes': '*.secret filter=crypt\n',
      'same.secret': 'k\n',
      'edited.secret': 'k\n',
    };
    const { w, delegate, settle } = await openAsUser(t, { files: { ...files, ...secrets } });
    // As after "git-crypt unlock": the files are in the clear, and git has not looked at them yet.
    w.git('config', 'filter.crypt.clean', 'sed s/clear/k/');
    for (const name of ['same.secret', 'edited.secret']) w.write(name, 'clear\n');
    for (const name of ['large', 'deleted', 'b']) w.write(name, `my ${name}\n`);
    const task = await delegate('echo new > a; echo more >> edited.secret; rm deleted', ISOLATED);
    assert.equal(w.git('diff', '--name-only', 'HEAD', task.branch), 'a');
    assert.match(warningOf(task, 'filter_skipped'), /: edited\.secret\./);
    assert.doesNotMatch(w.git('cat-file', '--batch-all-objects', '--batch'), /clear|my \w+/);
    settle(task, 'apply');
    assert.equal(w.read('edited.secret'), 'clear\nmore\n');
  },
);

test('the steps that a conflict names work on a dirty tree', POSIX, async (t) => {
  const { w, cli, delegate } = await openAsUser(t, { files });
  const task = await delegate('echo task > a; echo task > b', ISOLATED);
  w.write('a', 'mine\n');
  const { status, stderr } = cli(['apply', task.taskId]);
  assert.equal(status, 1);
  const [, copy] = / is in (\S+)\. /.exec(stderr);
  assert.equal(w.read(copy), '<<<<<<< yours\nmine\n=======\ntask\n>>>>>>> task\n');
  w.write('a', 'mine and task\n');
  const commands = stderr.match(/(?<="codex-bridge )(?!run )[^"]+/g);
  assert.deepEqual(commands, [`apply ${task.taskId} b`, `discard ${task.taskId}`]);
  for (const command of commands) assert.equal(cli(command.split(' ')).status, 0);
  assert.deepEqual({ a: w.read('a'), b: w.read('b') }, { a: 'mine and task\n', b: 'task\n' });
  assert.equal(w.git('branch', '--list', task.branch), '');
});
