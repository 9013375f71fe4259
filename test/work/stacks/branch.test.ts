// Work that ends as a branch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sh } from '../../support/calls.ts';
import { openInProcess, shell } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, changesOf } from '../../support/results.ts';
import { gitStateOf, treeOf } from '../../support/trees.ts';
import { checks, files, idsOf, openStacks } from './support.ts';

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

test(
  'work that needs a git filter makes no branch, and the filter never runs',
  POSIX,
  async (t) => {
    const { w, run, settle } = await openStacks(t, {
      files: { '.gitattributes': '*.bin filter=x\n' },
    });
    w.git('config', 'filter.x.clean', `touch ${w.root}/ran; cat`);
    const task = await run('echo 1 > data.bin');
    assertFails(
      await settle(task, 'branch', { branch: 'x' }),
      'invalid_request',
      /need a git filter.*: data\.bin/,
      /"apply"/,
    );
    assert.deepEqual(
      { branch: w.git('branch', '--list', 'x'), hasRun: w.exists(`${w.root}/ran`) },
      { branch: '', hasRun: false },
    );
  },
);
