import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PLUGIN_DIR, REPO_ROOT } from '../support/binaries.ts';
import { makePng } from '../support/codex-model.ts';
import { readPicture } from '../support/pictures.ts';
import { createWorld } from '../support/world.ts';
import { askForCat, CAN_DRAW, CAT_REQUESTS, PLUGIN, resultIn, SERVER_RULE } from './cat-request.ts';

const COMMANDS = [
  'cancel',
  'delegate',
  'doctor',
  'gate',
  'handover',
  'race',
  'review',
  'settle',
  'status',
  'ui',
];
const skillText = (name) => readFileSync(join(PLUGIN_DIR, 'skills', name, 'SKILL.md'), 'utf8');
const sourceText = (path) => readFileSync(join(PLUGIN_DIR, 'src', path), 'utf8');

for (const [codex, transport, request] of [
  ['old', 'mcp-server', CAT_REQUESTS[0]],
  ['new', 'app-server', CAT_REQUESTS[1]],
]) {
  test(`"${request}" ends in a PNG through Claude Code and the ${codex} Codex`, async (t) => {
    const w = await createWorld(t, {
      ...CAN_DRAW,
      codex,
      codexModel: { png: makePng(1536, 1024) },
      name: '我的 project',
    });
    const { result, events } = await askForCat(w, request, 'output/猫.png');
    assert.deepEqual(w.claudeModel.problems, []);
    assert.equal(result.result, `The picture is at ${w.path('output/猫.png')}`);
    assert.deepEqual(w.read('output/猫.png', null), w.codexModel.png);
    const shown = w.claudeModel.toolResults().at(-1);
    assert.equal(resultIn(shown).transport, transport);
    const previews = shown.blocks.filter(({ type }) => type === 'image');
    assert.deepEqual(
      previews.map(({ source }) => readPicture(Buffer.from(source.data, 'base64')).size),
      ['768x512'],
    );
    const line = `Picture: ${w.path('output/猫.png')} (1536x1024)`;
    assert.ok(
      events.some((event) => event.type === 'system' && JSON.stringify(event).includes(line)),
    );
    assert.ok(w.codexModel.requests[0].userTexts.join('\n').includes(request));

    const [first, second] = w.claudeModel.requests;
    for (const trigger of CAT_REQUESTS)
      assert.ok(`${first.system}${first.text}`.includes(trigger), trigger);
    assert.match(second.text, /Never answer in Codex's place/);
    assert.ok(second.text.includes(`"${PLUGIN_DIR}/server.mjs" doctor`));
  });
}

test('the hook is silent, and succeeds, on whatever it cannot use', async (t) => {
  const w = await createWorld(t, { git: false });
  const responses = ['Connection closed', '{"status":"running"}', '{"artifacts":7}', null];
  const events = responses.map((response) => JSON.stringify({ tool_response: response }));
  for (const input of ['', 'null', ...events]) {
    const ended = await w.cli(['internal-hook', 'outcome'], { input });
    assert.deepEqual(ended, { code: 0, signal: null, stdout: '', stderr: '' }, input);
  }
});

test('a copy of the plugin folder loads its commands, and one runs its tool with no prompt', async (t) => {
  const claudeScript = [{ call: 'get_bridge_task', input: { taskId: 'abcdef012345' } }, 'None.'];
  const w = await createWorld(t, { claudeScript });
  const copy = join(w.root, 'plugin copy');
  cpSync(PLUGIN_DIR, copy, { recursive: true, filter: (path) => path !== join(PLUGIN_DIR, 'src') });
  const { events, result } = await w.claude(
    ['--plugin-dir', copy],
    `/${PLUGIN}:status abcdef012345`,
  );
  const loaded = events.find(({ subtype }) => subtype === 'init').slash_commands;
  assert.deepEqual(
    loaded.filter((name) => name.startsWith(PLUGIN)).sort(),
    [...COMMANDS, 'use-codex'].map((name) => `${PLUGIN}:${name}`),
  );
  assert.match(w.claudeModel.requests[0].text, /names here: abcdef012345/);
  assert.deepEqual(result.permission_denials, []);
  const [{ isError, text }] = w.claudeModel.toolResults();
  assert.deepEqual([isError, JSON.parse(text).failure.kind], [true, 'not_found']);
});

test('the skills name only tools, arguments and fields that exist, and cover every tool and failure', async (t) => {
  const w = await createWorld(t, { git: false });
  const { tools } = await (await w.bridge()).request('tools/list');
  const names = tools.map(({ name }) => name);
  const kinds = /type FailureKind =([^;]+)/.exec(sourceText('base/errors.ts'))[1].match(/\w+/g);
  const fields = [
    'tasks/result.ts',
    'base/errors.ts',
    'catalog/capabilities.ts',
    'doctor/doctor.ts',
    'agents/diagnosis.ts',
  ].flatMap((path) => sourceText(path).match(/\w+(?=\??: )|(?<=')\w+(?=')/g));
  const keysIn = ({ properties = {}, items }) => [
    ...Object.entries(properties).flatMap(([key, schema]) => [key, ...keysIn(schema)]),
    ...(items ? keysIn(items) : []),
  ];
  const options = tools.flatMap(({ inputSchema }) => keysIn(inputSchema));
  const known = new Set([
    ...names,
    ...options,
    ...fields,
    'nextOffset',
    'node',
    'on',
    'off',
    'omitted',
    'search_codex_skills',
    'describe_codex_skill',
  ]);
  for (const skill of readdirSync(join(PLUGIN_DIR, 'skills'))) {
    const text = skillText(skill);
    for (const [, word] of text.matchAll(/`(\w+)(?:: [^`]+)?`/g))
      assert.ok(known.has(word), `${skill}: ${word}`);
    for (const rule of text.match(/mcp__\S+/g) ?? [])
      assert.ok(names.includes(rule.replace(`${SERVER_RULE}__`, '')), rule);
  }
  for (const word of [...names, ...kinds])
    assert.ok(skillText('use-codex').includes(`\`${word}\``), word);
});

test('npm run smoke prints each step and keeps the PNG', async (t) => {
  const w = await createWorld(t, { git: false });
  const script = join(REPO_ROOT, 'scripts', 'smoke.mjs');
  const { code, stdout, stderr } = await w.run(process.execPath, [
    script,
    '--keep',
    w.path('kept.png'),
  ]);
  assert.equal(code, 0, stderr);
  assert.match(
    stdout,
    /scripted.*1\. You ask.*2\. .*use-codex.*3\. .*imagegen.*4\. .*completed.*5\. .*cat\.png/s,
  );
  assert.ok(stdout.trimEnd().endsWith(w.path('kept.png')));
  assert.equal(w.read('kept.png', 'latin1').slice(1, 4), 'PNG');
});

test('npm run acceptance:imagegen needs no install, warns of the usage, and refuses under CI', async (t) => {
  const w = await createWorld(t, { ...CAN_DRAW, git: false });
  for (const name of ['plugins', 'scripts'])
    cpSync(join(REPO_ROOT, name), w.path(name), { recursive: true });
  const accept = (env) =>
    w.run(process.execPath, [w.path('scripts/acceptance-imagegen.mjs')], { cwd: w.home, env });

  const refused = await accept({ CI: 'true' });
  assert.deepEqual([refused.code, w.codexModel.requests], [2, []]);
  assert.match(refused.stderr, /CI is set/);

  const { code, stdout, stderr } = await accept();
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^This spends usage/);
  assert.ok(stdout.includes(w.path('output/codex-bridge-cat.png')), stdout);
  assert.deepEqual(w.read('output/codex-bridge-cat.png', null), w.codexModel.png);

  w.codexModel.setScript([{ say: 'Imagine a cat.' }]);
  assert.equal((await accept()).code, 1, 'the picture of an earlier run is no success');
});
