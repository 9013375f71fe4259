import assert from 'node:assert/strict';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { POSIX } from '../support/machine.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { ISOLATED, openAsUser, WRITE } from './helpers.ts';

const files = { a: 'a\n', 'lib/b': 'b\n' };
const EDIT = 'echo new > a; echo new > lib/b';
const BOTH = ['modified a', 'modified lib/b'];

test('apply brings back what was discarded, undone or lost, and looks first', POSIX, async (t) => {
  const { w, delegate, settle, savedTexts } = await openAsUser(t, { files });
  for (const contract of [ISOLATED, WRITE]) {
    const task = await delegate(EDIT, contract);
    const losses = [
      () => settle(task, contract.isolate ? 'discard' : 'undo'),
      () => settle(task, 'undo'),
      () => w.git('checkout', '.'),
    ];
    for (const lose of losses) {
      lose();
      assert.equal(w.read('a'), 'a\n');
      assert.deepEqual(changesOf(settle(task, 'apply')), BOTH);
      assert.equal(w.read('a'), 'new\n');
    }
    assert.deepEqual(codesOf(settle(task, 'apply')), ['already_settled']);
    w.write('a', 'rewritten\n');
    const again = settle(task, 'apply');
    assert.deepEqual(again.concurrentChanges, ['a']);
    assert.doesNotMatch(again.next, /^The work is in the folder/);
    w.git('checkout', '.');
  }

  w.write('a', '1\n2\n3\n4\n');
  const task = await delegate('sed -i s/1/one/ a', ISOLATED);
  for (const last of ['first', 'second']) {
    w.write('a', `1\n2\n3\n${last}\n`);
    settle(task, 'apply');
    assert.equal(w.read('a'), `one\n2\n3\n${last}\n`);
  }
  assert.equal(savedTexts().filter((text) => /^1\n.*(first|second)/s.test(text)).length, 2);
});

test('paths settle some files, and leave the others to settle later', POSIX, async (t) => {
  const { w, b, delegate, settle } = await openAsUser(t, { files });
  const task = await delegate(EDIT, ISOLATED);
  assert.match(settle(task, 'apply', 'c').next, /changed files are: a, lib\/b\./);
  assert.equal(settle(task, 'discard', 'a').failure.kind, 'invalid_request');
  const some = await b.call('settle_bridge_task', {
    taskId: task.taskId,
    action: 'apply',
    paths: ['lib'],
  });
  assert.deepEqual(changesOf(some), ['modified lib/b']);
  assert.match(warningOf(some, 'partly_settled'), /: a\./);
  assert.equal(some.settled, undefined);

  // As after a call that was killed, with the highest pid that Linux gives.
  const halfWritten = w.write(
    join(w.bridgeHome, 'tasks', task.taskId, 'journal.json.4194303.tmp'),
    '{',
  );
  assert.deepEqual(changesOf(settle(task, 'undo')), ['modified lib/b']);
  assert.equal(w.exists(halfWritten), false);
  assert.deepEqual(changesOf(settle(task, 'undo')), []);
  assert.deepEqual(changesOf(settle(task, 'apply', 'lib')), ['modified lib/b']);

  await delegate('echo newer > lib/b', { threadId: task.threadId });
  assert.deepEqual(changesOf(settle(task, 'apply')), BOTH);
  assert.equal(w.read('lib/b'), 'newer\n');
  assert.deepEqual(changesOf(settle(task, 'undo', 'a')), ['modified a']);
  w.write('a', 'mine\n');
  assert.equal(settle(task, 'undo').settled, 'undone');
  assert.deepEqual({ a: w.read('a'), b: w.read('lib/b') }, { a: 'mine\n', b: 'b\n' });
});

test('wholeThread undoes every turn or none, and one turn names the others', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, { files });
  const before = treeOf(w.project);
  const first = await delegate(EDIT, WRITE);
  const { threadId } = first;
  const second = await delegate('echo newer > a; mkdir d; echo d > d/d', {
    threadId,
    isolate: true,
  });
  settle(second, 'apply');
  const third = await delegate('echo c > c', { threadId, checks: [] });

  const clash = settle(first, 'undo');
  assert.equal(clash.failure.kind, 'conflict');
  assert.match(
    clash.next,
    new RegExp(`Task ${second.taskId} changed them later.*wholeThread true`),
  );
  assert.match(
    warningOf(settle(third, 'undo'), 'turns_remain'),
    new RegExp(`: ${first.taskId}, ${second.taskId}\\.`),
  );

  w.write('lib/b', 'mine\n');
  const edited = treeOf(w.project);
  assert.equal(settle(third, 'undo', '--whole-thread').failure.kind, 'conflict');
  assert.deepEqual(treeOf(w.project), edited);
  w.write('lib/b', 'new\n');
  assert.deepEqual(codesOf(settle(third, 'undo', '--whole-thread')), []);
  assert.deepEqual(treeOf(w.project), before);
  assert.deepEqual(codesOf(settle(first, 'undo')), ['already_settled']);
});

test('apply warns of each turn that no passing check has followed', POSIX, async (t) => {
  const { delegate, settle } = await openAsUser(t, { files });
  const checks = [['grep', 'good', 'a']];
  const failed = await delegate('echo bad > a', { ...ISOLATED, checks });
  const { threadId } = failed;
  const unchecked = await delegate('echo new > lib/b; echo c > c', { threadId, checks: [] });
  const some = settle(failed, 'apply', 'c');
  assert.match(warningOf(some, 'task_had_failed'), new RegExp(failed.taskId));
  assert.match(warningOf(some, 'unchecked_work'), new RegExp(unchecked.taskId));
  await delegate('echo good > a', { threadId, checks });
  assert.deepEqual(codesOf(settle(failed, 'apply')), []);
});

test('a read-only isolated task has nothing to apply, and stays as it is', POSIX, async (t) => {
  const { delegate, settle } = await openAsUser(t, { files });
  const task = await delegate([], { isolate: true });
  assert.equal(task.settled, 'discarded');
  const { settled, changedFiles, next } = settle(task, 'apply');
  assert.deepEqual({ settled, changedFiles }, { settled: undefined, changedFiles: [] });
  assert.match(next, /nothing to apply/);
});

test('clean frees unsettled work and saved copies only by name', POSIX, async (t) => {
  const { w, b, cli, json, delegate, settle } = await openAsUser(t, { files });
  const applied = await delegate('echo new > a', ISOLATED);
  settle(applied, 'apply');
  const inPlace = await delegate('echo newer > a', WRITE);
  const open = await delegate('echo new > lib/b', ISOLATED);
  const module = w.write(join(w.bridgeHome, 'caches', 'go', 'mod', 'file'), Buffer.alloc(3 << 20));
  chmodSync(join(module, '..'), 0o555);
  const kinds = () =>
    json(['clean'])
      .holdings.flatMap(({ kind, taskId }) => (taskId ? `${kind} ${taskId}` : []))
      .sort();
  const kept = [
    `saved ${applied.taskId}`,
    `unsettled ${inPlace.taskId}`,
    `unsettled ${open.taskId}`,
  ];

  assert.match(cli(['clean']).stdout, /caches: 3\.0 MiB/);
  const { checks } = await b.call('codex_bridge_doctor');
  assert.match(checks.find(({ name }) => name === 'State').detail, /holds 3\.\d MiB/);
  assert.match(cli(['clean', open.taskId]).stdout, /--yes" removes this/);
  assert.deepEqual(kinds(), [...kept, `settled ${applied.taskId}`].sort());

  assert.match(cli(['clean', '--yes']).stdout, /^Freed 3\.0 MiB/);
  assert.equal(w.exists(module), false);
  assert.deepEqual(kinds(), kept.sort());
  assert.equal(cli(['clean', open.taskId, 'nothing', '--yes']).status, 2);
  assert.equal(cli(['clean', open.taskId, applied.taskId, '--yes']).status, 0);
  assert.deepEqual(kinds(), [`unsettled ${inPlace.taskId}`]);
  assert.deepEqual(readdirSync(join(w.bridgeHome, 'worktrees')), []);
  assert.equal(w.git('branch', '--list', open.branch), '');
  assert.deepEqual(changesOf(settle(inPlace, 'undo')), ['modified a']);
});
