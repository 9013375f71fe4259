import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { addToml } from '../kinds/support.ts';
import { CODEX, CODEX_VERSIONS } from '../support/binaries.ts';
import { fakeCodex } from '../support/fake-codex.ts';
import { createWorld } from '../support/world.ts';

const PARTS = ['Codex CLI', 'Transport', 'Login', 'Sandbox', 'ImageGen'];

/** The five lines of a report, by name, and their states in one string. */
function read({ healthy, checks }) {
  for (const { name, status, fix } of checks)
    assert.ok(fix || !['warn', 'fail'].includes(status), `${name} has no fix`);
  const lines = Object.fromEntries(checks.map((check) => [check.name, check]));
  return { healthy, states: PARTS.map((name) => lines[name].status).join(' '), ...lines };
}

const examine = async (w, env) => read(await (await w.bridge({ env })).call('codex_bridge_doctor'));

for (const codex of CODEX_VERSIONS) {
  test(`doctor on the ${codex} Codex`, async (t) => {
    const w = await createWorld(t, { codex, claude: false, codexHome: { images: true } });
    const config = w.read(join(w.codexHome, 'config.toml'));

    const { code, stdout } = await w.cli(['doctor']);
    assert.equal(code, 0, stdout);
    for (const name of PARTS) assert.match(stdout, new RegExp(`^ok +${name} `, 'm'));
    assert.ok(stdout.includes(CODEX[codex].version));
    assert.match(
      stdout,
      codex === 'old'
        ? /Transport +mcp-server and app-server answered/
        : /Transport +app-server answered/,
    );
    assert.match(stdout, /ImageGen .*No image was made/);
    assert.equal(w.read(join(w.codexHome, 'config.toml')), config);

    rmSync(join(w.codexHome, 'auth.json'));
    const loggedOut = await w.cli(['doctor', '--json']);
    const report = read(JSON.parse(loggedOut.stdout));
    assert.deepEqual(
      [loggedOut.code, report.healthy, report.states],
      [1, false, 'ok ok fail ok warn'],
    );
    assert.match(report.Login.fix, /codex login/);
    assert.match(report.ImageGen.detail, /skill is there, but the image tool is not/);

    addToml(w, 'not toml');
    const damaged = await examine(w);
    assert.deepEqual([damaged.healthy, damaged.states], [false, 'ok fail skip skip skip']);
    assert.match(damaged.Transport.detail, /config\.toml:\d+/);
    assert.deepEqual([w.codexModel.requests, w.codexModel.imageRequests], [[], []]);
  });
}

test('doctor names each other fault', async (t) => {
  const w = await createWorld(t, { claude: false, git: false });

  await t.test('no image tool, or no skill, is a warning', async () => {
    const { healthy, states, ImageGen } = await examine(w);
    assert.deepEqual([healthy, states], [true, 'ok ok ok ok warn']);
    assert.match(ImageGen.fix, /ChatGPT/);
    addToml(w, '[[skills.config]]\nname = "imagegen"\nenabled = false');
    assert.match((await examine(w)).ImageGen.detail, /disabled/);
  });

  await t.test('a wrong path to Codex', async () => {
    const report = await examine(w, { CODEX_CLI_PATH: w.path('nothing') });
    assert.equal(report.states, 'fail skip skip skip skip');
    assert.match(report['Codex CLI'].fix, /CODEX_CLI_PATH/);
  });

  await t.test('a Codex that has a version but fails the handshake', async () => {
    const { env } = fakeCodex(w, {
      on: { initialize: [{ stderr: 'no such subcommand' }, { exit: 1 }] },
    });
    const { states, Transport } = await examine(w, env);
    assert.equal(states, 'ok fail skip skip skip');
    assert.match(Transport.detail, /no such subcommand/);
    assert.doesNotMatch(Transport.fix, /doctor|changedFiles/);
  });

  await t.test('a Codex home that does not exist', async () => {
    assert.match((await examine(w, { CODEX_HOME: w.path('gone') })).Transport.detail, /CODEX_HOME/);
  });

  await t.test('a forced transport that Codex lacks', async () => {
    const { healthy, Transport } = await examine(w, { CODEX_BRIDGE_TRANSPORT: 'mcp-server' });
    assert.deepEqual([healthy, Transport.fix], [false, 'Set "transport" to "auto".']);
  });

  await t.test('a damaged config.json', async () => {
    w.write(join(w.bridgeHome, 'config.json'), '{ transport: auto }');
    const { code, stdout } = await w.cli(['doctor']);
    assert.equal(code, 1);
    assert.match(stdout, /^fail +Settings .*config\.json is not valid JSON at line 1.*\n +Fix: /m);
  });
});

test('doctor warns where Claude would get no shell', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const w = await createWorld(t, { git: false });
  for (const name of ['bwrap', 'socat', 'codex']) rmSync(join(w.bin, name), { force: true });
  const { code, stdout } = await w.cli(['doctor', '--agent', 'claude'], { env: { PATH: w.bin } });
  assert.equal(code, 0, stdout);
  assert.match(
    stdout,
    /^ok +Claude CLI .*\nok +Claude login .*\nwarn +Claude sandbox .*no shell.*\n +Fix: .*socat/m,
  );
});
