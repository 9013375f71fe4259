// What the released server left behind, or still runs, goes on working with today's.

import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { SERVER } from '../support/binaries.ts';
import { connect } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { unpackReleasedServer } from '../support/released.ts';
import { changesOf, codesOf, kindOf } from '../support/results.ts';
import { assertNoneLeft, finished, hangAfter, sayAndRun } from '../support/tasks.ts';
import { treeOf } from '../support/trees.ts';
import { createWorld } from '../support/world.ts';

const FILES = {
  'completed.txt': 'before\n',
  'unsettled.txt': 'before\n',
  'continued.txt': 'before\n',
  'applied.txt': 'before\n',
};
const WRITE = { writablePaths: ['.'] };
const ISOLATED = { ...WRITE, isolate: true };
const REFUSAL = { status: 400, body: { error: { message: 'The model refuses.' } } };

/** Lets the released server make one task of each sort. The task `name` writes "after" into `name`.txt. */
async function makeReleasedHome(w) {
  const { b, delegate, settle } = await connect(w, { server: unpackReleasedServer(w) });
  const edit = (name) => sayAndRun(`Began ${name}.`, `echo after > ${name}.txt`);
  const run = (name, args, last = { say: `Ended ${name}.` }) =>
    delegate([edit(name), last], { task: `Task ${name}`, ...args });

  const completed = await run('completed', WRITE);
  const failed = await run('failed', WRITE, REFUSAL);

  const hanging = hangAfter(w, [edit('cancelled')]);
  const background = { task: 'Task cancelled', ...WRITE, background: true };
  const cancelled = await b.call('delegate_to_codex', background);
  await hanging;
  await b.call('cancel_bridge_task', { taskId: cancelled.taskId });

  const unsettled = await run('unsettled', ISOLATED);
  const continued = await run('continued', ISOLATED);
  const applied = await run('applied', ISOLATED);
  await settle(applied, 'apply');

  // No diff is asked for here, because the server would store it, and today's would only repeat it.
  const tasks = { completed, failed, cancelled, unsettled, continued, applied };
  const shown = {};
  for (const [name, { taskId }] of Object.entries(tasks)) {
    shown[name] = await b.call('get_bridge_task', { taskId });
  }
  const { tasks: listed } = await b.call('get_bridge_task');
  await b.close();
  await assertNoneLeft(w);
  return { shown, listed };
}

/** Today's result may have more fields, and may word its advice in another way. */
function assertKeepsFields(today, released) {
  const { next, ...fields } = released;
  const kept = Object.fromEntries(Object.keys(fields).map((name) => [name, today[name]]));
  assert.deepEqual(kept, fields);
  if (next) assert.match(today.next, /\w/);
}

test('a bridge home that release 0.1.0 wrote', POSIX, async (t) => {
  const w = await createWorld(t, { files: FILES });
  const { shown, listed } = await makeReleasedHome(w);
  const { b, delegate, settle, lastOutput } = await connect(w);

  /** Runs `action`, and requires that it changes the project's files to `texts` and touches no other. */
  async function assertWrites(texts, action) {
    const before = treeOf(w.project);
    const result = await action();
    const after = treeOf(w.project);
    assert.equal(result.isError, false, JSON.stringify(result));
    const changed = Object.keys({ ...before, ...after }).filter((at) => before[at] !== after[at]);
    assert.deepEqual(Object.fromEntries(changed.map((path) => [path, w.read(path)])), texts);
    return result;
  }

  await t.test('lists its tasks as that release did', async () => {
    const { tasks, warnings } = await b.call('get_bridge_task');
    assert.equal(warnings, undefined);
    assert.deepEqual(
      tasks.map(({ title, status, settled }) => ({ title, status, settled })),
      [
        { title: 'Task applied', status: 'completed', settled: 'applied' },
        { title: 'Task continued', status: 'completed', settled: undefined },
        { title: 'Task unsettled', status: 'completed', settled: undefined },
        { title: 'Task cancelled', status: 'cancelled', settled: undefined },
        { title: 'Task failed', status: 'failed', settled: undefined },
        { title: 'Task completed', status: 'completed', settled: undefined },
      ],
    );
    for (const [index, task] of tasks.entries()) assertKeepsFields(task, listed[index]);
  });

  for (const [name, released] of Object.entries(shown)) {
    await t.test(`shows the ${name} task, with its answer and its diff`, async () => {
      const { taskId } = released;
      const result = await b.call('get_bridge_task', { taskId });
      assertKeepsFields(result, released);
      assert.equal(result.isError, released.isError);
      assert.deepEqual(changesOf(result), [
        `${`${name}.txt` in FILES ? 'modified' : 'added'} ${name}.txt`,
      ]);

      const { answer } = await b.call('get_bridge_task', { taskId, detail: 'answer' });
      assert.equal(answer, `${released.status === 'completed' ? 'Ended' : 'Began'} ${name}.`);
      const { diff } = await b.call('get_bridge_task', { taskId, detail: 'diff' });
      assert.ok(diff.includes(`+++ b/${name}.txt\n`), diff);
      assert.deepEqual(
        diff.match(/^[+-]\w+$/gm),
        `${name}.txt` in FILES ? ['-before', '+after'] : ['+after'],
      );
    });
  }

  await t.test('continues a thread, with its history and its grant', async () => {
    const { threadId } = shown.completed;
    const result = await assertWrites({ 'more.txt': 'more\n' }, () =>
      delegate('echo more > more.txt', { threadId }),
    );
    assert.equal(result.status, 'completed');
    assert.equal(result.threadId, threadId);
    assert.deepEqual(result.grant, shown.completed.grant);
    assert.match(w.codexModel.requests.at(-1).userTexts.join(), /Task completed/);
  });

  await t.test('continues an isolated thread in its worktree, and applies both turns', async () => {
    const { threadId, branch } = shown.continued;
    const result = await assertWrites({}, () =>
      delegate('cat continued.txt | tee copy.txt', { threadId }),
    );
    assert.equal(result.status, 'completed');
    assert.equal(result.threadId, threadId);
    assert.equal(result.branch, branch);
    assert.match(lastOutput(), /after/);
    await assertWrites({ 'continued.txt': 'after\n', 'copy.txt': 'after\n' }, () =>
      settle(result, 'apply'),
    );
  });

  await t.test('applies unsettled work, and removes its branch', async () => {
    const { branch } = shown.unsettled;
    assert.match(w.git('branch', '--list', branch), /codex-bridge/);
    const { settled } = await assertWrites({ 'unsettled.txt': 'after\n' }, () =>
      settle(shown.unsettled, 'apply'),
    );
    assert.equal(settled, 'applied');
    assert.equal(w.git('branch', '--list', branch), '');
  });

  await t.test('undoes a task that worked in place', async () => {
    const { settled } = await assertWrites({ 'completed.txt': 'before\n' }, () =>
      settle(shown.completed, 'undo'),
    );
    assert.equal(settled, 'undone');
  });

  await t.test('knows what that release applied, and undoes it', async () => {
    const again = await assertWrites({}, () => settle(shown.applied, 'apply'));
    assert.deepEqual(codesOf(again), ['already_settled']);
    const { settled } = await assertWrites({ 'applied.txt': 'before\n' }, () =>
      settle(shown.applied, 'undo'),
    );
    assert.equal(settled, 'undone');
  });
});

test(
  'after a git pull, a running release 0.2.0 starts no background task, and says to restart',
  POSIX,
  async (t) => {
    const w = await createWorld(t);
    const server = unpackReleasedServer(w, '0.2.0');
    const { b, delegate } = await connect(w, { server });
    // As git does it: the file is a new one, under the old name.
    rmSync(server);
    w.write(server, readFileSync(SERVER));

    const started = await delegate('echo work > a.txt', { ...WRITE, background: true });
    const result = await finished(b, started);
    assert.equal(result.status, 'failed', JSON.stringify(result));
    assert.match(result.next, /restart/i);
    assert.equal(w.exists('a.txt'), false);
    await assertNoneLeft(w, b);

    const restarted = await w.bridge({ server });
    const shown = await restarted.call('get_bridge_task', { taskId: started.taskId });
    assert.equal(shown.status, result.status);
    assert.equal(kindOf(shown), kindOf(result));
  },
);
