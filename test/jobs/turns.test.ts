import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fakeCodex } from '../support/fake-codex.ts';
import { POSIX } from '../support/machine.ts';
import { createWorld } from '../support/world.ts';

const REPAIRED = {
  task: 'Fix it.',
  writablePaths: ['.'],
  checks: [['test', '-e', 'fixed']],
  repairRounds: 1,
};
const BOTH_ANSWERS = 'ROOT CAUSE: a typo.\n\nLint fixed.';

for (const [codex, transport] of [
  ['new', 'auto'],
  ['old', 'auto'],
  ['old', 'mcp-server'],
]) {
  test(
    `a repair round keeps the first answer: the ${codex} Codex, transport ${transport}`,
    POSIX,
    async (t) => {
      const codexScript = [
        { say: 'ROOT CAUSE: a typo.' },
        { shell: 'touch fixed' },
        { say: 'Lint fixed.' },
      ];
      const w = await createWorld(t, { codex, codexScript, config: { transport } });
      const { status, answer, repairs } = await (await w.bridge()).call(
        'delegate_to_codex',
        REPAIRED,
      );
      assert.deepEqual(
        { status, answer, repairs },
        { status: 'completed', answer: BOTH_ANSWERS, repairs: 1 },
      );
    },
  );
}

test('a repair round keeps the first answer: Claude', POSIX, async (t) => {
  const w = await createWorld(t);
  const write = {
    say: 'Writing it.',
    call: 'Write',
    input: { file_path: w.path('fixed'), content: 'x' },
  };
  w.claudeModel.setScript(['ROOT CAUSE: a typo.', write, 'Lint fixed.']);
  const bridge = await w.bridge({ args: ['--agents', 'claude'] });
  const { status, answer, repairs } = await bridge.call('delegate_to_claude', REPAIRED);
  assert.deepEqual(
    { status, answer, repairs },
    { status: 'completed', answer: BOTH_ANSWERS, repairs: 1 },
  );
});

test('a sandbox that breaks after the first task stops the next before its turn', async (t) => {
  const w = await createWorld(t);
  const bridge = await w.bridge();
  const useCodex = (fake) =>
    w.write(`${w.bridgeHome}/config.json`, JSON.stringify({ codexCommand: fake.path }));
  useCodex(fakeCodex(w));
  assert.equal((await bridge.call('delegate_to_codex', { task: 'One' })).status, 'completed');

  const result = { exitCode: 1, stdout: '', stderr: 'bwrap: no permissions' };
  const broken = fakeCodex(w, { on: { 'command/exec': [{ delayMs: 200 }, { result }] } });
  useCodex(broken);
  const { failure } = await bridge.call('delegate_to_codex', { task: 'Two' });
  assert.match(failure.message, /sandbox cannot start/);
  assert.deepEqual(
    broken.received().filter(({ method }) => method === 'turn/start'),
    [],
  );
});

test('a task with a schema runs where code generation from strings is disallowed', async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: '{"n":1}' }] });
  const bridge = await w.bridge({
    env: { NODE_OPTIONS: '--disallow-code-generation-from-strings' },
  });
  const outputSchema = {
    type: 'object',
    properties: { n: { type: 'integer' } },
    required: ['n'],
    additionalProperties: false,
  };
  const { output } = await bridge.call('delegate_to_codex', { task: 'Count.', outputSchema });
  assert.deepEqual(output, { n: 1 });
});

test('the server answers pings while it isolates and applies in 10,000 files', POSIX, async (t) => {
  const names = Array.from({ length: 10_000 }, (_, index) => `src/${index % 100}/${index}.js`);
  const files = Object.fromEntries(names.map((name) => [name, `// ${name}\n`]));
  const w = await createWorld(t, {
    files,
    codexScript: [{ shell: 'echo x > src/0/0.js' }, { say: 'done' }],
  });
  const bridge = await w.bridge();
  const startedAt = performance.now();
  let isDone = false;
  const work = bridge
    .call('delegate_to_codex', { task: 'Edit.', writablePaths: ['src'], isolate: true })
    .then(({ taskId }) => bridge.call('settle_bridge_task', { taskId, action: 'apply' }))
    .finally(() => {
      isDone = true;
    });
  let slowestMs = 0;
  while (!isDone) {
    const sentAt = performance.now();
    await bridge.request('ping');
    slowestMs = Math.max(slowestMs, performance.now() - sentAt);
    await sleep(10);
  }
  assert.equal((await work).settled, 'applied');
  // A share, since a busy machine slows both alike.
  const wholeMs = performance.now() - startedAt;
  t.diagnostic(`slowest ping ${Math.round(slowestMs)} ms of ${Math.round(wholeMs)} ms`);
  assert.ok(slowestMs < wholeMs / 8, `${slowestMs} of ${wholeMs} ms`);
});
