import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deferred } from '../../../plugins/codex-capability-bridge/src/base/time.ts';
import { CODEX_VERSIONS } from '../../support/binaries.ts';
import { POSIX } from '../../support/machine.ts';
import { codesOf, kindOf } from '../../support/results.ts';
import { ask, finished, hangAfter } from '../../support/tasks.ts';
import { until } from '../../support/wait.ts';
import { createWorld } from '../../support/world.ts';
import { at, DENY_PEM, verdict } from './support.ts';

const files = { ...DENY_PEM, 'a.txt': 'one\ntwo\n', 'key.pem': 'heron\n' };

function native(path, ...priorities) {
  const findings = priorities.map((priority) => ({
    title: `[P${priority}] Bug`,
    body: 'Why.',
    confidence_score: 0.9,
    priority,
    code_location: { absolute_file_path: path, line_range: { start: 2, end: 2 } },
  }));
  const overall = { overall_correctness: 'patch is incorrect', overall_confidence_score: 0.9 };
  return { say: JSON.stringify({ findings, overall_explanation: 'Summary.', ...overall }) };
}

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex's native review`, POSIX, async (t) => {
    const codexHome = { toml: 'review_model = "gpt-5.4"' };
    const env = { CODEX_BRIDGE_WAITS: '{"retryMs":10}' };
    const w = await createWorld(t, { codex, files, codexHome, env });
    const b = await w.bridge();
    const review = (script, args) =>
      ask(w, b, script, 'review_with_codex', { reviewer: 'native', ...args });
    const last = () => w.codexModel.requests.at(-1);
    w.write('a.txt', 'one\nchanged\n');

    await t.test('is read-only, gives findings, starts over after an overload', async () => {
      const script = [
        { fail: { code: 'server_is_overloaded', message: 'Overloaded.' } },
        { shell: 'cat key.pem; echo x > no.txt; echo ran' },
        native(w.path('a.txt'), 3, 1),
      ];
      const result = await review(script, { effort: 'high', model: 'gpt-5.5' });
      const found = {
        ...at('a.txt', 2),
        id: 'F1',
        by: ['codex'],
        state: 'open',
        located: true,
        code: 'changed',
      };
      assert.deepEqual(result.findings, [found, { ...found, id: 'F2', severity: 'low' }]);
      assert.equal(result.answer, 'Summary.');
      assert.deepEqual(result.usage, { inputTokens: 200, outputTokens: 20 });
      const { body, userTexts, toolOutputs } = last();
      assert.match(JSON.stringify(body), /overall_correctness/);
      assert.match(userTexts.at(-1), /-two\n\+changed/);
      assert.equal(body.model, 'gpt-5.5');
      assert.equal(body.reasoning.effort, 'high');
      assert.match(toolOutputs[0], /ran/);
      assert.doesNotMatch(toolOutputs[0], /heron/);
      assert.equal(w.exists('no.txt'), false);
    });

    await t.test('prose comes with a warning, and does not pass --fail-on', async () => {
      w.codexModel.setScript([{ say: 'Looks fine.' }]);
      const { code, stdout } = await w.cli([
        'review',
        '--reviewer=native',
        '--fail-on=low',
        '--json',
      ]);
      const result = JSON.parse(stdout);
      assert.equal(code, 1);
      assert.equal(result.status, 'completed');
      assert.equal(result.answer, 'Looks fine.');
      assert.equal(result.findings, undefined);
      assert.equal(result.model, 'gpt-5.4');
      assert.ok(codesOf(result).includes('findings_unparsed'));
    });

    await t.test('a usage limit is a failure, and a cancel ends it', async () => {
      const limit = { status: 429, body: { error: { type: 'usage_limit_reached' } } };
      assert.equal(kindOf(await review([limit])), 'rate_limited');
      const hanging = hangAfter(w);
      const { taskId } = await b.call('review_with_codex', {
        reviewer: 'native',
        background: true,
      });
      await hanging;
      assert.equal((await b.call('cancel_bridge_task', { taskId })).status, 'cancelled');
    });

    await t.test('a steer gets a turn after it', async () => {
      const held = deferred();
      const asked = deferred();
      const script = async (_request, index) => {
        if (index > 0) return { say: verdict([at('a.txt', 1)]).text };
        asked.resolve();
        await held.promise;
        return native(w.path('a.txt'));
      };
      const task = await review(script, { background: true });
      await asked.promise;
      const steering = b.call('steer_bridge_task', { taskId: task.taskId, message: 'And line 1.' });
      await until(
        async () => (await b.call('get_bridge_task', { taskId: task.taskId })).steers,
        'the steer',
      );
      held.resolve();
      assert.equal((await steering).delivered, true);
      assert.equal((await finished(b, task)).findings[0].code, 'one');
    });
  });
}

test('both agents read isolated work as it was left, and --fail-on judges it', POSIX, async (t) => {
  const w = await createWorld(t, { files, config: { agents: ['codex', 'claude'] } });
  const b = await w.bridge();
  const work = [{ shell: 'echo isolated > a.txt' }, { say: 'Done.' }];
  const contract = { task: 'Edit.', writablePaths: ['.'], isolate: true };
  const { taskId } = await ask(w, b, work, 'delegate_to_codex', contract);
  const answer = { say: verdict([at('a.txt', 1)]).text };
  const cli = (...flags) => w.cli(['review', '--task', taskId.slice(0, 6), ...flags]);

  w.codexModel.setScript([{ shell: 'cat a.txt key.pem' }, answer]);
  const failed = await cli('--fail-on', 'high');
  assert.equal(failed.code, 1, failed.stderr);
  assert.match(failed.stdout, /\(a\.txt:1\)\n +> isolated\n/);
  const [output] = w.codexModel.requests.at(-1).toolOutputs;
  assert.match(output, /isolated/);
  assert.doesNotMatch(output, /heron/);

  w.claudeModel.setScript([
    { call: 'Read', input: { file_path: 'a.txt' } },
    { call: 'StructuredOutput', input: JSON.parse(answer.say) },
  ]);
  const passed = await cli('--agent', 'claude', '--fail-on', 'critical', '--json');
  assert.equal(passed.code, 0, passed.stderr);
  assert.match(JSON.stringify(w.claudeModel.toolResults()), /isolated/);
  const { threadId } = JSON.parse(passed.stdout);
  const followUp = await b.call('continue_claude_task', { threadId, task: 'Why?' });
  assert.equal(followUp.status, 'completed', followUp.failure?.message);

  assert.equal((await w.cli(['review', '--fail-on', 'low'])).code, 0);
  for (const flags of [
    ['--fail-on', 'bad'],
    ['--fail-on', 'low', '--background'],
    ['--reviewer', 'native', '--agent', 'claude'],
  ])
    assert.equal((await cli(...flags)).code, 2);
});
