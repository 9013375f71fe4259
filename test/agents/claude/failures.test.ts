import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { IS_WINDOWS } from '../../support/machine.ts';
import { createWorld } from '../../support/world.ts';
import { claudeBridge, claudeWorld, NEEDS_SHELL } from './helpers.ts';

/** Claude Code's own default is ten retries. */
const OWN_RETRIES = { CLAUDE_CODE_MAX_RETRIES: undefined };

test("the API's failures are typed", async (t) => {
  const { w, ask } = await claudeWorld(t, { env: OWN_RETRIES });
  for (const [name, step, kind, next, mostRequests] of [
    ['a wrong key', { status: 401 }, 'auth', /correct the key/, 3],
    [
      'a rate limit',
      { status: 429, headers: { 'retry-after': '30' } },
      'rate_limited',
      /Do not retry/,
      1,
    ],
    [
      'no credit',
      { status: 400, message: 'Your credit balance is too low.' },
      'rate_limited',
      /credit/,
      3,
    ],
    ['an unknown model', { status: 404, message: 'model: nope' }, 'agent_error', /"model"/, 4],
    ['a server fault', { status: 500 }, 'agent_error', /continue the thread/, 3],
  ]) {
    await t.test(name, async () => {
      const result = await ask(() => step);
      assert.equal(result.status, 'failed');
      assert.deepEqual(result.failure.kind, kind);
      assert.equal(result.answer, undefined);
      assert.match(result.next, next);
      assert.ok(result.requests.length <= mostRequests, `${result.requests.length} requests`);
    });
  }

  await t.test('a crash at the first request keeps the thread', { skip: IS_WINDOWS }, async () => {
    const { failure, threadId } = await ask(() => {
      process.kill(
        w.processes().find(({ command }) => command.includes('claude -p')).pid,
        'SIGKILL',
      );
      return { hang: true };
    });
    assert.equal(failure.kind, 'crashed');
    assert.equal((await ask(['back'], { threadId }, 'continue_claude_task')).answer, 'back');
  });

  await t.test('a thread that Claude Code has dropped', async () => {
    const { threadId } = await ask(['ok']);
    rmSync(join(w.home, '.claude/projects'), { recursive: true });
    assert.equal(
      (await ask(['ok'], { threadId }, 'continue_claude_task')).failure.kind,
      'not_found',
    );
  });
});

test("a subscription's limit gives the reset time, and the thread goes on later", async (t) => {
  const env = { ...OWN_RETRIES, ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' };
  const { ask } = await claudeWorld(t, { env });
  const reset = Math.floor(Date.now() / 1000) + 7200;
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(reset),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  const { failure, threadId, requests } = await ask(() => ({ status: 429, headers }), {
    task: 'the first words',
  });
  assert.equal(failure.kind, 'rate_limited');
  assert.deepEqual(failure.resetsAt, new Date(reset * 1000).toISOString());
  assert.equal(requests.length, 1);
  const later = await ask(['back'], { threadId }, 'continue_claude_task');
  assert.equal(later.answer, 'back');
  assert.match(later.requests[0].text, /the first words/);
});

test('a Claude Code whose sandbox is overruled is stopped at once', NEEDS_SHELL, async (t) => {
  const w = await createWorld(t, { claude: false, codex: false });
  const init = JSON.stringify({
    type: 'system',
    subtype: 'init',
    session_id: 'thread',
    sandbox_enabled: false,
  });
  w.write(join(w.bin, 'claude'), `#!/bin/sh\nread -r task; echo '${init}'; sleep 600\n`, {
    mode: 0o755,
  });
  const { failure } = await (await claudeBridge(w)).ask([], { writablePaths: ['.'] });
  assert.equal(failure.kind, 'agent_unavailable');
  assert.equal(failure.message, 'Claude Code has its sandbox switched off.');
});

test('a Claude Code that is too old is refused, with the way to update it', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createWorld(t, { claude: false });
  const { ask } = await claudeBridge(w);
  for (const [flag, complaint] of [
    ['--restricted', "unknown option '--restricted'"],
    ['--permission-mode', "option '--permission-mode <mode>' argument 'dontAsk' is invalid."],
  ]) {
    w.write(join(w.bin, 'claude'), `#!/bin/sh\necho "error: ${complaint}" >&2; exit 1\n`, {
      mode: 0o755,
    });
    const { failure, next } = await ask([]);
    assert.equal(failure.kind, 'agent_unavailable');
    assert.match(failure.message, new RegExp(`too old.*${flag}`));
    assert.match(next, /claude update/);
  }
});
