// Setup and doctor on machines as people have them.

import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLAUDE_OLD } from '../support/binaries.ts';
import { POSIX } from '../support/machine.ts';
import {
  addDesktop,
  fails,
  filesIn,
  readJson,
  registrations,
  startAsDesktop,
  succeeds,
  userWorld,
} from './support.ts';

const configOf = (w) => join(w.codexHome, 'config.toml');

test("doctor says when a provider's key will not arrive under Claude Desktop", POSIX, async (t) => {
  const w = await userWorld(t, {
    env: { GATEWAY_KEY: 'from-the-shell' },
    codexScript: () => ({ say: 'done' }),
  });
  w.write(configOf(w), `${w.read(configOf(w))}env_key = "GATEWAY_KEY"\n`);
  const desktopConfig = addDesktop(w);
  const said = await succeeds(w.cli(['setup', 'desktop', '--project-dir', w.project]));
  assert.match(said, /needs the variable GATEWAY_KEY/);
  assert.doesNotMatch(w.read(desktopConfig), /from-the-shell/);

  const desktop = await startAsDesktop(w, readJson(desktopConfig).mcpServers['codex-bridge']);
  const state = async () => ({
    inShell: (await registrations(w))['Claude Desktop'].status,
    healthy: (await desktop.call('codex_bridge_doctor')).healthy,
    task: (await desktop.call('delegate_to_codex', { task: 'Work.' })).status,
  });
  assert.deepEqual(await state(), { inShell: 'fail', healthy: false, task: 'failed' });

  const dotEnv = /GATEWAY_KEY=<your key> to (.*), which/.exec(said)[1];
  w.write(dotEnv, 'GATEWAY_KEY=from-the-file\n');
  assert.deepEqual(await state(), { inShell: 'ok', healthy: true, task: 'completed' });
  assert.equal(w.codexModel.requests.at(-1).headers.authorization, 'Bearer from-the-file');
});

for (const isLinked of [false, true]) {
  const what = isLinked ? 'a link into a read-only store' : 'a read-only config.toml';
  test(
    `setup codex prints the entry for ${what}, and takes it once it is added`,
    POSIX,
    async (t) => {
      const w = await userWorld(t);
      const store = join(w.root, 'store');
      const file = isLinked ? join(store, 'config.toml') : configOf(w);
      mkdirSync(store);
      if (isLinked) {
        renameSync(configOf(w), file);
        symlinkSync(file, configOf(w));
      }
      const before = w.read(file);
      chmodSync(file, 0o444);
      chmodSync(store, 0o555);
      const { code, stdout, stderr } = await w.cli(['setup', 'codex']);
      chmodSync(store, 0o755);
      assert.equal(code, 1);
      assert.match(stderr, /is read-only.*Add the entry above/s);
      assert.equal(w.read(configOf(w)), before);
      assert.deepEqual(
        Object.keys(filesIn(w.codexHome)).filter((name) => name.endsWith('.bak')),
        [],
      );

      rmSync(file);
      w.write(file, before + stdout.slice(stdout.indexOf('[mcp_servers.')), { mode: 0o444 });
      assert.match(await succeeds(w.cli(['setup', 'codex'])), /registered the MCP server/);
      await fails(w.cli(['uninstall', 'codex']), /is read-only/);
    },
  );
}

test('setup and uninstall work on a Claude Code whose plugin commands have no --json', async (t) => {
  const w = await userWorld(t, { env: { CODEX_BRIDGE_CLAUDE_COMMAND: CLAUDE_OLD.binary } });
  assert.match(await succeeds(w.cli(['setup'])), /installed .*Handshake: version/s);
  assert.equal((await registrations(w))['Claude Code'].status, 'ok');
  const inProject = await succeeds(w.cli(['uninstall', 'claude', '--scope', 'project']));
  assert.match(inProject, /nothing to remove.*still installed for: user scope/s);
  assert.match(await succeeds(w.cli(['uninstall', 'claude'])), /removed/);
  assert.match(await succeeds(w.cli(['uninstall', 'claude'])), /nothing to remove/);
  assert.deepEqual(readJson(join(w.home, '.claude/plugins/known_marketplaces.json')), {});
});

test('setup blames nothing that it has not seen', POSIX, async (t) => {
  const w = await userWorld(t);
  const failingAt = (name, word) => {
    const script = `#!/bin/sh\n[ "$1" = ${word} ] && { echo 'out of memory' >&2; exit 3; }\nexec ${name} "$@"\n`;
    const path = w.write(`../broken-${name}`, script, { mode: 0o755 });
    return { env: { [`CODEX_BRIDGE_${name.toUpperCase()}_COMMAND`]: path } };
  };
  const ofClaude = await fails(w.cli(['setup'], failingAt('claude', 'plugin')), /out of memory/);
  assert.doesNotMatch(ofClaude, /claude update/);
  const ofCodex = await fails(
    w.cli(['setup', 'codex'], failingAt('codex', 'mcp')),
    /out of memory/,
  );
  assert.doesNotMatch(ofCodex, /config\.toml|that file/);
  assert.match(
    await succeeds(w.cli(['setup', 'codex'], failingAt('claude', 'auth'))),
    /the login is not known/,
  );
});
