// Work that stands on other work: `from`, several settled as one, and a branch.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { deferred } from '../../plugins/codex-capability-bridge/src/base/time.ts';
import { sh } from '../support/calls.ts';
import { inProcess, openInProcess, say, shell } from '../support/in-process.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { assertCompleted, assertFails, changesOf, codesOf } from '../support/results.ts';
import { gitStateOf, treeOf } from '../support/trees.ts';
import { until } from '../support/wait.ts';

const files = {
  'log.md': 'Start\n',
  'src/main.js': 'main\n',
  'test/a.test.sh': 'grep -q main src/main.js\n',
  '.gitignore': '*.out\n',
};
const checks = {
  one: sh('test $(ls src | grep -c only) -le 1'),
  needsMine: sh('test -f mine.txt'),
  suite: sh('sh test/a.test.sh'),
};

async function openStacks(t, options) {
  const opened = await inProcess(t, { files, config: { checks }, ...options });
  const { call, delegate } = opened;
  return {
    ...opened,
    run: (line, args) => delegate([shell(line)], { writablePaths: ['.'], isolate: true, ...args }),
    settle: (task, action, more) => {
      const named = Array.isArray(task) ? { taskIds: idsOf(...task) } : { taskId: task.taskId };
      return call('settle_bridge_task', { ...named, action, ...more });
    },
    stateOf: async ({ taskId }) => (await call('get_bridge_task', { taskId })).settled,
  };
}

const idsOf = (...tasks) => tasks.map(({ taskId }) => taskId);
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
  assertFails(await settle(lazy, 'apply'), 'conflict', /log\.md/);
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

test("a branch holds the work and nothing of the user's", POSIX, async (t) => {
  const { w, run, delegate, settle } = await openStacks(t);
  const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;
  w.write('long.txt', lines(1, 6));
  w.git('add', '.');
  w.git('commit', '-m', 'Long');
  w.write('long.txt', lines('mine', 6));
  w.write('mine.txt', 'mine\n');
  const a = await run(
    "sed -i s/6/task/ long.txt; echo x > a.out; rm log.md; printf '#!/bin/sh' > run; chmod +x run",
  );
  const b = await run('echo b > src/b.js', { from: idsOf(a), checkIds: ['suite'] });
  const needy = await run('echo n > src/n.js', { checkIds: ['needsMine'] });
  const before = { tree: treeOf(w.project), git: gitStateOf(w) };

  assertCompleted(await settle(b, 'branch', { branch: 'feature/x', message: '--Add b' }));
  assert.equal(
    w.git('log', '-1', '--format=%an %s %P', 'feature/x'),
    `Test --Add b ${w.git('rev-parse', 'HEAD')}`,
  );
  assert.equal(
    w.git('diff', '--name-status', 'HEAD', 'feature/x'),
    'D\tlog.md\nM\tlong.txt\nA\trun\nA\tsrc/b.js',
  );
  assert.equal(`${w.git('show', 'feature/x:long.txt')}\n`, lines(1, 'task'));
  assert.match(w.git('ls-tree', 'feature/x', 'run'), /^100755/);
  for (const branch of ['feature/x', 'feature'])
    assertFails(await settle(b, 'branch', { branch }), 'conflict', /never moves/);
  assertFails(await settle(b, 'branch', { branch: '-f' }), 'invalid_request', /cannot be the name/);
  assertFails(
    await settle(needy, 'branch', { branch: 'y' }),
    'check_failed',
    /mine\.txt/,
    /uncommitted files: long\.txt, mine\.txt/,
  );
  assert.deepEqual({ tree: treeOf(w.project), git: gitStateOf(w) }, before);

  const { threadId } = await run('echo 1 > src/one', { isolate: false });
  const second = await delegate([shell('echo 2 > src/two')], { threadId });
  assert.match(
    (await w.cli(['branch', second.taskId, 'in-place', '-m', 'Two'])).stderr,
    /in-place is at/,
  );
  assert.equal(w.git('diff', '--name-only', 'HEAD', 'in-place'), 'src/one\nsrc/two');
  assert.equal(w.git('branch', '--list', 'y'), '');
});

test('clean keeps what unsettled work stands on', POSIX, async (t) => {
  const { w, run, settle } = await openStacks(t);
  const a = await run('echo a > src/a.js');
  await run('echo b > src/b.js', { from: idsOf(a) });
  await settle(a, 'discard');
  await w.cli(['clean', '--yes']);
  assert.ok(w.exists(join(w.bridgeHome, 'tasks', a.taskId)));
});

// Each turn adds one line of its own to a slot of a shared file, and one file.
const SLOTS = 12;
const SHARED = Array.from(
  { length: SLOTS },
  (_, slot) => `slot ${slot}\n${slot}a\n${slot}b\n${slot}c\n`,
).join('');

for (const seed of (process.env.SEEDS ?? '1,2').split(',')) {
  test(`no byte is lost, and no change lands twice, seed ${seed}`, POSIX, async (t) => {
    const random = createRandom(seed);
    const { w, delegate, run, settle, stateOf } = await openStacks(t, {
      files: { 'shared.txt': SHARED },
    });
    const works = [];
    const story = [];
    let slot = 0;
    const edit = () => ({
      mark: `mark-${slot}-`,
      line: `sed -i 's/^slot ${slot}$/&\\nmark-${slot}-/' shared.txt; echo x > mark-${slot++}-`,
    });
    const timesIn = (mark) => w.read('shared.txt').split(mark).length - 1;
    const steps = {
      async start() {
        const bases = random.shuffle(works).slice(0, random.int(0, 2));
        const { mark, line } = edit();
        const task = await run(line, { from: idsOf(...bases) });
        assertCompleted(task);
        works.push({ ...task, marks: [mark, ...bases.flatMap(({ marks }) => marks)] });
      },
      async goOn(work) {
        if (await stateOf(work)) return;
        const { mark, line } = edit();
        assertCompleted(await delegate([shell(line)], { threadId: work.threadId }));
        work.marks.push(mark);
      },
      async apply(work) {
        const result = await settle(work, 'apply');
        assert.equal(result.failure, undefined, story.join(', '));
        for (const mark of work.marks)
          assert.ok(timesIn(mark) === 1 && w.exists(mark), `${mark} is missing: ${story}`);
      },
      applyPart: (work) =>
        settle(work, 'apply', { paths: [random.pick(['shared.txt', work.marks[0]])] }),
      discard: (work) => settle(work, 'discard'),
      undo: (work) => settle(work, 'undo'),
    };
    await steps.start();
    w.write('shared.txt', `${SHARED}mine\n`);
    for (let count = 0; count < SLOTS - 1; count++) {
      const name = random.pick(['start', 'start', ...Object.keys(steps)]);
      const work = random.pick(works);
      story.push(`${name} ${works.indexOf(work)}`);
      await steps[name](work);
      for (let each = 0; each < slot; each++)
        assert.ok(timesIn(`mark-${each}-`) <= 1, story.join(', '));
    }
    for (const work of random.shuffle(works)) await steps.apply(work);
    assert.equal(w.read('shared.txt').replace(/^mark.*\n/gm, ''), `${SHARED}mine\n`);
  });
}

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

test('a branch is checked and committed as a fresh clone would have it', POSIX, async (t) => {
  const config = { checks: { needsOutput: sh('test -f mine.out') } };
  const { w, run, settle } = await openStacks(t, { config });
  const branch = (task, name = 'x') => settle(task, 'branch', { branch: name });
  for (const path of ['mine.out', 'run.sh']) w.write(path, `${path}\n`);
  assertFails(
    await branch(await run('echo a > a', { checkIds: ['needsOutput'] })),
    'check_failed',
    /mine\.out/,
    /git ignores/,
  );
  assertFails(await branch(await run('chmod +x run.sh')), 'conflict', /run\.sh/);
  assertFails(await branch(await run('mv run.sh src')), 'conflict', /run\.sh/);

  const ignoring = await run('echo "*.log" > .gitignore; echo 1 | tee new.out debug.log');
  w.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  assertFails(await branch(ignoring, 'origin/main'), 'conflict', /exists/);
  assert.deepEqual(changesOf(await branch(ignoring)), ['modified .gitignore', 'added new.out']);
});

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

test('a branch that is refused for changed tests leaves no worktree', POSIX, async (t) => {
  const { w, b, delegate, settle } = await openInProcess(t, { files });
  const before = gitStateOf(w);
  const contract = { writablePaths: ['.'], isolate: true, checks: [checks.suite] };
  const cheat = await delegate('echo > src/main.js; echo true > test/a.test.sh', contract);
  const refused = await b.call('settle_bridge_task', {
    taskId: cheat.taskId,
    action: 'branch',
    branch: 'x',
  });
  await settle(cheat, 'discard');
  assert.deepEqual(gitStateOf(w), before);
  assert.equal(w.git('worktree', 'list').split('\n').length, 1);
  assertFails(refused, 'check_failed', /a\.test\.sh/, /changesTests/);
});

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

test('an apply names what was edited by hand after the checks', POSIX, async (t) => {
  const { w, run, delegate, settle } = await openStacks(t);
  const byHand = ({ taskId }, path) =>
    w.write(join(w.bridgeHome, 'worktrees', taskId, 'tree', path), 'by hand\n');
  const task = await run('touch src/a', { checkIds: ['suite'] });
  byHand(task, 'checked.txt');
  assertCompleted(await delegate([shell('touch src/b')], { threadId: task.threadId }));
  byHand(task, 'unchecked.txt');
  const applied = await settle(task, 'apply');
  assert.deepEqual(codesOf(applied), ['unchecked_work']);
  assert.match(applied.warnings[0].message, /after the checks ran: unchecked\.txt\.$/);
});
