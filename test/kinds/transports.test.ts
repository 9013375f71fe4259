import assert from 'node:assert/strict';
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { makePng } from '../support/codex-model.ts';
import { POSIX } from '../support/machine.ts';
import { assertCompleted, assertFails } from '../support/results.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';
import { addSkill, addStudio, runner, watchedCodex } from './support.ts';

const DONE = { say: 'Done.' };
const PAINT = { tool: 'paint', namespace: 'mcp__studio' };
const TASK = '  --help 猫 😺 "quoted" $(echo hi) %PATH% &\r\n\tsecond line\n';

async function setUp(t, { env, ...options }) {
  const w = await createWorld(t, options);
  addSkill(w, join(w.codexHome, 'skills/notes'), 'Takes notes.', 'Write in haiku.');
  const bridge = await w.bridge({ env });
  return { w, bridge, run: runner(w, bridge, { capability: 'notes', task: 'go' }) };
}

for (const [codex, transport] of [
  ['new', 'app-server'],
  ['old', 'mcp-server'],
]) {
  test(`a skill on the ${codex} Codex, over ${transport}`, async (t) => {
    const { w, bridge, run } = await setUp(t, { codex, files: { 'sub/a.txt': '' } });
    const config = w.read(join(w.codexHome, 'config.toml'));
    let first = {};

    await t.test(
      "the model is the user's own, and gets the skill's text and the task unchanged",
      async () => {
        first = assertCompleted(
          await run([{ say: '好的', usage: { input: 7, output: 3 } }], { task: TASK }),
        );
        const [{ body, userTexts }] = w.codexModel.requests;
        assert.ok(userTexts.some((text) => text.includes(TASK)));
        assert.equal(userTexts.join().split('Write in haiku.').length, 2);
        assert.deepEqual(
          [body.model, first.model, first.transport, first.answer, first.usage, first.grant],
          [
            'gpt-5.5',
            'gpt-5.5',
            transport,
            '好的',
            { inputTokens: 7, outputTokens: 3 },
            { writablePaths: ['.'], network: false },
          ],
        );
      },
    );

    await t.test('a model and an effort that the bridge has never seen pass through', async () => {
      const result = assertCompleted(
        await run([DONE], { model: 'next-year-1', effort: 'max', cwd: 'sub' }),
      );
      const [{ body }] = w.codexModel.requests;
      assert.deepEqual(
        [body.model, body.reasoning.effort, result.cwd],
        ['next-year-1', 'max', w.path('sub')],
      );
    });

    await t.test(
      'it writes the project only, and leaving the sandbox is declined and listed',
      POSIX,
      async () => {
        const args = { sandbox_permissions: 'require_escalated', justification: 'I need it.' };
        const shell = 'echo a > in.txt; echo b > ../out.txt; echo c > .git/x';
        const result = await run([{ shell }, { shell: 'touch ../escaped', args }, DONE], {
          model: 'gpt-5.6-sol',
        });
        assert.deepEqual(assertCompleted(result).changedFiles, [
          { path: 'in.txt', change: 'added' },
        ]);
        assert.deepEqual(
          ['../out.txt', '.git/x', '../escaped'].filter((path) => w.exists(path)),
          [],
        );
        assert.match(result.declined.join(), /touch \.\.\/escaped/);
      },
    );

    await t.test('read-only writes nothing', POSIX, async () => {
      const result = await run([{ shell: 'touch no.txt' }, DONE], { sandbox: 'read-only' });
      assert.deepEqual([assertCompleted(result).changedFiles, w.exists('no.txt')], [[], false]);
    });

    await t.test('a timeout says what to do, and hangs up', async () => {
      const result = await run([{ hang: true }], { timeoutSeconds: 1 });
      assertFails(result, 'timeout', /1 s/, /smaller.*CODEX_BRIDGE_TIMEOUT_MS/s);
      await until(() => w.codexModel.requests.every(({ closed }) => closed));
    });

    await t.test('a follow-up works after a restart', async () => {
      await bridge.close();
      w.codexModel.setScript([{ say: 'Again.' }]);
      const result = await (await w.bridge()).call('continue_codex_task', {
        threadId: first.threadId,
        task: 'more',
      });
      assert.deepEqual(
        [result.answer, result.threadId, result.transport],
        ['Again.', first.threadId, 'app-server'],
      );
      assert.match(JSON.stringify(w.codexModel.requests.at(-1).body.input), /Write in haiku.*好的/);
    });

    assert.equal(w.read(join(w.codexHome, 'config.toml')), config);
  });

  test(`an MCP tool that needs approval is declined, with no hang, on the ${codex} Codex`, async (t) => {
    const { w, run } = await setUp(t, { codex });
    addStudio(w);
    const result = await run(({ afterTool }) => (afterTool ? DONE : PAINT));
    assert.match(assertCompleted(result).declined.join(), /studio.*paint/);
    assert.deepEqual([result.artifacts, result.transport], [undefined, 'app-server']);
    assert.match(w.codexModel.requests.at(-1).userTexts.join(), /Write in haiku/);
  });
}

for (const codex of CODEX_VERSIONS) {
  test(
    `no key reaches argv, a log or a record, and Claude's do not reach the ${codex} Codex`,
    POSIX,
    async (t) => {
      const w = await createWorld(t, { codex, codexHome: { images: true } });
      const watched = watchedCodex(w);
      const openAiKey = 'sk-proj-madeUp0123456789madeUp0123456789';
      const claudeToken = 'claude-token-made-up';
      const env = {
        OPENAI_API_KEY: openAiKey,
        CLAUDE_CODE_OAUTH_TOKEN: claudeToken,
        VISIBLE: 'yes',
      };
      const bridge = await w.bridge({ env: { ...watched.env, ...env, CODEX_BRIDGE_DEBUG: '1' } });
      const script = [{ shell: 'env' }, { image: 'a cat' }, { say: `Made with ${openAiKey}` }];
      const result = await runner(w, bridge)(script, {
        capability: 'imagegen',
        task: `Draw. My key: ${openAiKey}`,
      });
      assertCompleted(result);

      const [environment] = w.codexModel.requests[1].toolOutputs;
      assert.match(environment, /^VISIBLE=yes$/m);
      const records = readdirSync(w.bridgeHome, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => w.read(join(entry.parentPath, entry.name)));
      assert.ok(records.length > 0 && bridge.stderr && watched.starts().length > 0);
      const everything = [
        environment,
        JSON.stringify(result),
        bridge.stderr,
        ...watched.starts(),
        ...records,
      ].join();
      for (const secret of [openAiKey, claudeToken, w.env.ANTHROPIC_API_KEY])
        assert.ok(!everything.includes(secret), secret);
    },
  );
}

test('a forced mcp-server continues in its own process, and refuses what it cannot serve', async (t) => {
  const env = { CODEX_BRIDGE_TRANSPORT: 'mcp-server' };
  const { w, bridge, run } = await setUp(t, { codex: 'old', env, files: { 'a.png': makePng() } });
  const { threadId } = assertCompleted(await run([DONE, { say: 'Again.' }]));
  const follow = (args, client = bridge) =>
    client.call('continue_codex_task', { threadId, task: 'more', ...args });
  assertFails(
    await follow({ writablePaths: [] }),
    'invalid_request',
    /cannot change the grant/,
    /auto/,
  );
  const second = assertCompleted(await follow());
  assert.deepEqual(
    [second.answer, second.transport, second.threadId],
    ['Again.', 'mcp-server', threadId],
  );
  assertFails(await run([], { images: ['a.png'] }), 'invalid_request', /no reference images/);
  assertFails(
    await run([], { outputSchema: { type: 'object' } }),
    'invalid_request',
    /no output schema/,
  );
  addStudio(w);
  assertFails(await run([PAINT]), 'approval_required', /cannot relay.*paint/, /auto/);
  await bridge.close();
  await until(() => w.processes().length === 0, 'the kept Codex to end', 5000);
  assertFails(
    await follow({}, await w.bridge({ env })),
    'invalid_request',
    /process that held this thread/,
  );
});

test('a forced transport is used, or refused where Codex lacks it', async (t) => {
  const old = await setUp(t, { codex: 'old', config: { transport: 'app-server' } });
  assert.equal(assertCompleted(await old.run([DONE])).transport, 'app-server');
  const { run } = await setUp(t, { config: { transport: 'mcp-server' } });
  assertFails(await run([DONE]), 'invalid_request', /0\.177\.3 no longer has it/, /auto/);
});

test('refusals that cost nothing', async (t) => {
  const { w, run } = await setUp(t, { codexHome: { images: true } });

  await t.test('unsafe options need allowUnsafe', async () => {
    assertFails(
      await run([], { sandbox: 'danger-full-access' }),
      'policy_denied',
      /danger-full-access/,
      /allowUnsafe/,
    );
    assertFails(
      await run([], { approvalPolicy: 'never' }),
      'policy_denied',
      /never/,
      /allowUnsafe/,
    );
  });

  await t.test('a folder outside the roots, by real path', async () => {
    symlinkSync(w.home, w.path('link'), 'junction');
    for (const cwd of [w.home, '..', 'link']) {
      const result = await run([], { cwd });
      assertFails(
        result,
        'policy_denied',
        /outside the allowed roots/,
        /CODEX_BRIDGE_ALLOWED_ROOTS/,
      );
      assert.ok(result.failure.message.includes(`roots: ${w.project}`));
    }
  });

  await t.test('not logged in', async () => {
    rmSync(join(w.codexHome, 'auth.json'));
    for (const capability of ['notes', 'imagegen'])
      assertFails(await run([], { capability }), 'auth', /not logged in/, /codex login/);
    assert.deepEqual(w.codexModel.requests, []);
  });

  await t.test('Codex missing', async (t) => {
    const missing = await setUp(t, { codex: false, git: false });
    const result = await missing.run([]);
    assertFails(result, 'agent_unavailable', /Codex/, /CODEX_CLI_PATH/);
    assert.match(result.next, /doctor/);
  });
});

test('a turn that mcp-server cannot finish moves to app-server, where the user can approve the tool', async (t) => {
  const { w } = await setUp(t, { codex: 'old' });
  addStudio(w);
  const bridge = await w.bridge({
    capabilities: { elicitation: {} },
    onRequest: () => ({ action: 'accept' }),
  });
  const script = ({ afterTool }) => (afterTool ? DONE : PAINT);
  const result = assertCompleted(
    await runner(w, bridge)(script, { capability: 'notes', task: 'go' }),
  );
  assert.match(result.approved.join(), /studio.*paint/);
  assert.deepEqual(w.read(result.artifacts[0].path, null), w.codexModel.png);
});

test('a background task over a forced mcp-server leaves no process', async (t) => {
  const { w, bridge, run } = await setUp(t, { codex: 'old', config: { transport: 'mcp-server' } });
  const { taskId } = await run([DONE], { background: true });
  const result = assertCompleted(await bridge.call('get_bridge_task', { taskId, waitSeconds: 60 }));
  assert.equal(result.transport, 'mcp-server');
  await until(
    () => w.processes().every(({ pid }) => pid === bridge.child.pid),
    'the worker and its Codex to end',
  );
});
