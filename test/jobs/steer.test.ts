import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { asks, codexWorld } from '../agents/codex/helpers.ts';
import { POSIX } from '../support/machine.ts';
import { createRandom } from '../support/random.ts';
import { assertCompleted, warningOf } from '../support/results.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

const ROUNDS = Number(process.env.STEER_ROUNDS ?? 4);
const TURN_MS = 400;

for (const [agent, codex] of [
  ['codex', 'new'],
  ['codex', 'old'],
  ['claude', 'new'],
]) {
  test(`steering ${agent === 'claude' ? 'Claude' : `the ${codex} Codex`}`, POSIX, async (t) => {
    const w = await createWorld(t, { codex, files: { 'a.txt': 'a\n' } });
    const model = agent === 'codex' ? w.codexModel : w.claudeModel;
    const [bridge, other] = await Promise.all(
      [1, 2].map(() => w.bridge({ args: ['--agents', agent] })),
    );
    const wasSent = (text) =>
      model.requests.some(({ body }) => JSON.stringify(body).includes(text));
    const steer = (taskId, message) => other.call('steer_bridge_task', { taskId, message });
    const end = (taskId) => bridge.call('get_bridge_task', { taskId, waitSeconds: 120 });
    async function start(script, args) {
      const asked = model.requests.length;
      model.setScript(script);
      const { taskId } = await bridge.call(`delegate_to_${agent}`, {
        task: 'go',
        background: true,
        ...args,
      });
      await until(() => model.requests.length > asked);
      return taskId;
    }
    const look =
      agent === 'codex'
        ? { shell: 'cat a.txt' }
        : { call: 'Read', input: { file_path: w.path('a.txt') } };

    await t.test(
      'a message from another process reaches the running turn, and a slash stays text',
      async () => {
        const taskId = await start(() =>
          wasSent('/clear and use tabs') ? { say: 'Tabs.' } : { ...look, delayMs: 100 },
        );
        assert.equal((await steer(taskId, '/clear and use tabs')).delivered, true);
        const result = assertCompleted(await end(taskId));
        assert.equal(result.answer, 'Tabs.');
        assert.deepEqual(
          result.steers.map(({ delivered }) => delivered),
          [true],
        );
        const late = await steer(taskId, 'too late');
        assert.deepEqual(
          [late.delivered, late.isError, late.threadId],
          [false, false, result.threadId],
        );
        assert.match(late.next, new RegExp(`continue_${agent}_task`));
      },
    );

    await t.test('at any moment it is delivered or reported', async () => {
      const random = createRandom(16);
      const counts = { true: 0, false: 0 };
      for (let round = 0; round < ROUNDS; round++) {
        const message = `message ${round}.`;
        const taskId = await start(() => ({
          say: wasSent(message) ? 'Heard.' : 'Done.',
          delayMs: TURN_MS,
        }));
        // The inbox is read every 100 ms, so these moments lie on both sides of the turn's end.
        await sleep(TURN_MS - 200 + random.int(0, 300));
        const { delivered } = await steer(taskId, message);
        const { answer } = assertCompleted(await end(taskId));
        assert.deepEqual(
          [wasSent(message), answer.endsWith('Heard.')],
          [delivered, delivered],
          message,
        );
        counts[delivered]++;
      }
      t.diagnostic(`delivered ${counts.true}, reported as late ${counts.false}`);
    });

    await t.test(
      'during the checks it starts one more turn, and the checks run again',
      async () => {
        const gate = w.path('open');
        const checks = [['sh', '-c', `until [ -e '${gate}' ]; do sleep 0.05; done`]];
        const taskId = await start([{ say: 'First.' }, { say: 'Second.' }], { checks });
        const now = () => bridge.call('get_bridge_task', { taskId });
        await until(async () => /Running the check/.test((await now()).lastActivity?.what));
        const steered = steer(taskId, 'one more thing');
        await until(async () => (await now()).steers);
        w.write(gate, '');
        assert.equal((await steered).delivered, true);
        const { answer, repairs } = assertCompleted(await end(taskId));
        assert.deepEqual(
          [answer, repairs, wasSent('one more thing')],
          ['First.\n\nSecond.', 0, true],
        );
      },
    );
  });
}

test('a message that a cancelled task never got is named in its result', POSIX, async (t) => {
  const { bridge, ask } = await codexWorld(t);
  const { taskId } = await ask([{ say: 'done' }], { background: true, checks: [['sleep', '100']] });
  const now = () => bridge.call('get_bridge_task', { taskId });
  await until(async () => /Running the check/.test((await now()).lastActivity?.what));
  const steered = bridge.call('steer_bridge_task', { taskId, message: 'use tabs' });
  await until(async () => (await now()).steers);
  const result = await bridge.call('cancel_bridge_task', { taskId });
  assert.match(warningOf(result, 'steer_not_delivered'), /use tabs/);
  assert.equal((await steered).delivered, false);
});

const waitingFor = (text) => (request, index) => {
  if (index === 0) return asks('Which port?', ['80', '443']);
  return request.userTexts.join().includes(text)
    ? { say: 'Port set.' }
    : { shell: 'true', delayMs: 100 };
};

test('a question ends a wait on a background task, and a steer answers it', POSIX, async (t) => {
  const { bridge, ask, sent } = await codexWorld(t, { codexHome: { model: null } });
  const { taskId } = await ask(waitingFor('Take 443'), { background: true });
  const asking = await bridge.call('get_bridge_task', { taskId, waitSeconds: 600 });
  assert.deepEqual([asking.status, asking.questions[0].question], ['running', 'Which port?']);
  assert.match(asking.next, /steer_bridge_task/);
  assert.match(sent(), /a reply may come/);
  await bridge.call('steer_bridge_task', { taskId, message: 'Take 443' });
  const result = assertCompleted(
    await bridge.call('get_bridge_task', { taskId, waitSeconds: 600 }),
  );
  assert.equal(result.questions, undefined);
});

test(
  'a foreground task puts a question to the user, and ends if nobody answers',
  POSIX,
  async (t) => {
    const replies = [{ action: 'accept', content: { answer: '8443' } }, new Promise(() => {})];
    const forms = [];
    const onRequest = (_method, form) => {
      forms.push(form);
      return replies.shift();
    };
    const { ask } = await codexWorld(
      t,
      { codexHome: { model: null } },
      { onRequest, capabilities: { elicitation: {} } },
    );
    const answered = assertCompleted(await ask(waitingFor('8443')));
    assert.deepEqual(
      [answered.questions, forms[0].message],
      [undefined, 'Codex asks: Which port?'],
    );
    const unanswered = assertCompleted(await ask([asks('Which host?'), { say: 'I chose.' }]));
    assert.deepEqual(
      unanswered.questions.map(({ question }) => question),
      ['Which host?'],
    );
  },
);

test('a message during the pause before a retry reaches the retried turn', POSIX, async (t) => {
  const { bridge, ask } = await codexWorld(t, { env: { CODEX_BRIDGE_WAITS: '{"retryMs":1500}' } });
  const script = ({ userTexts }, index) => {
    if (index === 0) return { fail: { code: 'server_is_overloaded', message: 'busy' } };
    return userTexts.join().includes('use tabs') ? { say: 'Tabs.' } : { shell: 'true' };
  };
  const { taskId } = await ask(script, { background: true, timeoutSeconds: 30 });
  const now = (more) => bridge.call('get_bridge_task', { taskId, ...more });
  await until(async () => (await now()).warnings);
  await bridge.call('steer_bridge_task', { taskId, message: 'use tabs' });
  assert.equal(assertCompleted(await now({ waitSeconds: 60 })).answer, 'Tabs.');
});
