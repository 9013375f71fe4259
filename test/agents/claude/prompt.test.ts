import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { IS_WINDOWS } from '../../support/machine.ts';
import { claudeBridge, claudeWorld } from './helpers.ts';

test('what Claude is told', async (t) => {
  const files = { 'CLAUDE.md': '\uFEFFUse tabs.\r\n', 'app/.claude/CLAUDE.md': 'Use 猫 names.\n' };
  const { w, ask } = await claudeWorld(t, { files });
  const outside = w.write('../outside.md', 'words from outside');

  await t.test("the project's guides, also from a folder below the repository's top", async () => {
    const inApp = await claudeBridge(w, { cwd: w.path('app') });
    assert.match(
      (await inApp.ask(['ok'])).requests[0].text,
      /<guide>\nUse tabs\..*Use 猫 names\./s,
    );
  });

  await t.test(
    'no file from outside, by a link, a mention or a read',
    { skip: IS_WINDOWS },
    async () => {
      symlinkSync(outside, w.path('app/CLAUDE.md'));
      const task = `See @${outside} and @../../outside.md`;
      const { requests, declined } = await ask([{ call: 'Read', input: { file_path: outside } }], {
        task,
        cwd: 'app',
      });
      assert.ok(requests[0].text.includes(task));
      assert.doesNotMatch(JSON.stringify(requests.at(-1).body), /words from outside/);
      assert.deepEqual(declined, [`Read: ${outside}`]);
    },
  );

  await t.test('a task or a model that looks like a command stays text', async () => {
    const result = await ask(['from the model'], {
      task: '/context',
      model: '--dangerously-skip-permissions',
    });
    assert.deepEqual(
      [result.answer, result.requests[0].body.model],
      ['from the model', '--dangerously-skip-permissions'],
    );
  });

  await t.test(
    'a schema of any dialect, also one for a list or with a keyword of its own',
    async () => {
      const outputSchema = {
        $schema: 'https://json-schema.org/draft/2020-12/schema',
        type: 'object',
        required: ['n'],
      };
      assert.deepEqual(
        (await ask([{ call: 'StructuredOutput', input: { n: 1 } }], { outputSchema })).output,
        { n: 1 },
      );
      const forList = { outputSchema: { type: 'array', 'x-note': 1 } };
      const script = [{ call: 'StructuredOutput', input: { __value: [1] } }];
      assert.deepEqual((await ask(script, forList)).output, [1]);
    },
  );

  await t.test('the command line takes --agent claude', async () => {
    w.claudeModel.setScript(['from the model']);
    const { code, stdout, stderr } = await w.cli(['run', '--agent', 'claude', 'explain this']);
    assert.equal(code, 0, stderr);
    assert.match(stdout, /from the model/);
  });
});
