// The least that must work on the real CLIs. The workflow runs it on macOS too.
import assert from 'node:assert/strict';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { connect, open, sh } from '../support/calls.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, assertFails, changesOf } from '../support/results.ts';
import { createWorld } from '../support/world.ts';

const files = { 'a.txt': 'old\n', 'b.txt': 'old\n' };

test('one file is granted, checked and undone', POSIX, async (t) => {
  const { w, delegate, settle } = await open(t, { files });
  const checks = [sh('echo x > "$(mktemp)" && grep new a.txt')];
  const task = await delegate('echo new > a.txt; echo new > b.txt', {
    writablePaths: ['a.txt'],
    checks,
  });
  assertCompleted(task);
  assert.deepEqual(changesOf(task), ['modified a.txt']);
  assert.equal(w.read('b.txt'), 'old\n');
  await settle(task, 'undo');
  assert.equal(w.read('a.txt'), 'old\n');
});

test('a follow-up writes after the model has tried to set a goal', POSIX, async (t) => {
  const { delegate } = await open(t, { files });
  const goal = { tool: 'create_goal', namespace: 'goals', args: { objective: 'Finish it.' } };
  const { threadId } = await delegate(goal, { writablePaths: ['.'] });
  assert.deepEqual(changesOf(await delegate('echo new > a.txt', { threadId })), ['modified a.txt']);
});

test('a refusal that no wait cures gets advice that can work', async (t) => {
  const { delegate } = await open(t, { files });
  const noPlan = { status: 429, body: { error: { type: 'usage_not_included' } } };
  assertFails(await delegate(noPlan), 'auth', /plan/, /waiting will not help/);
  const failing = (code) => delegate({ fail: { code, message: 'No.' } });
  assertFails(
    await failing('context_length_exceeded'),
    'agent_error',
    /context/,
    /Start a new task/,
  );
  assertFails(await failing('cyber_policy'), 'policy_denied', /Codex failed/, /retry will not/);
});

test(
  "the first Codex that is new enough is taken, and its wrapper's lines are passed over",
  POSIX,
  async (t) => {
    const w = await createWorld(t, { files });
    const program = (folder, script) =>
      dirname(w.write(join(w.root, folder, 'codex'), `#!/bin/sh\n${script}\n`, { mode: 0o755 }));
    const old = program('old', 'echo codex-cli 0.100.0');
    const wrapped = program(
      'wrapped',
      `echo '[manager] using codex'; '${w.codexBinary}' "$@"; code=$?; echo '{bye}'; exit $code`,
    );
    w.env.PATH = [old, wrapped, w.env.PATH].join(delimiter);
    assertCompleted(await (await connect(w)).delegate([]));
    const { code, stdout, stderr } = await w.cli(['setup', 'codex']);
    assert.equal(code, 0, stdout + stderr);
  },
);

test('a check finds no Watchman, so that jest does without', POSIX, async (t) => {
  const { w, delegate } = await open(t, { files });
  w.write(join(w.bin, 'watchman'), '#!/bin/sh\necho 2024.01.01\n', { mode: 0o755 });
  assertCompleted(await delegate([], { checks: [sh('! watchman --version')], isolate: true }));
});
