import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { CLAUDE, CODEX, CODEX_VERSIONS } from './binaries.ts';
import { fakeCodex } from './fake-codex.ts';
import { IS_WINDOWS, withoutAgents } from './machine.ts';
import { until } from './wait.ts';
import { createWorld, withWorld } from './world.ts';

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex on PATH runs a sandboxed command for the scripted model`, {
    skip: IS_WINDOWS,
  }, async (t) => {
    const codexScript = [
      { shell: 'echo hi > a.txt; echo no > ../outside.txt' },
      { say: 'finished' },
    ];
    const w = await createWorld(t, { codex, codexScript });
    assert.equal(
      (await w.run('codex', ['--version'])).stdout.trim(),
      `codex-cli ${CODEX[codex].version}`,
    );
    const { stdout, stderr } = await w.run('codex', ['exec', '--sandbox', 'workspace-write', 'go']);
    assert.equal(stdout.trim(), 'finished', stderr);
    assert.deepEqual([w.read('a.txt'), w.exists('../outside.txt')], ['hi\n', false]);
    assert.deepEqual(
      w.codexModel.otherRequests.filter(({ method }) => method === 'CONNECT'),
      [],
    );
  });
}

test('Claude Code answers from its script, and a hang-up shows on the request', async (t) => {
  const w = await createWorld(t, { claudeScript: ['你好'] });
  const { result, events } = await w.claude([], 'hello');
  assert.equal(result.result, '你好');
  assert.equal(
    events.find(({ subtype }) => subtype === 'init').claude_code_version,
    CLAUDE.version,
  );

  w.claudeModel.setScript([{ hang: true }]);
  const { child } = w.claude([], 'again');
  const request = await until(() => w.claudeModel.requests[1]);
  assert.equal(request.closed, false);
  child.kill('SIGKILL');
  await until(() => request.closed);
});

test('a world without agents has none on PATH', async (t) => {
  const w = await createWorld(t, { codex: false, claude: false });
  for (const name of ['codex', 'claude'])
    await assert.rejects(w.run(name, ['--version']), { code: 'ENOENT' });
});

test('a world sees a daemon that it started, ends it and removes its folder', {
  skip: IS_WINDOWS,
}, async () => {
  const world = await withWorld({ git: false }, async (w) => {
    await w.run('sh', ['-c', 'sleep 600 >/dev/null 2>&1 &']);
    await until(() => w.processes().some(({ command }) => command === 'sleep 600'));
    return w;
  });
  assert.deepEqual([world.processes(), existsSync(world.root)], [[], false]);
});

test('the fake Codex plays its script and records what it was sent', async (t) => {
  const w = await createWorld(t, { git: false });
  const fake = fakeCodex(w, { on: { 'turn/interrupt': [{ stderr: 'boom' }, { exit: 3 }] } });
  const client = await w.bridge({ server: fake.path, args: ['app-server'] });
  await client.request('turn/start', {});
  await until(() => client.messages.some(({ method }) => method === 'turn/completed'));
  await assert.rejects(client.request('turn/interrupt', {}), /ended \(3\).*boom/s);
  assert.equal(fake.received().at(-1).method, 'turn/interrupt');
});

test('a system folder that holds an agent is replaced by one that does not', {
  skip: IS_WINDOWS,
}, async (t) => {
  const w = await createWorld(t, {
    git: false,
    files: { 'usr/codex': '', 'usr/claude.cmd': '', 'usr/sh': '' },
  });
  assert.deepEqual(readdirSync(withoutAgents(w.path('usr'), w.path('mirror'))), ['sh']);
});
