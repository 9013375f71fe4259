import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf } from '../support/results.ts';
import { ask, escalate, finished, newestTaskId } from '../support/tasks.ts';
import { until } from '../support/wait.ts';
import { createWorld } from '../support/world.ts';

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex asks to leave its sandbox`, { skip: IS_WINDOWS }, async (t) => {
    const w = await createWorld(t, { codex });
    const questions = [];
    let reply = () => ({ action: 'accept', content: {} });
    const onRequest = (_method, { message }) => {
      questions.push(message);
      return reply();
    };
    const asking = await w.bridge({ capabilities: { elicitation: {} }, onRequest });
    const attempt = (bridge, name, args = {}) =>
      ask(w, bridge, [escalate(`echo x > ../${name}`), { say: 'done' }], 'delegate_to_codex', {
        task: 'Go',
        writablePaths: ['.'],
        ...args,
      });
    const assertDeclined = (result, name) => {
      assert.deepEqual(
        [result.status, result.approved, w.exists(`../${name}`)],
        ['completed', undefined, false],
      );
      assert.match(result.declined.join('|'), new RegExp(`^run: [^|]*${name}[^|]*$`));
      assert.ok(codesOf(result).includes('declined'));
    };

    await t.test('a host that cannot ask declines at once', async () => {
      assertDeclined(await attempt(await w.bridge(), 'mute'), 'mute');
    });

    await t.test('the user is not asked about a read-only or a background task', async () => {
      assertDeclined(await attempt(asking, 'reader', { writablePaths: [] }), 'reader');
      assertDeclined(
        await finished(asking, await attempt(asking, 'behind', { background: true })),
        'behind',
      );
      assert.deepEqual(questions, []);
    });

    await t.test('yes runs the command, and no does not', async () => {
      const result = await attempt(asking, 'yes');
      assert.deepEqual(
        [result.status, result.declined, w.read('../yes')],
        ['completed', undefined, 'x\n'],
      );
      assert.match(
        `${questions}|${result.approved}`,
        /^Codex asks .* to run: .*\/yes.*\|run: .*\/yes/,
      );
      reply = () => ({ action: 'decline' });
      assertDeclined(await attempt(asking, 'no'), 'no');
    });

    await t.test(
      'a question masks a secret, but never code that the user would be approving',
      async () => {
        const script = [
          escalate('DB_PASSWORD=hunter2 true'),
          escalate('DB_PASSWORD=x$(date) true'),
          { say: 'done' },
        ];
        await ask(w, asking, script, 'delegate_to_codex', { task: 'Go', writablePaths: ['.'] });
        assert.match(
          questions.slice(-2).join('\n'),
          /PASSWORD=\[REDACTED\] true.*\n.*PASSWORD=x\$\(date\) true/,
        );
      },
    );

    await t.test('a task that waits for an answer says so, and can be cancelled', async () => {
      reply = () => new Promise(() => {});
      const asked = questions.length;
      const call = attempt(asking, 'never');
      await until(() => questions[asked]);
      const taskId = await newestTaskId(asking);
      await until(async () =>
        /approval/.test((await asking.call('get_bridge_task', { taskId })).lastActivity.what),
      );
      await asking.call('cancel_bridge_task', { taskId });
      assert.deepEqual([(await call).status, w.exists('../never')], ['cancelled', false]);
      assert.ok(
        asking.messages.some(({ method }) => method === 'notifications/cancelled'),
        'the question is withdrawn',
      );
    });
  });
}
