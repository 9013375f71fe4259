// Faults of the disk, of stored state and of the settings.

import assert from 'node:assert/strict';
import { cpSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { unpackReleasedServer } from '../support/released.ts';
import { changesOf, codesOf, warningOf } from '../support/results.ts';
import { treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';
import { FAIL_AT_STEP, ISOLATED, openAsUser, WRITE } from './helpers.ts';

const files = { a: 'a\n', b: 'b\n' };

test('copies outlive a measurement that fails, and undo uses them', POSIX, async (t) => {
  const { w, delegate, json, taskFile } = await openAsUser(t, { files });
  const runningTask = () => ({ taskId: readdirSync(join(w.bridgeHome, 'tasks'))[0] });
  w.write('untracked', 'only copy\n');
  // Nothing can be stored where a file has the folder's name, as on a full disk.
  const fill = () => w.write(taskFile(runningTask(), 'blobs'), '');
  const full = await delegate(['rm untracked; echo new > a; echo new > b', fill], WRITE);
  assert.match(warningOf(full, 'not_measured'), /copies from before the task are kept/);
  assert.match(json(['undo', full.taskId]).failure.message, /still cannot be measured/);
  rmSync(taskFile(full, 'blobs'));
  w.write('b', 'edited later\n');
  const undone = json(['undo', full.taskId]);
  assert.deepEqual(changesOf(undone), ['modified a', 'added untracked']);
  assert.deepEqual(undone.concurrentChanges, ['b']);
  assert.equal(w.read('b'), 'edited later\n');

  const cwd = w.path('../renamed');
  const rename = () => renameSync(w.project, cwd);
  const renamed = await delegate(['rm untracked', rename], WRITE);
  assert.deepEqual(codesOf(renamed), ['not_measured']);
  assert.equal(json(['undo', renamed.taskId], { cwd }).settled, 'undone');
  assert.equal(w.read(join(cwd, 'untracked')), 'only copy\n');
  assert.equal(w.exists(w.project), false);
});

test('a damaged copy is never put in place', POSIX, async (t) => {
  const { w, delegate, settle, taskFile } = await openAsUser(t, { files });
  w.write('a', 'uncommitted\n');
  const task = await delegate('echo new > a; echo new > b', WRITE);
  const blobs = taskFile(task, 'blobs');
  truncateSync(
    join(
      blobs,
      readdirSync(blobs).find((name) => w.read(join(blobs, name)) === 'uncommitted\n'),
    ),
  );
  const after = treeOf(w.project);
  const { failure, next } = settle(task, 'undo');
  assert.match(failure.message, /damaged: a\./);
  assert.deepEqual(treeOf(w.project), after);
  assert.match(next, /paths \["b"\]/);
  assert.deepEqual(changesOf(settle(task, 'undo', 'b')), ['modified b']);

  const cutPack = () => {
    const tasks = join(w.bridgeHome, 'tasks');
    const names = readdirSync(tasks, { recursive: true });
    for (const name of names.filter((each) => each.includes('baseline/pack')))
      truncateSync(join(tasks, name), 1);
  };
  const cut = await delegate(['echo newer > a', cutPack], WRITE);
  assert.match(warningOf(settle(cut, 'undo'), 'not_undone'), /: a\./);
  assert.equal(w.read('a'), 'newer\n');
});

test(
  'with its state damaged, a worktree is saved whole and its turns can be applied',
  POSIX,
  async (t) => {
    const { w, delegate, settle, worktreeOf, savedTexts } = await openAsUser(t, { files });
    const task = await delegate('echo new > a', ISOLATED);
    w.write(join(worktreeOf(task), 'by-hand'), 'by hand\n');
    truncateSync(join(worktreeOf(task), '..', 'worktree.json'), 20);
    assert.match((await delegate([], { threadId: task.threadId })).failure.message, /damaged/);
    assert.match(settle(task, 'apply').next, /"discard".*"apply"/);
    assert.equal(settle(task, 'discard').settled, 'discarded');
    assert.ok(savedTexts().includes('by hand\n'));
    assert.deepEqual(changesOf(settle(task, 'apply')), ['modified a']);
  },
);

test('edits by hand are in the diff, and in an apply that is resumed', POSIX, async (t) => {
  const { w, cli, json, delegate, settle, worktreeOf } = await openAsUser(t, { files });
  const task = await delegate('echo new > a; echo new > b; echo new > c', ISOLATED);
  const inWorktree = (path) => join(worktreeOf(task), path);
  const added = () => json(['show', task.taskId, '--diff']).diff.match(/^\+[\w ]+$/gm);
  assert.deepEqual(added(), ['+new', '+new', '+new']);
  for (let step = 1; w.read('b') === 'b\n'; step++)
    assert.equal(cli(['apply', task.taskId], { env: { FAIL_AT: String(step) } }).signal, 'SIGKILL');
  w.write(inWorktree('a'), 'by hand\n');
  w.write(inWorktree('b'), 'b\n');
  w.write(inWorktree('d'), 'also by hand\n');
  assert.deepEqual(added(), ['+by hand', '+new', '+also by hand']);
  const wanted = treeOf(worktreeOf(task));
  assert.equal(settle(task, 'apply').settled, 'applied');
  assert.deepEqual(treeOf(w.project), wanted);
  settle(task, 'undo');
  assert.equal(w.git('status', '--porcelain'), '');
});

test('read-only folders in a worktree do not stop its end', POSIX, async (t) => {
  const { w, delegate, settle } = await openAsUser(t, {
    files: { '.gitignore': 'out/\n' },
  });
  const task = await delegate(
    'mkdir -p d/e out; echo x > d/e/f; echo built > out/f; chmod 555 d/e d out .',
    ISOLATED,
  );
  assert.equal(settle(task, 'apply').settled, 'applied');
  assert.equal(w.read('d/e/f'), 'x\n');
  assert.equal(w.read('out/f'), 'built\n');
  assert.deepEqual(readdirSync(join(w.bridgeHome, 'worktrees')), []);
  settle(task, 'undo');
  assert.deepEqual(Object.keys(treeOf(w.project)), ['.gitignore']);
});

test(
  'a task can be stopped with faulty settings, or after its project was renamed',
  POSIX,
  async (t) => {
    const { w } = await openAsUser(t, { files });
    const b = await w.bridge();
    const start = async () => {
      const asked = w.codexModel.requests.length;
      w.codexModel.setScript(() => ({ hang: true }));
      const { taskId } = await b.call('delegate_to_codex', { task: 'Work.', background: true });
      await until(() => w.codexModel.requests.length > asked);
      return taskId;
    };
    const cancel = async (taskId, cwd) =>
      JSON.parse((await w.cli(['cancel', taskId, '--json'], { cwd })).stdout);
    const [first, second, third] = [await start(), await start(), await start()];
    const config = w.write(join(w.bridgeHome, 'config.json'), '{"agents":["codex"],}');
    const stopped = await cancel(first);
    assert.equal(stopped.status, 'cancelled');
    assert.match(warningOf(stopped, 'settings_unread'), /config\.json is not valid JSON/);
    rmSync(config);

    assert.equal((await cancel(second, w.tmp)).failure.kind, 'policy_denied');
    renameSync(w.project, w.path('../renamed'));
    assert.equal((await cancel(second, w.path('../renamed'))).status, 'cancelled');
    assert.deepEqual(await cancel(third, w.tmp), { status: 'cancelled', taskId: third });
  },
);

test(
  "a moved project's tasks are listed and settled, also those of release 0.1.0",
  POSIX,
  async (t) => {
    const { w, json, delegate } = await openAsUser(t, { files });
    const released = await connect(w, { server: unpackReleasedServer(w) });
    const inPlace = await released.delegate('echo new > a', WRITE);
    const discarded = await released.delegate('echo new > c', ISOLATED);
    await released.settle(discarded, 'discard');
    assert.deepEqual(changesOf(json(['apply', discarded.taskId])), ['added c']);
    const isolated = await delegate('echo new > b', ISOLATED);

    const cwd = w.path('../copied');
    cpSync(w.project, cwd, { recursive: true });
    assert.equal(json(['show', inPlace.taskId], { cwd }).failure.kind, 'policy_denied');
    rmSync(w.project, { recursive: true });
    assert.equal(json(['show', inPlace.taskId], { cwd: w.tmp }).failure.kind, 'policy_denied');
    assert.deepEqual(
      json(['tasks'], { cwd }).tasks.map((task) => task.cwd),
      [cwd, cwd, cwd],
    );
    assert.deepEqual(changesOf(json(['undo', inPlace.taskId], { cwd })), ['modified a']);
    assert.deepEqual(changesOf(json(['apply', isolated.taskId], { cwd })), ['modified b']);
    assert.equal(w.exists(join(cwd, '.git', 'worktrees')), false);
  },
);

test('a diff of 10 MB is shown within a small heap', POSIX, async (t) => {
  const { w, cli, delegate } = await openAsUser(t);
  const line = `${'é😀x'.repeat(15)}\n`;
  const write = (root) => w.write(join(root, 'big'), line.repeat(100_000));
  const { taskId } = await delegate(write, ISOLATED);
  const shown = cli(['show', taskId, '--diff'], { nodeFlags: ['--max-old-space-size=128'] });
  assert.equal(shown.status, 0, shown.stderr);
  assert.ok(shown.stdout.endsWith(` @@\n${`+${line}`.repeat(100_000)}`));
});

test(
  'an apply that release 0.1.0 left unfinished is finished, and can be undone',
  POSIX,
  async (t) => {
    const { w, settle, taskFile, worktreeOf } = await openAsUser(t, { files });
    const server = unpackReleasedServer(w);
    const released = await connect(w, { server });
    for (const isCarriedOut of [false, true]) {
      const task = await released.delegate('echo new > a; echo new > b', ISOLATED);
      const isFarEnough = () =>
        w.read('a') === 'new\n' &&
        (!isCarriedOut || w.read(taskFile(task, 'journal.json')).includes('isCarriedOut'));
      for (let step = 1; !isFarEnough(); step++) {
        const args = ['--require', FAIL_AT_STEP, server, 'apply', task.taskId];
        const { signal } = await w.run(process.execPath, args, { env: { FAIL_AT: step } });
        assert.equal(signal, 'SIGKILL');
      }
      // That release removed a worktree file by file.
      if (isCarriedOut) rmSync(join(worktreeOf(task), 'b'));
      assert.deepEqual(changesOf(settle(task, 'apply')), ['modified a', 'modified b']);
      assert.equal(w.read('b'), 'new\n');
      settle(task, 'undo');
      assert.equal(w.git('status', '--porcelain'), '');
    }
  },
);
