import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { IS_WINDOWS } from '../../support/machine.ts';
import { codesOf } from '../../support/results.ts';
import { createWorld } from '../../support/world.ts';
import { claudeBridge, claudeWorld, NEEDS_SHELL } from './helpers.ts';

const NO_KEY = { ANTHROPIC_API_KEY: undefined };
const SUBSCRIPTION = { CLAUDE_CODE_OAUTH_TOKEN: 'made-up-subscription' };

test('the preview and the result say who pays, and never show the key', async (t) => {
  const w = await createWorld(t);
  async function billingWith(env) {
    const { ask } = await claudeBridge(w, { env });
    const preview = await ask([], { preview: true });
    const result = await ask(['ok']);
    assert.equal(preview.requests.length, 0);
    assert.equal(result.status, 'completed');
    assert.doesNotMatch(JSON.stringify([preview.raw, result.raw]), /made-up/);
    const { headers } = result.requests[0];
    return [preview.billing, result.billing, headers['x-api-key'] ?? headers.authorization];
  }
  assert.deepEqual(await billingWith(SUBSCRIPTION), ['api-key', 'api-key', 'sk-made-up-for-tests']);
  assert.deepEqual(await billingWith({ ...NO_KEY, ...SUBSCRIPTION }), [
    'subscription',
    'subscription',
    'Bearer made-up-subscription',
  ]);

  await t.test('a stored subscription', { skip: process.platform === 'darwin' }, async () => {
    const claudeAiOauth = {
      accessToken: 'made-up-stored',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
    };
    const folder = join(w.home, 'moved');
    w.write(join(folder, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
    assert.deepEqual(await billingWith({ ...NO_KEY, CLAUDE_CONFIG_DIR: folder }), [
      'subscription',
      'subscription',
      'Bearer made-up-stored',
    ]);
  });
  await t.test('a stored Console key', { skip: process.platform === 'darwin' }, async () => {
    w.write(join(w.home, '.claude.json'), '{"primaryApiKey":"sk-made-up-console"}');
    assert.deepEqual(await billingWith(NO_KEY), ['api-key', 'api-key', 'sk-made-up-console']);
  });
});

test("the user's own settings", async (t) => {
  const { w, ask } = await claudeWorld(t, { env: NO_KEY, files: { '.env': 'private words\n' } });
  const save = (text) => w.write(join(w.home, '.claude/settings.json'), text);
  const settings = {
    env: { ANTHROPIC_API_KEY: 'sk-made-up-stored' },
    model: 'claude-of-my-choice',
  };

  await t.test(
    'give the login, the model and the deny rules, also with a BOM and CRLF',
    async () => {
      const text = JSON.stringify(
        { ...settings, permissions: { deny: ['Read(./.env)'] } },
        null,
        2,
      );
      save(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`);
      const result = await ask([{ call: 'Read', input: { file_path: w.path('.env') } }]);
      const [{ headers, body }] = result.requests;
      assert.equal(headers['x-api-key'], 'sk-made-up-stored');
      assert.equal(body.model, 'claude-of-my-choice');
      assert.equal(result.model, 'claude-of-my-choice');
      assert.equal(result.billing, 'api-key');
      assert.equal(result.seen[0].isError, true);
    },
  );

  await t.test(
    'yield to the model and effort of a call, and an unknown effort is reported',
    async () => {
      const { body } = (await ask(['ok'], { model: 'opus', effort: 'low' })).requests[0];
      assert.match(body.model, /^claude-opus-/);
      assert.equal(body.output_config.effort, 'low');
      assert.ok(codesOf(await ask(['ok'], { effort: 'heroic' })).includes('effort_ignored'));
    },
  );

  await t.test('give a key helper', { skip: IS_WINDOWS }, async () => {
    save('{"apiKeyHelper":"echo sk-made-up-helped"}');
    const { requests, billing } = await ask(['ok']);
    assert.equal(requests[0].headers['x-api-key'], 'sk-made-up-helped');
    assert.equal(billing, 'api-key');
  });

  await t.test('never lose their deny rules when they are damaged', NEEDS_SHELL, async () => {
    save(JSON.stringify({ ...settings, model: 5, permissions: { deny: ['Bash(touch:*)'] } }));
    const invalid = await ask(['ok'], { writablePaths: ['.'] });
    assert.equal(invalid.failure.kind, 'agent_unavailable');
    assert.deepEqual(invalid.requests, []);
    assert.match(invalid.failure.message, /ignored the settings/);
    save('{"model": "x",}');
    assert.match((await ask(['ok'])).failure.message, /settings\.json is not valid JSON at line 1/);
  });
});

test('with Claude Code missing or logged out, the error says what to do and Codex still works', async (t) => {
  for (const [options, kind, next] of [
    [{ claude: false }, 'agent_unavailable', /Install Claude Code/],
    [{ env: NO_KEY }, 'auth', /claude auth login/],
  ]) {
    const w = await createWorld(t, { ...options, codexScript: [{ say: 'from Codex' }] });
    const { bridge, ask } = await claudeBridge(w, { args: ['--agents', 'codex,claude'] });
    const result = await ask([]);
    assert.equal(result.isError, true);
    assert.deepEqual(result.failure.kind, kind);
    assert.equal(result.billing, undefined);
    assert.match(result.next, next);
    assert.equal((await bridge.call('delegate_to_codex', { task: 'go' })).answer, 'from Codex');
    assert.match((await w.cli(['doctor', '--agent', 'claude'])).stdout, next);
    if (kind === 'auth')
      assert.ok(codesOf(await ask([], { preview: true })).includes('logged_out'));
  }
});
