// Ordinary commands run, and no turn is spent on what cannot work.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect, open } from '../../support/calls.ts';
import { openInProcess } from '../../support/in-process.ts';
import { POSIX } from '../../support/machine.ts';
import { changesOf } from '../../support/results.ts';
import { escalate } from '../../support/tasks.ts';

const files = { 'dist/old.js': 'old\n', 'src/a.js': 'old\n' };
const REBUILD = 'rm -rf dist/* && echo new > dist/new.js; echo x > outside.txt';

for (const model of ['gpt-5.5', 'gpt-5.6-sol']) {
  test(
    `with ${model}, rm -rf runs inside the grant, and no escalation gets out`,
    POSIX,
    async (t) => {
      const { w, delegate } = await open(t, { files, codexHome: { model } });
      const unjustified = {
        shell: 'rm -rf src',
        args: { sandbox_permissions: 'require_escalated' },
      };
      const patch = { patch: '*** Begin Patch\n*** Add File: patched.txt\n+x\n*** End Patch\n' };
      const first = await delegate([REBUILD, unjustified, patch], { writablePaths: ['dist'] });
      assert.deepEqual(changesOf(first), ['added dist/new.js', 'deleted dist/old.js']);
      assert.deepEqual(first.declined, ['run: rm -rf src', 'edit: patched.txt']);
      const second = await delegate([escalate('touch outside.txt')], { threadId: first.threadId });
      assert.deepEqual(second.declined, ['run: touch outside.txt']);
      assert.deepEqual(
        ['outside.txt', 'patched.txt', 'src/a.js'].filter((path) => w.exists(path)),
        ['src/a.js'],
      );
    },
  );
}

test(
  'the old Codex runs no rm -rf, and it and the caller are told what does run',
  POSIX,
  async (t) => {
    const { delegate } = await open(t, { codex: 'old', files });
    const told = (request) => ({
      shell: /rm -r/.test(request.toolOutputs.at(-1)) ? 'rm -r dist/*' : 'true',
    });
    const task = await delegate([REBUILD, told], { writablePaths: ['dist'] });
    assert.deepEqual(changesOf(task), ['deleted dist/old.js']);
    assert.match(task.warnings[0].message, /use "rm -r"/);
  },
);

test('a check that cannot start is refused before the model is called', POSIX, async (t) => {
  const { w, delegate } = await open(t, { files });
  for (const [check, advice] of [
    [['make test'], /\["make","test"\]/],
    [['no-such-program'], /Correct its name/],
    [['./scripts/test.sh'], /Correct its name/],
  ]) {
    const { failure, next, taskId } = await delegate([], {
      writablePaths: ['src'],
      checks: [check],
    });
    assert.deepEqual(
      { kind: failure.kind, taskId },
      { kind: 'invalid_request', taskId: undefined },
    );
    assert.match(next, advice);
  }
  assert.equal(w.codexModel.requests.length, 0);
  const made = await delegate("echo 'exit 0' > src/test.sh; chmod +x src/test.sh", {
    writablePaths: ['src'],
    checks: [['src/test.sh']],
  });
  assert.equal(made.status, 'completed');
});

test(
  "a check runs as from the user's shell, whatever Codex's own commands get",
  POSIX,
  async (t) => {
    const codexHome = { toml: '[shell_environment_policy]\ninherit = "none"' };
    const { w } = await open(t, { files, codexHome });
    w.write('bin/check.js', '#!/bin/sh\necho "$MY_SETTING $PWD $1"\n', { mode: 0o755 });
    const { delegate } = await connect(w, {
      env: { MY_SETTING: 'mine', PATH: `bin:${w.env.PATH}` },
    });
    const { checks } = await delegate([], {
      writablePaths: ['.'],
      checks: [['check.js', '$(id); *']],
    });
    assert.equal(checks[0].output, `mine ${w.project} $(id); *\n`);
  },
);

test(
  'what the sandbox seems to have refused gets one repair round, and an ordinary failure all',
  POSIX,
  async (t) => {
    const { w, delegate } = await openInProcess(t, { files });
    const trying = [1, 2, 3].flatMap(() => ['echo try >> src/tries', { say: 'done' }]);
    const run = (line) =>
      delegate(trying, { writablePaths: ['src'], checks: [['sh', '-c', line]], repairRounds: 2 });
    const refused = await run('mkdir ~/.tool-cache');
    assert.equal(refused.repairs, 1);
    assert.ok(
      refused.next.includes(`add "${join(w.home, '.tool-cache')}" to "scratchPaths"`),
      refused.next,
    );
    for (const output of [
      'error: test failed, to rerun pass --lib',
      'FAIL: chown gives EPERM, operation not permitted',
    ]) {
      const ordinary = await run(`echo '${output}'; exit 1`);
      assert.equal(ordinary.repairs, 2, output);
      assert.doesNotMatch(ordinary.failure.message.split('(exit code 1)')[1], /sandbox|grant/);
    }
  },
);
