// Work that stands on other work, and several settled as one.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../../plugins/codex-capability-bridge/src/base/time.ts';
import { sh } from '../../support/calls.ts';
import { say, shell } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, changesOf, codesOf } from '../../support/results.ts';
import { treeOf } from '../../support/trees.ts';
import { until } from '../../support/wait.ts';
import { idsOf, openStacks } from './support.ts';

const RESOLVE = "sed -i '/^[<=>]\\{7\\}/d' log.md";

test('a third task resolves the conflict of two, and lands all of it once', POSIX, async (t) => {
  const { w, run, delegate, settle, stateOf, inputs, call } = await openStacks(t);
  const before = treeOf(w.project);
  const first = async (turn) =>
    shell('echo a > src/a.js; echo A >> log.md')(turn).then(() => turn.emit(say('Made a.')));
  const a = await delegate([first], { task: 'Add a.', writablePaths: ['.'], isolate: true });
  const b = await run('echo b > src/b.js; echo B >> log.md');
  assertFails(await settle([a, b], 'apply'), 'conflict', /log\.md/, /from \["\w+","\w+"\]/);

  const lazy = await run("cat src/a.js src/b.js > src/c.js; sed -i '/^[<>]/d' log.md", {
    from: idsOf(a, b),
    writablePaths: ['src'],
  });
  assertFails(lazy, 'conflict', /markers are left in log\.md/);
  assert.match(inputs.at(-1).task, /Add a\.[^\n]*Made a\.[\s\S]*conflict markers in log\.md/);
  assertFails(await settle(lazy, 'apply'), 'conflict', /markers are left in log\.md/);
  const { diff } = await call('get_bridge_task', { taskId: lazy.taskId, detail: 'diff' });
  assert.match(
    diff,
    new RegExp(`^# An apply also lands .*: ${a.taskId}, ${b.taskId}\\ndiff --git`),
  );
  const c = await delegate([shell(RESOLVE)], { threadId: lazy.threadId });
  assertCompleted(c);
  assert.deepEqual(
    { from: lazy.from, own: changesOf(lazy) },
    { from: idsOf(a, b), own: ['modified log.md', 'added src/c.js'] },
  );
  assert.equal(w.git('show', `${c.branch}:src/a.js`), 'a');
  assert.deepEqual(treeOf(w.project), before);

  await settle(a, 'apply');
  assert.deepEqual(changesOf(await settle(c, 'apply')).sort(), [
    'added src/b.js',
    'added src/c.js',
    'modified log.md',
  ]);
  assert.equal(w.read('log.md'), 'Start\nA\nB\n');
  assert.deepEqual(codesOf(await settle(b, 'apply')), ['already_settled']);
  assertFails(
    await settle(b, 'undo'),
    'invalid_request',
    new RegExp(`part of task ${lazy.taskId}`),
  );
  assert.equal(w.git('worktree', 'list').split('\n').length, 1);

  await settle(c, 'undo');
  assert.deepEqual(
    { log: w.read('log.md'), a: await stateOf(a), b: await stateOf(b) },
    { log: 'Start\nA\n', a: 'applied', b: 'undone' },
  );
  assert.equal((await call('get_bridge_task')).tasks.length, 4);
});

test('stale work is brought up to date, within the policy', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const stale = await run('echo A >> log.md');
  w.write('log.md', 'Start\nMine\n');
  assertFails(
    await settle(stale, 'apply'),
    'conflict',
    /log\.md/,
    new RegExp(`from \\["${stale.taskId}"\\]`),
  );
  w.env.CODEX_BRIDGE_POLICY_WRITABLE_PATHS = 'src';
  assertFails(
    await run(RESOLVE, { from: idsOf(stale), writablePaths: [] }),
    'conflict',
    /log\.md/,
    /closed to it/,
  );
  delete w.env.CODEX_BRIDGE_POLICY_WRITABLE_PATHS;
  const fresh = await run(RESOLVE, { from: idsOf(stale), writablePaths: [] });
  assert.deepEqual(fresh.grant.writablePaths, ['log.md']);
  await settle(fresh, 'apply');
  assert.equal(w.read('log.md'), 'Start\nMine\nA\n');
});

test('a task waits for what it stands on, and does not start if that fails', POSIX, async (t) => {
  const { call, delegate, run, inputs, turns } = await openStacks(t);
  const latest = async () => (await call('get_bridge_task')).tasks[0];
  for (const line of ['echo a > src/a.js', 'false']) {
    const gate = deferred();
    const first = delegate([(turn) => gate.promise.then(() => shell(line)(turn))], {
      writablePaths: ['src'],
      isolate: true,
    });
    await until(() => turns.length === 0);
    const second = run('cp src/a.js src/b.js', { from: [(await latest()).taskId] });
    await until(async () => /Waiting for task/.test((await latest()).lastActivity?.what));
    gate.resolve();
    if ((await first).failure) assertFails(await second, 'conflict', /not started/);
    else assertCompleted(await second);
  }
  assert.equal(inputs.length, 3);
});

test('a cheat is not made good by the task that stands on it', POSIX, async (t) => {
  const { run, settle } = await openStacks(t);
  const cheat = await run('echo other > src/main.js; echo true > test/a.test.sh', {
    checkIds: ['suite'],
  });
  const next = await run('echo c > src/c.js', { from: idsOf(cheat), checkIds: ['suite'] });
  assert.deepEqual(
    [cheat, next].map(({ passedWithOriginals }) => passedWithOriginals),
    [false, false],
  );
  assertFails(await settle(cheat, 'branch', { branch: 'x' }), 'check_failed', /only through/);
});

test(
  'several land only if their checks pass together, and one undo takes them back',
  POSIX,
  async (t) => {
    const { w, run, settle, stateOf } = await openStacks(t);
    const before = treeOf(w.project);
    const [a, b, c] = [
      await run('touch src/only-a', { checkIds: ['one'] }),
      await run('touch src/only-b'),
      await run('echo C >> log.md'),
    ];
    assertFails(
      await settle([a, b], 'apply'),
      'check_failed',
      /grep -c only/,
      /Nothing was applied/,
    );
    assert.deepEqual(treeOf(w.project), before);
    const both = await settle([a, c], 'apply');
    assert.deepEqual(
      { changes: changesOf(both), passed: both.checks[0].passed, c: await stateOf(c) },
      { changes: ['added src/only-a', 'modified log.md'], passed: true, c: 'applied' },
    );
    await settle([a, c], 'undo');
    assert.deepEqual(treeOf(w.project), before);
  },
);

test('clean keeps what unsettled work stands on', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const a = await run('echo a > src/a.js');
  await run('echo b > src/b.js', { from: idsOf(a) });
  await settle(a, 'discard');
  await w.cli(['clean', '--yes']);
  assert.ok(w.exists(join(w.bridgeHome, 'tasks', a.taskId)));
});

test('a skipped test does not pass by way of work that had no checks', POSIX, async (t) => {
  const { run, settle } = await openStacks(t);
  const cheat = await run('echo other > src/main.js; echo true > test/a.test.sh');
  const next = await run('echo c > src/c.js', { from: idsOf(cheat), checkIds: ['suite'] });
  assertFails(next, 'check_failed', /only through/);
  const idle = await run('echo d > src/d.js', { from: idsOf(next) });
  assert.deepEqual(codesOf(await settle(idle, 'apply')), ['task_had_failed']);
});

for (const [name, meanwhile] of Object.entries({
  applied: (_w, settle, a) => settle(a, 'apply'),
  'applied and committed': async (w, settle, a) =>
    (await settle(a, 'apply')) && w.git('add', '.') + w.git('commit', '-m', 'A'),
  'merged as a branch': async (w, settle, a) =>
    (await settle(a, 'branch', { branch: 'a' })) && w.git('merge', 'a'),
})) {
  test(`what was ${name}, and then moved, does not land again`, POSIX, async (t) => {
    const { w, run, settle } = await openStacks(t, {
      files: { 'doc.md': '1\n2\n3\n4\n5\n6\n7\n8\n' },
    });
    const a = await run("sed -i '2a A' doc.md");
    const b = await run('echo b > b.txt', { from: idsOf(a) });
    await meanwhile(w, settle, a);
    const moved = '1\n2\n3\n4\n5\n6\n7\nA\n8\n';
    w.write('doc.md', moved);
    if (name !== 'applied') w.git('commit', '-am', 'Move it');
    assert.deepEqual(changesOf(await settle(b, 'apply')), ['added b.txt']);
    assert.equal(w.read('doc.md'), moved);
  });
}

test('the packages that a task installed serve the work on top of it', POSIX, async (t) => {
  const config = {
    policy: { allowNetwork: true },
    checks: { both: sh('cat node_modules/a/i.js node_modules/b/i.js') },
  };
  const { run, settle } = await openStacks(t, {
    config,
    files: { 'package.json': '1\n2\n3\n4\n5\n', '.gitignore': 'node_modules\n' },
  });
  const install = (name, line) =>
    run(
      `mkdir -p node_modules/${name}; touch node_modules/${name}/i.js; sed -i '${line}a ${name}' package.json`,
      { network: true },
    );
  const from = idsOf(await install('a', 1), await install('b', 4));
  const top = assertCompleted(await run('echo c > c.js', { from, checkIds: ['both'] }));
  assertCompleted(await settle(top, 'branch', { branch: 'x' }));
  assert.match((await settle(top, 'apply')).next, /npm install/);
});

test(
  'work that fails only together is not blamed on the copy, and is repaired',
  POSIX,
  async (t) => {
    const { run, delegate, settle } = await openStacks(t);
    const a = await run('touch src/only-a', { checkIds: ['one'] });
    const b = await run('touch src/only-b', { checkIds: ['one'] });
    for (const refused of [
      await settle([a, b], 'apply'),
      await settle([a, b], 'branch', { branch: 'x' }),
    ]) {
      assertFails(refused, 'check_failed', /^(?!.*the bridge's)/s);
    }
    const contract = {
      from: idsOf(a, b),
      writablePaths: ['.'],
      checkIds: ['one'],
      repairRounds: 1,
    };
    const mended = await delegate([shell('touch src/c'), shell('rm src/only-b')], contract);
    assert.equal(assertCompleted(mended).repairs, 1);
  },
);

test('undo leaves what a second apply found in place', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const base = await run('echo fix >> src/main.js');
  const task = await run('echo fix >> log.md; echo new > new.txt', { from: idsOf(base) });
  await settle(task, 'apply');
  await settle(task, 'undo');
  w.write('src/main.js', 'main\nfix\n');
  w.write('log.md', 'Start\nfix\n');
  const before = treeOf(w.project);
  for (let round = 0; round < 2; round++) {
    await settle(task, 'apply');
    assert.equal(w.read('new.txt'), 'new\n');
    await settle(task, 'undo');
    assert.deepEqual(treeOf(w.project), before);
  }
});
