// What a task's work is, for the diff, apply, undo and pruning alike.

import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readEvents } from '../../plugins/codex-capability-bridge/src/tasks/event-log.ts';
import { Store } from '../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { pruneOldTasks } from '../../plugins/codex-capability-bridge/src/work/removal.ts';
import { leftIn, NOTHING, untilStopped } from '../jobs/race/support.ts';
import { inProcess, shell } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { changesOf } from '../support/results.ts';

const WRITE = { writablePaths: ['.'] };
const ISOLATED = { ...WRITE, isolate: true };

async function open(t) {
  const world = await inProcess(t, { files: { a: 'a\n', 'pkg/b': 'b\n' } });
  return {
    ...world,
    store: new Store(world.w.bridgeHome),
    run: (line, args) => world.delegate([shell(line)], args),
    settle: ({ taskId }, action) => world.call('settle_bridge_task', { taskId, action }),
    show: ({ taskId }, detail) => world.call('get_bridge_task', { taskId, detail }),
  };
}

test(
  'the work lands after the user has checked out another commit in its worktree',
  POSIX,
  async (t) => {
    const { w, store, run, settle } = await open(t);
    const task = await run('echo new > a', ISOLATED);
    const tree = store.worktreeRoot(task.taskId);
    w.write('later', 'on main\n');
    w.git('add', 'later');
    w.git('commit', '--quiet', '--message', 'Later');
    w.git('-C', tree, 'checkout', '--quiet', '--detach', 'main');
    w.git('rm', '--quiet', 'later');
    w.write(join(tree, 'by-hand'), 'mine\n');
    assert.deepEqual(changesOf(await settle(task, 'apply')), ['modified a', 'added by-hand']);
    assert.equal(w.read('a'), 'new\n');
  },
);

test(
  'an isolated task that stops before any edit leaves nothing, and goes on isolated',
  POSIX,
  async (t) => {
    const { w, store, call, delegate, run } = await open(t);
    const cancelled = async (turn) => {
      store.requestCancel(turn.terms.taskId);
      await untilStopped(turn);
    };
    for (const turn of [cancelled, shell('exit 1')]) {
      const task = await delegate([turn], ISOLATED);
      assert.notEqual(task.status, 'completed');
      assert.deepEqual(leftIn(w), NOTHING);
      const next = await run('echo new > a', { threadId: task.threadId });
      assert.equal(w.read('a'), 'a\n');
      await call('settle_bridge_task', { taskId: next.taskId, action: 'discard' });
    }
  },
);

test(
  'with no changes there is nothing to apply or undo, and no state changes',
  POSIX,
  async (t) => {
    const { run, settle, show } = await open(t);
    for (const [line, args, actions] of [
      ['exit 1', WRITE, ['undo', 'apply']],
      ['true', ISOLATED, ['apply']],
    ]) {
      const task = await run(line, args);
      const before = await show(task);
      for (const action of actions) {
        const { settled, next } = await settle(task, action);
        assert.equal(settled, undefined);
        assert.match(next, new RegExp(`nothing to ${action}`));
        assert.deepEqual(await show(task), before);
      }
    }
  },
);

test('the diff shows a link as a link', POSIX, async (t) => {
  const { run, show } = await open(t);
  const { diff } = await show(await run('rm a; ln -s pkg/b a', WRITE), 'diff');
  assert.match(diff, /deleted file mode 100644.*-a\n.*new file mode 120000.*\+pkg\/b/s);
});

test("paths are stored from the project's root, and settling is an event", POSIX, async (t) => {
  const { w, store, run, settle } = await open(t);
  for (const [args, action] of [
    [WRITE, 'undo'],
    [ISOLATED, 'apply'],
  ]) {
    const task = await run('echo new > b', { ...args, cwd: 'pkg' });
    const { format, root, changes } = JSON.parse(w.read(store.taskFile(task.taskId, 'changes')));
    assert.deepEqual(
      { format, root, path: changes[0].path },
      { format: 2, root: w.project, path: 'pkg/b' },
    );
    const { settled } = await settle(task, action);
    const { type, settled: logged } = readEvents(store, task.taskId).at(-1);
    assert.deepEqual({ type, logged }, { type: 'settled', logged: settled });
  }
});

test('pruning spares the only copy of a file, and takes what git can restore', POSIX, async (t) => {
  const { w, store, run, settle } = await open(t);
  w.write('draft', 'only copy\n');
  const deleting = await run('rm draft', WRITE);
  const editing = await run('echo new > a', WRITE);
  await run('echo newer > a', { threadId: editing.threadId });
  for (const taskId of store.ids()) utimesSync(store.taskFolder(taskId), 1, 1);
  rmSync(store.pruneMarker, { force: true });
  await pruneOldTasks(store);
  assert.deepEqual(store.ids(), [deleting.taskId]);
  await settle(deleting, 'undo');
  assert.equal(w.read('draft'), 'only copy\n');
});
