// Ordinary requests, on the real CLIs: schemas, half characters, the project's rules.

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { test } from 'node:test';
import { claudeWorld } from '../agents/claude/helpers.ts';
import { GENERATED } from '../base/generated-schemas.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { codesOf } from '../support/results.ts';
import { ask } from '../support/tasks.ts';
import { createWorld } from '../support/world.ts';

const DONE = [{ say: 'done' }];
const timesIn = (request, text) => JSON.stringify(request.body).split(text).length - 1;

test('Codex takes what zod and pydantic generate', async (t) => {
  const w = await createWorld(t);
  const bridge = await w.bridge();
  for (const { name, schema, output, strict } of GENERATED) {
    const script = [{ say: JSON.stringify(strict) }];
    const result = await ask(w, bridge, script, 'delegate_to_codex', {
      task: 'Fill.',
      outputSchema: schema,
    });
    assert.deepEqual(result.output, output, `${name}: ${result.failure?.message}`);
    assert.deepEqual(JSON.parse(result.answer), output);
  }

  await t.test('the scripted model refuses a schema that is not strict', async () => {
    const file = w.write(
      '../schema.json',
      '{"type":"object","properties":{"n":{"type":"integer"}}}',
    );
    w.codexModel.setScript(DONE);
    const { code, stderr } = await w.codex(['exec', '--output-schema', file, 'Count.']);
    assert.equal(code, 1);
    assert.match(stderr, /'additionalProperties' is required/);
  });
});

test('Claude takes what zod and pydantic generate', async (t) => {
  const { ask: askClaude } = await claudeWorld(t);
  // One run for all, since each start of Claude Code takes seconds.
  const moved = (schema, name) =>
    JSON.parse(JSON.stringify(schema).replaceAll('"#/', `"#/$defs/${name}/`));
  const keyed = (make) =>
    Object.fromEntries(GENERATED.map((sample, index) => [`s${index}`, make(sample, `s${index}`)]));
  const outputSchema = {
    type: 'object',
    properties: keyed((_sample, key) => ({ $ref: `#/$defs/${key}` })),
    $defs: keyed(({ schema }, key) => moved(schema, key)),
  };
  const input = keyed(({ output }) => output);
  const result = await askClaude([{ call: 'StructuredOutput', input }], { outputSchema });
  assert.deepEqual(result.output, input, result.failure?.message);
});

for (const codex of CODEX_VERSIONS) {
  test(`half an emoji anywhere in a request does not hang a task (${codex} Codex)`, async (t) => {
    const w = await createWorld(t, { codex });
    const bridge = await w.bridge();
    const half = 'a\ud83d b';
    const whole = 'a\ufffd b';
    const call = (script, args) =>
      ask(w, bridge, script, 'delegate_to_codex', {
        task: `${half} 😀`,
        timeoutSeconds: 30,
        ...args,
      });

    const check = [process.execPath, '-p', `"${half}"`];
    const result = await call(DONE, {
      writablePaths: [half],
      acceptanceCriteria: [half],
      checks: [check],
    });
    assert.equal(result.status, 'completed', result.failure?.message);
    assert.ok(w.codexModel.requests.at(-1).userTexts.at(-1).endsWith(`${whole} 😀`));

    const outputSchema = { properties: { [half]: { enum: [half] } }, required: [half] };
    const { output } = await call([{ say: JSON.stringify({ [whole]: whole }) }], { outputSchema });
    assert.deepEqual(output, { [whole]: whole });
  });
}

test('the command line refuses input that is not UTF-8, by name', async (t) => {
  const w = await createWorld(t, { codexScript: DONE });
  const latin = Buffer.from('café', 'latin1');
  const file = w.write('../latin.txt', latin);
  for (const [args, source] of [
    [['run', '-'], 'Standard input'],
    [['run', '--contract', file], file],
    [['review', '--plan', file], file],
  ]) {
    const { stdout } = await w.cli([...args, '--json'], { input: latin });
    assert.deepEqual(JSON.parse(stdout).failure, {
      kind: 'invalid_request',
      message: `${source} is not UTF-8 text.`,
    });
  }
  assert.deepEqual(w.codexModel.requests, []);
  assert.equal((await w.cli(['run', '-'], { input: '\uFEFFcafé' })).code, 0);
  assert.match(w.codexModel.requests[0].userTexts.at(-1), /\ncafé$/);
});

test("Codex gets the project's rules, each once", async (t) => {
  const files = {
    'CLAUDE.md': '\uFEFFtop-rule\r\nsecond line\r\n',
    'app/AGENTS.md': 'app-rule',
    'app/CLAUDE.md': 'only-for-claude',
    'app/src/.claude/CLAUDE.md': 'src-rule',
    'app/src/a.js': '',
    'app/copy/CLAUDE.md': 'app-rule\n',
    'other/CLAUDE.md': 'other-rule',
    '.gitignore': '/local/AGENTS.md\n',
    'local/AGENTS.md': 'ignored-rule',
    'local/a.js': '',
    'long/CLAUDE.md': 'long-rule '.repeat(30_000),
  };
  const w = await createWorld(t, { files });
  const bridge = await w.bridge();
  const call = async (args, tool = 'delegate_to_codex') => {
    const result = await ask(w, bridge, DONE, tool, { task: 'Work.', ...args });
    assert.equal(result.status, 'completed', result.failure?.message);
    const request = w.codexModel.requests.at(-1);
    const counts = (...texts) =>
      Object.fromEntries(texts.map((text) => [text, timesIn(request, text)]));
    return { result, request, counts };
  };

  await t.test('from the top down to the granted paths, and not again in a follow-up', async () => {
    const expected = {
      'top-rule': 1,
      'app-rule': 1,
      'src-rule': 1,
      'only-for-claude': 0,
      'other-rule': 0,
    };
    const first = await call({ cwd: 'app', writablePaths: ['src/a.js', 'copy'] });
    assert.deepEqual(first.counts(...Object.keys(expected)), expected);
    assert.ok(first.request.userTexts.at(-1).includes('<guide>\ntop-rule\nsecond line\n</guide>'));
    const next = await call({ threadId: first.result.threadId }, 'continue_codex_task');
    assert.deepEqual(next.counts(...Object.keys(expected)), expected);
  });

  await t.test('in a worktree, also those that git ignores', async () => {
    const { counts } = await call({ cwd: 'local', isolate: true });
    assert.deepEqual(counts('top-rule', 'ignored-rule'), { 'top-rule': 1, 'ignored-rule': 1 });
  });

  await t.test('a file that is too long is named', async () => {
    const { result, counts } = await call({ cwd: 'long' });
    assert.deepEqual(counts('long-rule', 'need of CLAUDE.md'), {
      'long-rule': 0,
      'need of CLAUDE.md': 1,
    });
    assert.deepEqual(codesOf(result), ['rules_not_quoted']);
  });

  await t.test('no file from outside the project', { skip: IS_WINDOWS }, async () => {
    w.write('linked/a.js', '');
    symlinkSync(w.write('../outside.md', 'outside-rule'), w.path('linked/CLAUDE.md'));
    assert.deepEqual((await call({ cwd: 'linked' })).counts('outside-rule'), { 'outside-rule': 0 });
  });

  await t.test("not twice where the user's Codex reads CLAUDE.md by itself", async () => {
    const config = `${w.codexHome}/config.toml`;
    w.write(config, `project_doc_fallback_filenames = ["CLAUDE.md"]\n${w.read(config)}`);
    assert.deepEqual((await call({})).counts('top-rule'), { 'top-rule': 1 });
  });
});

test('Claude gets an AGENTS.md where there is no CLAUDE.md, or one that imports it', async (t) => {
  const files = {
    'AGENTS.md': 'top-rule',
    'a/CLAUDE.md': 'See @AGENTS.md.',
    'a/AGENTS.md': 'imported-rule',
    'a/b/CLAUDE.md': 'own-rule',
    'a/b/AGENTS.md': 'only-for-codex',
  };
  const { ask: askClaude } = await claudeWorld(t, { files });
  const [request] = (await askClaude(['ok'], { cwd: 'a/b' })).requests;
  const expected = { 'top-rule': 1, 'imported-rule': 1, 'own-rule': 1, 'only-for-codex': 0 };
  const counts = Object.keys(expected).map((text) => [text, timesIn(request, text)]);
  assert.deepEqual(Object.fromEntries(counts), expected);
});

for (const codex of ['new', 'old']) {
  test(`the user's own AGENTS.md reaches the ${codex} Codex in a project that has none`, async (t) => {
    const w = await createWorld(t, { codex });
    w.write(`${w.codexHome}/AGENTS.md`, 'users-rule');
    const bridge = await w.bridge();
    const counts = async () => {
      await ask(w, bridge, DONE, 'delegate_to_codex', { task: 'Work.' });
      const request = w.codexModel.requests.at(-1);
      return { user: timesIn(request, 'users-rule'), project: timesIn(request, 'top-rule') };
    };
    assert.deepEqual(await counts(), { user: 1, project: 0 });
    w.write('AGENTS.md', 'top-rule');
    assert.deepEqual(await counts(), { user: 1, project: 1 });
  });
}
