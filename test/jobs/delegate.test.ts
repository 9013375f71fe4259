import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { addFilePatch, makePng } from '../support/codex-model.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf, kindOf } from '../support/results.ts';
import { ask, projectNames } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

const DONE = { say: 'done' };

for (const codex of CODEX_VERSIONS) {
  test(`delegating to the ${codex} Codex`, { skip: IS_WINDOWS }, async (t) => {
    const w = await createWorld(t, {
      codex,
      files: { 'a.txt': 'a\n', 'gone.txt': 'x\n', '.gitignore': '.env\n' },
    });
    let b = await w.bridge();
    let threadId = '';
    const followUp = (file, args) =>
      ask(w, b, [{ shell: `echo x > ${file}` }, DONE], 'continue_codex_task', {
        threadId,
        task: 'Again',
        ...args,
      });

    await t.test(
      'is read-only by default, tells what it does, and names its thread and model',
      async () => {
        const progress = [];
        const script = [{ shell: 'echo x > no.txt; echo seen' }, { say: 'The answer.' }];
        const onProgress = ({ message }) => progress.push(message);
        const result = await ask(
          w,
          b,
          script,
          'delegate_to_codex',
          { task: 'Look', effort: 'xhigh' },
          { onProgress },
        );
        const { taskId, durationMs, threadId: thread, resume, ...rest } = result;
        assert.ok(resume.includes(`codex resume ${thread}`));
        threadId = thread;
        assert.deepEqual(rest, {
          status: 'completed',
          agent: 'codex',
          transport: codex === 'old' ? 'mcp-server' : 'app-server',
          model: 'gpt-5.5',
          cwd: w.project,
          billing: 'other',
          grant: { writablePaths: [], network: false },
          answer: 'The answer.',
          changedFiles: [],
          usage: { inputTokens: 200, outputTokens: 20 },
        });
        assert.match(`${taskId} ${threadId} ${durationMs}`, /^[0-9a-f]{12} [0-9a-f-]{36} \d+$/);
        assert.deepEqual(JSON.parse(result.raw.content[0].text), result.raw.structuredContent);
        assert.equal(w.exists('no.txt'), false);
        assert.match(progress.join('\n'), /Codex is running: .*echo seen/);
        assert.equal(w.codexModel.requests.at(-1).body.reasoning.effort, 'xhigh');
      },
    );

    await t.test(
      'a follow-up widens, keeps and narrows the grant, also in a new bridge',
      async () => {
        const widened = await followUp('one.txt', { writablePaths: ['.'] });
        assert.deepEqual(
          [widened.threadId, widened.changedFiles],
          [threadId, [{ path: 'one.txt', change: 'added' }]],
        );
        assert.deepEqual(widened.usage, { inputTokens: 200, outputTokens: 20 });
        const { userTexts, body } = w.codexModel.requests.at(-1);
        assert.deepEqual(
          [userTexts.some((text) => text.endsWith('Look')), body.reasoning.effort],
          [true, 'xhigh'],
        );
        await b.close();
        b = await w.bridge();
        await followUp('two.txt', { effort: 'low' });
        assert.equal(w.codexModel.requests.at(-1).body.reasoning.effort, 'low');
        const narrowed = await followUp('three.txt', { writablePaths: [] });
        assert.deepEqual([narrowed.status, narrowed.grant.writablePaths], ['completed', []]);
        assert.deepEqual(
          ['two.txt', 'three.txt'].map((file) => w.exists(file)),
          [true, false],
        );
      },
    );

    await t.test(
      'reports what commands and patches changed, and leaves no placeholder',
      async () => {
        const before = projectNames(w);
        const script = [
          { shell: 'echo b >> a.txt; rm gone.txt; echo K=1 > .env' },
          { patch: addFilePatch('p.txt', 'p') },
          DONE,
        ];
        const result = await ask(w, b, script, 'delegate_to_codex', {
          task: 'Edit',
          writablePaths: ['.'],
        });
        assert.deepEqual(
          result.changedFiles.map(({ path, change }) => `${change} ${path}`),
          ['added .env', 'modified a.txt', 'deleted gone.txt', 'added p.txt'],
        );
        assert.deepEqual(
          projectNames(w),
          [...before.filter((name) => name !== 'gone.txt'), '.env', 'p.txt'].sort(),
        );
        const { diff } = await b.call('get_bridge_task', { taskId: result.taskId, detail: 'diff' });
        assert.match(diff, /\+\+\+ b\/a\.txt\n@@.*\n a\n\+b\n/);
      },
    );

    await t.test('a 500 KB prompt arrives whole and is in no command line', async () => {
      const task = `${'needle 你好 "$(x)" %PATH%\n'.repeat(20_000)}end`;
      let commands = [];
      const script = () => {
        commands = w.processes().map(({ command }) => command);
        return { say: 'I rewrote everything.' };
      };
      const result = await ask(w, b, script, 'delegate_to_codex', { task, writablePaths: ['.'] });
      assert.ok(w.codexModel.requests.at(-1).userTexts.at(-1).endsWith(task));
      assert.match(commands.join('\n'), /-server/);
      assert.doesNotMatch(commands.join('\n'), /needle/);
      assert.deepEqual([result.changedFiles, codesOf(result)], [[], ['no_changes']]);
    });

    await t.test(
      'model, images and outputSchema reach the model, and the answer is checked',
      async () => {
        const outputSchema = {
          type: 'object',
          properties: { n: { type: 'integer' } },
          required: ['n'],
        };
        const image = w.write('shot.png', makePng());
        const args = { task: 'Count', outputSchema, model: 'never-seen', images: ['shot.png'] };
        const result = await ask(w, b, [{ say: '{"n":3}' }], 'delegate_to_codex', args);
        const { body } = w.codexModel.requests.at(-1);
        assert.deepEqual(
          [result.output, result.model, body.model],
          [{ n: 3 }, 'never-seen', 'never-seen'],
        );
        assert.deepEqual(body.text.format.schema, { ...outputSchema, additionalProperties: false });
        assert.ok(JSON.stringify(body.input).includes(readFileSync(image, 'base64')));
        const unfit = await ask(w, b, [{ say: '{"n":"3"}' }], 'delegate_to_codex', {
          task: 'Count',
          outputSchema,
        });
        assert.deepEqual(
          [unfit.isError, kindOf(unfit), unfit.answer],
          [true, 'agent_error', '{"n":"3"}'],
        );
        assert.match(unfit.failure.message, /\$\.n must be of type integer/);
      },
    );
  });
}

test('a preview shows the plan, and it and every refusal start no task', async (t) => {
  const w = await createWorld(t, { files: { 'sub/a.txt': '' } });
  const b = await w.bridge();
  const args = { task: 'Go', cwd: 'sub', writablePaths: ['.'], timeoutSeconds: 90, preview: true };
  const { status, taskId, plan } = await b.call('delegate_to_codex', args);
  assert.deepEqual(
    [status, taskId, plan.args[0], plan.cwd, plan.grant, plan.model, plan.timeoutSeconds],
    [
      'preview',
      undefined,
      'app-server',
      w.path('sub'),
      { writablePaths: ['.'], network: false },
      'gpt-5.5',
      90,
    ],
  );
  assert.match(plan.command, /codex(\.exe)?$/);

  const refusals = [
    [
      'delegate_to_codex',
      { task: 'x'.repeat(1_000_001) },
      'invalid_request',
      /1,000,001 .*limit is 1,000,000/,
    ],
    ['delegate_to_codex', { task: 'Go', efort: 'xhigh' }, 'invalid_request', /Unknown key "efort"/],
    ['delegate_to_codex', { task: ' ' }, 'invalid_request', /"task" is empty/],
    [
      'delegate_to_codex',
      { task: 'Go', outputSchema: { required: 'n' } },
      'invalid_request',
      /"required" must be/,
    ],
    [
      'continue_codex_task',
      { task: 'Go', threadId: '../x' },
      'not_found',
      /no record of the thread/,
    ],
  ];
  for (const [tool, wrong, kind, message] of refusals) {
    const result = await b.call(tool, wrong);
    assert.deepEqual(
      [result.isError, result.status, kindOf(result), !!result.next],
      [true, 'failed', kind, true],
    );
    assert.match(result.failure.message, message);
  }
  assert.deepEqual([w.codexModel.requests, (await b.call('get_bridge_task')).tasks], [[], []]);
});

test('a model in code mode is followed like any other', { skip: IS_WINDOWS }, async (t) => {
  const w = await createWorld(t, {
    codexHome: { model: null },
    codexScript: [{ shell: 'echo x > a.txt' }, DONE],
  });
  const progress = [];
  const onProgress = ({ message }) => progress.push(message);
  const result = await (await w.bridge()).call(
    'delegate_to_codex',
    { task: 'Go', writablePaths: ['.'] },
    { onProgress },
  );
  const [{ codeMode, body }] = w.codexModel.requests;
  assert.deepEqual(
    [codeMode, result.model, result.answer, result.changedFiles.length],
    [true, body.model, 'done', 1],
  );
  assert.match(progress.join('\n'), /is running: .*a\.txt/);
});

test('with no Codex, the call is an error and has no answer', async (t) => {
  const w = await createWorld(t, { codex: false });
  const result = await (await w.bridge()).call('delegate_to_codex', { task: 'Go' });
  assert.deepEqual(
    [result.isError, kindOf(result), result.answer],
    [true, 'agent_unavailable', undefined],
  );
});
