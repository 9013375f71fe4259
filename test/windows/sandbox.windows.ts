// Which sandbox Codex uses. Wine ignores permissions, so nothing here shows that it is enforced.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeBridge, write } from '../agents/claude/helpers.ts';
import { addFilePatch } from '../support/codex-model.ts';
import { assertCompleted, changesOf, codesOf, kindOf } from '../support/results.ts';
import { createWindowsWorld, delegate, inCmd, NPM_PROJECT, sandboxRoots } from './support.ts';

const LEAVES_MARK = ['node', '-e', "require('fs').writeFileSync('src/mark', '')"];

function sandboxLog(w) {
  const folder = join(w.codexHome, '.sandbox');
  const logs = readdirSync(folder).filter((name) => name.endsWith('.log'));
  return logs.map((name) => w.read(join(folder, name))).join('');
}

async function sandboxRow(bridge) {
  const { checks } = await bridge.call('codex_bridge_doctor');
  return checks.find(({ name }) => name === 'Sandbox');
}

test("a new user's commands and edits run in a sandbox, and no setting changes", async (t) => {
  const files = { ...NPM_PROJECT, 'README.md': 'hello there\n' };
  const w = await createWindowsWorld(t, { files });
  const config = w.read(join(w.codexHome, 'config.toml'));
  const bridge = await w.bridge();

  assertCompleted(await delegate(w, bridge, [inCmd('type README.md')]));
  assert.match(w.codexModel.requests.at(-1).toolOutputs[0], /hello there/);

  const steps = [
    { patch: addFilePatch('src/笔记.txt', 'note\n') },
    inCmd('echo made> src\\made.txt & echo x> coverage\\made & echo %TEMP%'),
  ];
  const task = assertCompleted(await delegate(w, bridge, steps, { writablePaths: ['src'] }));
  assert.deepEqual(changesOf(task), ['added src/made.txt', 'added src/笔记.txt']);
  assert.deepEqual(codesOf(task), []);
  assert.match(sandboxRoots(w), /项目\/src"/);

  assert.ok(w.exists('coverage/made'), 'scratch is written, and is no change');
  assert.match(sandboxRoots(w), /项目\/coverage"/);
  assert.ok(w.codexModel.requests.at(-1).toolOutputs[1].includes(task.taskId), 'a TEMP of its own');
  assert.match(w.codexModel.requests.at(-1).userTexts.at(-1), /- \$env:TEMP, and/);

  const row = await sandboxRow(bridge);
  assert.equal(row.status, 'ok');
  assert.match(row.detail, /"unelevated" Windows sandbox\. Codex's config names none/);
  assert.equal(w.read(join(w.codexHome, 'config.toml')), config);
});

test("a new user's inline check runs in the sandbox", async (t) => {
  const w = await createWindowsWorld(t, { files: NPM_PROJECT });
  const bridge = await w.bridge({ args: ['--agents', 'claude'] });
  // Claude does the work, so only the check can have used Codex's sandbox.
  const args = { task: 'Work.', writablePaths: ['src'], checks: [LEAVES_MARK] };
  const task = assertCompleted(await bridge.call('delegate_to_claude', args));
  assert.equal(task.checks[0].passed, true);
  assert.equal(task.checks[0].sandboxed, undefined);
  assert.match(sandboxRoots(w), /项目\/src"/);
});

test("the user's own choice holds, and its set-up is never started", async (t) => {
  const w = await createWindowsWorld(t, { sandbox: 'elevated', files: NPM_PROJECT });
  const bridge = await w.bridge({ args: ['--agents', 'codex,claude'] });
  const row = await sandboxRow(bridge);
  assert.equal(row.status, 'fail');
  assert.match(row.detail, /"elevated" Windows sandbox is chosen, but not set up/);
  assert.match(row.fix, /needs an administrator/);

  assert.equal(kindOf(await delegate(w, bridge, [])), 'agent_unavailable');
  const args = { task: 'Work.', writablePaths: ['src'], checks: [LEAVES_MARK] };
  assert.equal(kindOf(await bridge.call('delegate_to_claude', args)), 'policy_denied');
  assert.equal(w.exists('src/mark'), false);
  assert.equal(w.codexModel.requests.length + w.claudeModel.requests.length, 0);
  assert.equal(sandboxRoots(w), undefined);
  assert.doesNotMatch(sandboxLog(w), /setup/i);
});

test('Codex 0.153 reads in its sandbox, and a grant that it cannot enforce costs no usage', async (t) => {
  const w = await createWindowsWorld(t, { codex: 'old', files: { 'src/a.txt': 'hello there' } });
  const bridge = await w.bridge();
  const refused = await delegate(w, bridge, [], { writablePaths: ['src'] });
  assert.equal(kindOf(refused), 'agent_unavailable');
  assert.match(refused.next, /Update Codex/);
  assert.equal(w.codexModel.requests.length, 0);

  const task = assertCompleted(await delegate(w, bridge, [inCmd('type src\\a.txt')]));
  assert.equal(task.transport, 'mcp-server');
  assert.deepEqual(codesOf(task), ['scratch_narrowed']);
  assert.match(w.codexModel.requests.at(-1).toolOutputs[0], /hello there/);

  const steps = [inCmd('echo made> made.txt')];
  const whole = assertCompleted(await delegate(w, bridge, steps, { writablePaths: ['.'] }));
  assert.deepEqual(changesOf(whole), ['added made.txt']);
});

test('doctor says when the sandbox is the choice of the user', async (t) => {
  const w = await createWindowsWorld(t, { sandbox: 'unelevated' });
  const { detail } = await sandboxRow(await w.bridge());
  assert.match(detail, /"unelevated" Windows sandbox, which Codex's config names/);
});

test('a denial that the sandbox cannot enforce stops the task, until it is allowed', async (t) => {
  const settings = JSON.stringify({ permissions: { deny: ['Read(./.env)'] } });
  const files = { '.claude/settings.json': settings, '.env': 'A=1\n' };
  const w = await createWindowsWorld(t, { files });
  const bridge = await w.bridge();
  const refused = await delegate(w, bridge, []);
  assert.match(refused.failure.message, /Read\(\.\/\.env\)/);
  w.write(`${w.bridgeHome}/config.json`, '{"allowUnenforcedDenials":true}');
  const task = await delegate(w, bridge, [], { checks: [['node', '-e', '']] });
  assert.deepEqual([...new Set(codesOf(assertCompleted(task)))], ['denial_not_enforced']);
});

test('no other spelling of a closed name is granted', async (t) => {
  const w = await createWindowsWorld(t, { files: { '.mcp.json': '{}', '.claude/a.md': '' } });
  const bridge = await w.bridge();
  const closed = ['.mcp.json.', '.claude./', '.mcp.json::$DATA', '.CLAUDE /a', 'GIT~1\\hooks\\'];
  for (const name of [...closed, '.git::$INDEX_ALLOCATION/hooks/', 'src\\MCP~1.JSO'])
    assert.equal(
      kindOf(await delegate(w, bridge, [], { writablePaths: [name] })),
      'policy_denied',
      name,
    );
  for (const name of ['secrets./', 'notes.txt:stream', 'src/nul.txt'])
    assert.equal(
      kindOf(await delegate(w, bridge, [], { writablePaths: [name] })),
      'invalid_request',
      name,
    );
  assert.equal(w.codexModel.requests.length, 0);
});

test('Claude edits what is granted and nothing else, whatever the case of the drive', async (t) => {
  const files = { 'src/a.txt': '', 'docs/a.txt': '' };
  const w = await createWindowsWorld(t, { files, name: "Ann's R&D (项目) [2]" });
  const { ask } = await claudeBridge(w, { cwd: w.project.toLowerCase() });
  const paths = [
    w.path('src/笔记.txt'),
    w.path('src/b.txt').replace(/^[A-Z]/, (drive) => drive.toLowerCase()),
    w.path('docs/b.txt'),
  ];
  const task = await ask([{ calls: paths.map((path) => write(path)) }], { writablePaths: ['src'] });
  assert.deepEqual(
    changesOf(task),
    ['added src/b.txt', 'added src/笔记.txt'],
    JSON.stringify(task),
  );
  assert.equal(w.exists('docs/b.txt'), false);
  assert.match(task.warnings.find(({ code }) => code === 'no_shell').message, /on Windows/);
});
