import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { fakeCodex, THREAD_ID } from '../support/fake-codex.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf, kindOf } from '../support/results.ts';
import { ask, assertNoneLeft } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

const TASK = { task: 'Go' };

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex's failures have a kind, a reason and a next step`, {
    skip: IS_WINDOWS,
  }, async (t) => {
    const w = await createWorld(t, {
      codex,
      env: { TZ: 'Asia/Kolkata', CODEX_BRIDGE_WAITS: '{"retryMs":1}' },
    });
    const b = await w.bridge();
    const fail = async (step, attempts = 1) => {
      const before = w.codexModel.requests.length;
      const result = await ask(w, b, () => step, 'delegate_to_codex', TASK);
      assert.deepEqual(
        [result.isError, result.status, result.failure.phase],
        [true, 'failed', 'turn'],
      );
      assert.equal(w.codexModel.requests.length - before, attempts);
      return result;
    };

    const refused = await fail({
      status: 400,
      body: { error: { message: 'No such model.\nPick another.' } },
    });
    assert.deepEqual(
      [kindOf(refused), refused.failure.message],
      ['agent_error', 'Codex failed: No such model.\nPick another.'],
    );
    const loggedOut = await fail({ status: 401 });
    assert.deepEqual([kindOf(loggedOut), /codex login/.test(loggedOut.next)], ['auth', true]);
    assert.equal(kindOf(await fail({ status: 429 }, 4)), 'rate_limited');

    assert.match((await fail({ cut: true })).failure.message, /stream disconnected/);

    // Codex words a reset that is today differently.
    let limited = {};
    for (const minutes of [2, 3 * 24 * 60]) {
      const resetsAt = new Date((Math.floor(Date.now() / 60_000) + minutes) * 60_000);
      const error = { type: 'usage_limit_reached', plan_type: 'plus', resets_at: resetsAt / 1000 };
      limited = await fail({ status: 429, body: { error } });
      assert.deepEqual(
        [kindOf(limited), limited.failure.resetsAt],
        ['rate_limited', resetsAt.toISOString()],
      );
      assert.match(limited.next, /^Do not retry/);
    }
    const later = await ask(w, b, [{ say: 'Later.' }], 'continue_codex_task', {
      ...TASK,
      threadId: limited.threadId,
    });
    assert.equal(later.answer, 'Later.');
  });
}

function breakSandbox(w) {
  const help = 'case "$1" in --help) echo "--argv0 --perms --as-pid-1 --ro-bind-fd"; exit;; esac';
  // What is there is a link to the machine's own program, which a write would replace.
  rmSync(join(w.bin, 'bwrap'), { force: true });
  w.write(
    join(w.bin, 'bwrap'),
    `#!/bin/sh\n${help}\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n`,
    { mode: 0o755, flag: 'wx' },
  );
}

test('a sandbox that breaks between two tasks fails the second', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const w = await createWorld(t, { codexScript: [{ say: 'done' }, { hang: true }] });
  const b = await w.bridge();
  assert.equal((await b.call('delegate_to_codex', TASK)).status, 'completed');
  breakSandbox(w);
  assert.match(
    (await b.call('delegate_to_codex', TASK)).failure.message,
    /sandbox cannot start.*uid map/,
  );
});

test('where the sandbox cannot start, only "unsandboxed" widens anything', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const w = await createWorld(t, { codexScript: [{ shell: 'echo x > a.txt' }, { say: 'done' }] });
  breakSandbox(w);
  const b = await w.bridge();
  const write = { ...TASK, writablePaths: ['.'] };
  const { checks } = await b.call('codex_bridge_doctor');
  assert.match(checks.find(({ name }) => /sandbox/i.test(name)).detail, /uid map/);
  const refused = await b.call('delegate_to_codex', write);
  assert.deepEqual([kindOf(refused), w.codexModel.requests], ['agent_unavailable', []]);
  assert.match(
    `${refused.failure.message} ${refused.next}`,
    /sandbox cannot start.*uid map.*"unsandboxed"/,
  );

  w.write(join(w.bridgeHome, 'config.json'), '{"unsandboxed":true}');
  const allowed = await b.call('delegate_to_codex', write);
  assert.deepEqual(
    [allowed.changedFiles, codesOf(allowed)],
    [[{ path: 'a.txt', change: 'added' }], ['unsandboxed']],
  );
});

test('with no login, a task fails before any model request', async (t) => {
  const w = await createWorld(t, { codexHome: { images: true } });
  rmSync(join(w.codexHome, 'auth.json'));
  const result = await (await w.bridge()).call('delegate_to_codex', TASK);
  assert.deepEqual([kindOf(result), w.codexModel.requests], ['auth', []]);
});

test('faults that only a fake Codex shows', { skip: IS_WINDOWS }, async (t) => {
  const w = await createWorld(t, { git: false, config: {} });
  const b = await w.bridge();
  const run = async (on, args = {}) => {
    const fake = fakeCodex(w, { on });
    w.write(join(w.bridgeHome, 'config.json'), JSON.stringify({ codexCommand: fake.path }));
    const result = await b.call('delegate_to_codex', { ...TASK, ...args });
    await assertNoneLeft(w, b);
    return { result, fake };
  };
  const during = (...steps) => run({ 'turn/start': [{ begin: true }, ...steps] });
  const notice = (method, params) => ({
    send: { method, params: { threadId: THREAD_ID, ...params } },
  });
  const error = (message, willRetry) => notice('error', { error: { message }, willRetry });
  const END = [{ say: 'done' }, { complete: 'completed' }];

  await t.test(
    'a final error with no end of turn fails, and one that is retried does not',
    async () => {
      assert.equal(
        (await during(error('It broke.', false))).result.failure.message,
        'Codex failed: It broke.',
      );
      assert.equal(
        (await during(error('Reconnecting', true), { delayMs: 1200 }, ...END)).result.status,
        'completed',
      );
    },
  );

  await t.test('stray bytes are skipped, and a character may be split between chunks', async () => {
    const text = '漢字😀'.repeat(22_500);
    const item = { type: 'agentMessage', id: 'i', text };
    const line = Buffer.from(`${JSON.stringify(notice('item/completed', { item }).send)}\n`);
    const cut = line.indexOf('😀', 100_000) + 2;
    const { result } = await during(
      { bytes: [0xa6, 0xa8, 0xa5, 0x5c, 0xff, 10] },
      { raw: 'SUCCESS: not JSON\n' },
      notice('item/started', { item: null }),
      { bytes: [...line.subarray(0, cut)] },
      { delayMs: 50 },
      { bytes: [...line.subarray(cut)] },
      { complete: 'completed' },
    );
    assert.deepEqual(
      [result.status, result.omitted],
      ['completed', { answer: text.length - 20_000 }],
    );
    let answer = '';
    for (let offset = 0; offset !== undefined; ) {
      const page = await b.call('get_bridge_task', {
        taskId: result.taskId,
        detail: 'answer',
        offset,
      });
      answer += page.answer;
      offset = page.nextOffset;
    }
    assert.ok(answer === text);
  });

  await t.test('every request gets a reply, and no byte of the host reaches Codex', async () => {
    const form = { type: 'object', properties: { name: { type: 'string' } } };
    const requests = [
      [
        'mcpServer/elicitation/request',
        { serverName: 'db', message: 'Your name?', requestedSchema: form },
      ],
      ['item/tool/requestUserInput', { questions: [{ id: 'q', question: 'Which one?' }] }],
      ['item/permissions/requestApproval', { permissions: { network: true } }],
      ['never/heard', {}],
    ].map(([method, params], index) => ({ send: { id: `ask-${index}`, method, params } }));
    const { result, fake } = await during(...requests, { delayMs: 300 }, ...END);
    const replies = fake.received().filter(({ method }) => !method);
    assert.deepEqual(
      Object.fromEntries(replies.map(({ id, result, error }) => [id, result ?? error.code])),
      {
        'ask-0': { action: 'decline', content: null },
        'ask-1': { answers: {} },
        'ask-2': { permissions: {}, scope: 'turn' },
        'ask-3': -32601,
      },
    );
    assert.deepEqual([result.status, result.declined.length], ['completed', 3]);
    assert.doesNotMatch(JSON.stringify(fake.received()), /tools\/call|delegate_to_codex/);
  });

  await t.test('a sandbox that Codex lowers is reported before a turn is spent', async () => {
    const lowered = notice('thread/settings/updated', {
      threadSettings: { sandboxPolicy: { type: 'readOnly' } },
    });
    const { result, fake } = await run(
      { 'thread/settings/update': [{ result: {} }, lowered] },
      { writablePaths: ['.'] },
    );
    assert.match(result.failure.message, /lowered this write task/);
    assert.ok(fake.received().every(({ method }) => method !== 'turn/start'));
  });

  await t.test(
    'a crash quotes the last output, masked, and a closed output is a crash',
    async () => {
      const { result } = await during(
        { stderr: 'noise\n', times: 50_000 },
        { stderr: 'boom API_KEY=hunter2hunter2\n' },
        { exit: 3 },
      );
      assert.deepEqual([kindOf(result), result.threadId], ['crashed', THREAD_ID]);
      assert.match(
        result.failure.message,
        /^Codex exited with code 3 .*boom API_KEY=\[REDACTED\]$/s,
      );
      assert.equal(kindOf((await during({ closeStdout: true })).result), 'crashed');
    },
  );

  await t.test('an answer that the bridge chokes on still ends its task', async () => {
    const deep = { say: `{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}` };
    const on = { 'turn/start': [{ begin: true }, deep, { complete: 'completed' }] };
    const { result, fake } = await run(on, { outputSchema: { type: 'object' } });
    assert.equal((await b.call('get_bridge_task', { taskId: result.taskId })).status, 'failed');
    assert.ok(
      w.env.ANTHROPIC_API_KEY && fake.starts().every(({ env }) => !env.ANTHROPIC_API_KEY),
      "Codex has Claude's key",
    );
  });

  await t.test('a line past the limit ends the task and names the limit', async () => {
    const { result } = await during({ raw: 'x', times: 65 * 2 ** 20 }, { raw: '\n' });
    assert.match(result.failure.message, /limit of 67,108,864 bytes/);
  });
});
