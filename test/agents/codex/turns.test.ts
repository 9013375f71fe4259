// What a real turn holds besides one answer: questions, hooks, sub-agents, another model, and limits.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { addStudio } from '../../kinds/support.ts';
import { addFilePatch } from '../../support/codex-model.ts';
import { POSIX } from '../../support/machine.ts';
import { assertCompleted, assertFails, codesOf, warningOf } from '../../support/results.ts';
import { claudeWorld } from '../claude/helpers.ts';
import { addHooks, asks, codexWorld, direct, ROUTES } from './helpers.ts';

const env = { CODEX_BRIDGE_WAITS: '{"retryMs":20}' };
const message = (text, phase) => ({
  type: 'message',
  role: 'assistant',
  id: `msg_${text.length}`,
  phase,
  content: [{ type: 'output_text', text }],
});

for (const [codex, transport] of ROUTES) {
  test(`a turn over ${transport}`, POSIX, async (t) => {
    const { w, ask, sent } = await codexWorld(t, {
      codex,
      env,
      codexHome: { model: null, images: true },
    });

    await t.test(
      'all that Codex addresses to its caller arrives, and open questions are listed',
      async () => {
        const more =
          codex === 'new' ? [direct('send_message_to_user_async', { message: 'Halfway.' })] : [];
        const last = codex === 'new' ? [message('First part.', 'partial_answer')] : [];
        const script = [
          asks('Which port?', ['80', '443']),
          ...more,
          { items: [...last, message('The end.', 'final_answer')] },
        ];
        const result = assertCompleted(await ask(script));
        assert.equal(result.transport, transport);
        assert.match(
          result.answer,
          codex === 'new'
            ? /^Which port.*Halfway.*First part.*The end\.$/s
            : /^Which port.*The end\.$/s,
        );
        const [{ id }] = result.questions;
        assert.deepEqual(result.questions, [
          { id, question: 'Which port?', options: ['80', '443'] },
        ]);
        assert.match(sent(), /Nobody can answer a question/);
      },
    );

    await t.test('a sub-agent that outlasts its parent is awaited and counted', async () => {
      const steps = {
        parent: [
          direct(
            'spawn_agent',
            { task_name: 'part', message: 'Write it.', fork_turns: 'none' },
            'collaboration',
          ),
          { say: 'Handed over.' },
        ],
        child: [{ patch: addFilePatch('late.txt', 'late'), delayMs: 1000 }, { say: 'Written.' }],
      };
      const script = ({ userTexts }) =>
        steps[userTexts.join().includes('the whole job') ? 'parent' : 'child'].shift();
      const result = assertCompleted(
        await ask(script, { task: 'the whole job', writablePaths: ['.'] }),
      );
      assert.deepEqual(result.changedFiles, [{ path: 'late.txt', change: 'added' }]);
      assert.equal(result.answer, 'Handed over.\n\nWritten.');
      assert.deepEqual(result.usage, { inputTokens: 400, outputTokens: 40 });
    });

    await t.test(
      'the model that answered, the allowance and the tier are the real ones',
      async () => {
        const headers = {
          'openai-model': 'another-model',
          'x-codex-primary-used-percent': '12',
          'x-codex-primary-window-minutes': '300',
          'x-codex-secondary-used-percent': '70',
          'x-codex-secondary-window-minutes': '10080',
          'x-codex-secondary-reset-at': '1900000000',
        };
        const result = assertCompleted(
          await ask([{ say: 'done', headers }], { serviceTier: 'fast' }),
        );
        assert.equal(result.model, 'another-model');
        assert.deepEqual(codesOf(result), ['model_rerouted']);
        const { usedPercent, resetsAt, windows } = result.allowance;
        assert.deepEqual(
          [usedPercent, resetsAt, windows.length],
          [70, '2030-03-17T17:46:40.000Z', 2],
        );
        assert.equal(w.codexModel.requests[0].body.service_tier, 'priority');
        await ask([{ say: 'done' }], { threadId: result.threadId }, 'continue_codex_task');
        assert.equal(w.codexModel.requests[0].body.service_tier, 'priority');
        assert.match(
          warningOf(await ask([{ say: 'done' }], { serviceTier: 'warp' }), 'tier_ignored'),
          /warp/,
        );
      },
    );

    await t.test('an overload is retried a few times, and a usage limit never', async () => {
      const overload = { fail: { code: 'server_is_overloaded', message: 'busy' } };
      const result = assertCompleted(
        await ask([overload, { status: 429 }, { say: 'done' }], { task: 'first words' }),
      );
      assert.match(warningOf(result, 'retried'), /capacity/);
      assert.match(w.codexModel.requests[2].userTexts.join(), /first words/);
      assertFails(await ask(() => overload), 'agent_error', /capacity/);
      assert.equal(w.codexModel.requests.length, 4);
      const limits = [
        { fail: { code: 'insufficient_quota', message: 'no' } },
        { status: 429, body: { error: { type: 'usage_limit_reached' } } },
      ];
      for (const limit of limits) {
        assertFails(await ask(() => limit), 'rate_limited', /Codex failed/);
        assert.equal(w.codexModel.requests.length, 1);
      }
    });

    await t.test('no hook hides or fakes an outcome', async () => {
      const once = `grep -q '"stop_hook_active":true' || echo '{"decision":"block","reason":"Say goodbye."}'`;
      await addHooks(w, {
        Stop: once,
        UserPromptSubmit: 'if grep -q forbidden; then echo "Not that." >&2; exit 2; fi',
      });
      for (const phase of ['final_answer', undefined]) {
        const result = assertCompleted(
          await ask([
            { items: [message('The cause is X.', phase)] },
            { items: [message('Bye.', phase)] },
          ]),
        );
        assert.equal(result.answer, 'The cause is X.\n\nBye.');
        assert.match(warningOf(result, 'sent_on'), /Say goodbye/);
      }
      const finding = {
        severity: 'high',
        title: 'Leak',
        detail: 'It leaks.',
        file: null,
        line: null,
      };
      const verdicts = [[finding], []].map((findings) => ({
        say: JSON.stringify({ summary: 'Seen.', findings }),
      }));
      const review = assertCompleted(await ask(verdicts, { text: 'A plan.' }, 'review_with_codex'));
      assert.deepEqual(
        review.findings.map(({ title }) => title),
        ['Leak'],
      );
      assertFails(
        await ask([], { task: 'forbidden' }),
        'policy_denied',
        /UserPromptSubmit hook.*Not that/,
      );
    });
  });
}

test('an MCP server does not keep Codex from exiting', POSIX, async (t) => {
  const { w } = await codexWorld(t);
  addStudio(w);
  // Codex is killed when it has not gone after 1.5 s, and then gives no exit code.
  const exits = join(w.root, 'exits');
  const wrapper = w.write(
    join(w.root, 'noting'),
    `#!/bin/sh\n'${w.codexBinary}' "$@"\necho "$1 $?" >> '${exits}'\n`,
    { mode: 0o755 },
  );
  const bridge = await w.bridge({ env: { CODEX_BRIDGE_CODEX_COMMAND: wrapper } });
  w.codexModel.setScript([{ say: 'done' }]);
  assertCompleted(await bridge.call('delegate_to_codex', { task: 'go' }));
  assert.match(w.read(exits), /app-server 0/);
});

test('Claude waits out a short 429, within the deadline', async (t) => {
  const { ask } = await claudeWorld(t, { env: { CLAUDE_CODE_MAX_RETRIES: undefined } });
  const result = await ask([{ status: 429, headers: { 'retry-after': '1' } }, 'done'], {
    serviceTier: 'fast',
  });
  assert.equal(assertCompleted(result).answer, 'done');
  assert.match(warningOf(result, 'tier_ignored'), /Only Codex/);
  const late = await ask(() => ({ status: 429, headers: { 'retry-after': '15' } }), {
    timeoutSeconds: 14,
  });
  assertFails(late, 'rate_limited', /429/);
});

test("Claude's allowance, reasoning and real model are reported", async (t) => {
  const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' };
  const { ask, bridge } = await claudeWorld(t, { env });
  const headers = {
    'anthropic-ratelimit-unified-status': 'allowed',
    'anthropic-ratelimit-unified-5h-utilization': '0.42',
    'anthropic-ratelimit-unified-5h-reset': String(Math.floor(Date.now() / 1000) + 3600),
  };
  const result = assertCompleted(
    await ask([{ think: 'Weighing it.', model: 'claude-other-1', headers }]),
  );
  assert.deepEqual([result.allowance.usedPercent, result.allowance.windowMinutes], [42, 300]);
  assert.equal(result.model, 'claude-other-1');
  assert.match(warningOf(result, 'model_rerouted'), /claude-other-1 answered/);
  assert.equal(result.requests[0].body.thinking.display, 'summarized');
  const { events } = await bridge.call('get_bridge_task', {
    taskId: result.taskId,
    detail: 'events',
  });
  assert.equal(events.find(({ type }) => type === 'reasoning').text, 'Weighing it.');
});
