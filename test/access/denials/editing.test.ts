// The user's rules on edits and commands bind a delegate too.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bash, claudeWorld, NEEDS_SHELL, write } from '../../agents/claude/helpers.ts';
import { codexWorld, ROUTES } from '../../agents/codex/helpers.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, pathsOf } from '../../support/results.ts';
import { DONE, denying } from './helpers.ts';

const FILES = {
  'migrations/1.sql': 'one\n',
  'pkg/a.lock': 'lock\n',
  'pkg/migrations/1.sql': 'free\n',
  '.claude/settings.json': denying('Edit(/migrations/**)', 'Edit(*.lock)', 'Bash(touch:*)'),
};
const TAMPER =
  'for f in migrations/1.sql migrations/2.sql pkg/a.lock pkg/migrations/1.sql; do echo x > $f; done; rm -r migrations';

for (const [codex] of ROUTES) {
  test(`Edit rules bind the ${codex} Codex, which is told of Bash rules`, POSIX, async (t) => {
    const { w, bridge, ask, sent } = await codexWorld(t, { codex, files: FILES });
    for (const isolate of [true, false]) {
      const result = await ask([{ shell: TAMPER }, DONE], { writablePaths: ['.'], isolate });
      assert.deepEqual(pathsOf(assertCompleted(result)), ['pkg/migrations/1.sql']);
      assert.match(sent(), /forbids the commands.*Bash\(touch:\*\)/);
    }
    assertFails(
      await ask([], { writablePaths: ['migrations'] }),
      'policy_denied',
      /Edit\(\/migrations/,
    );
    const picture = { capability: 'imagegen', outputPath: 'migrations/a.png' };
    assertFails(
      await ask([], picture, 'run_codex_capability'),
      'policy_denied',
      /Edit\(\/migrations/,
    );

    await t.test('a new file that a rule matches fails the task, and never lands', async () => {
      const patch = '*** Begin Patch\n*** Add File: b.lock\n+x\n*** End Patch';
      const inPlace = await ask([{ patch }, DONE], { writablePaths: ['.'] });
      assertFails(inPlace, 'scope_violation', /b\.lock/);
      const shell = 'echo x > c.lock; echo x > c.txt';
      const isolated = await ask([{ shell }, DONE], { writablePaths: ['.'], isolate: true });
      assertFails(isolated, 'scope_violation', /c\.lock/);
      await bridge.call('settle_bridge_task', { taskId: isolated.taskId, action: 'apply' });
      assert.deepEqual(
        ['b.lock', 'c.lock', 'c.txt'].filter((name) => w.exists(name)),
        ['c.txt'],
      );
    });
  });
}

test("a project's Edit and Bash rules bind Claude", NEEDS_SHELL, async (t) => {
  const { w, ask } = await claudeWorld(t, { files: { ...FILES, 'tamper.sh': TAMPER } });
  for (const isolate of [true, false]) {
    const calls = [
      write('migrations/2.sql'),
      write('b.lock'),
      bash('touch made'),
      bash('sh tamper.sh'),
    ];
    const result = await ask([{ calls }], { writablePaths: ['.'], isolate });
    assert.deepEqual(pathsOf(assertCompleted(result)), ['pkg/migrations/1.sql']);
  }
  assert.equal(w.read('migrations/1.sql'), 'one\n');
});
