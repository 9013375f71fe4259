import assert from 'node:assert/strict';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { IS_WINDOWS, machineProgram } from '../support/machine.ts';
import { needs } from '../support/needs.ts';
import {
  assertClaudeDrawsCat,
  CAN_DRAW,
  cliIn,
  fails,
  filesIn,
  freshClone,
  npm,
  npmRun,
  PLUGIN_ID,
  pluginInstalls,
  readJson,
  registrations,
  succeeds,
  userWorld,
} from './support.ts';

const marketplaces = (w) =>
  Object.keys(readJson(join(w.home, '.claude/plugins/known_marketplaces.json')));

async function installAnotherPlugin(w) {
  const market = {
    name: 'other',
    owner: { name: 'x' },
    plugins: [{ name: 'notes', source: './notes' }],
  };
  w.write(join(w.root, 'other/.claude-plugin/marketplace.json'), JSON.stringify(market));
  w.write(join(w.root, 'other/notes/.claude-plugin/plugin.json'), '{"name":"notes"}');
  await succeeds(w.claude(['plugin', 'install', 'notes', '--marketplace', join(w.root, 'other')]));
}

test('after npm run setup on a fresh clone Claude draws the cat, and uninstall leaves the rest as it was', async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const clone = freshClone(w);
  const settings = w.write(join(w.home, '.claude/settings.json'), '{"env":{"MINE":"1"}}');
  const credentials = w.write(join(w.home, '.claude/.credentials.json'), '{"made":"up"}');
  await installAnotherPlugin(w);
  const before = { settings: readJson(settings), clone: filesIn(clone) };

  for (const _ of ['first', 'again'])
    assert.match(await succeeds(npmRun(w, clone, 'setup')), /Handshake: version/);
  assert.deepEqual(
    (await pluginInstalls(w)).map(({ scope, enabled }) => [scope, enabled]),
    [['user', true]],
  );
  await assertClaudeDrawsCat(w);
  const records = filesIn(w.bridgeHome);
  assert.notDeepEqual(records, {});

  assert.match(await succeeds(npmRun(w, clone, 'uninstall')), /removed/);
  assert.match(await succeeds(npmRun(w, clone, 'uninstall')), /nothing to remove/);
  assert.deepEqual(await pluginInstalls(w), []);
  assert.deepEqual(marketplaces(w), ['other']);
  assert.deepEqual({ settings: readJson(settings), clone: filesIn(clone) }, before);
  assert.equal(w.read(credentials), '{"made":"up"}');
  assert.deepEqual(filesIn(w.bridgeHome), records);
});

test("uninstalling in one project keeps another's plugin, and the last one takes the marketplace along", async (t) => {
  const w = await userWorld(t);
  const clone = freshClone(w);
  const second = w.path('../second 项目');
  mkdirSync(second);

  const said = await succeeds(npmRun(w, clone, 'setup', '--scope', 'project'));
  assert.match(said, /absolute path .* --marketplace <git URL>/);
  assert.equal(
    readJson(w.path('.claude/settings.json')).extraKnownMarketplaces['codex-bridge'].source.path,
    clone,
  );
  const local = ['--scope', 'local', '--project-dir', '../second 项目'];
  assert.doesNotMatch(await succeeds(npmRun(w, clone, 'setup', ...local)), /absolute path/);
  assert.equal(
    readJson(join(second, '.claude/settings.local.json')).enabledPlugins[PLUGIN_ID],
    true,
  );
  assert.equal(w.exists(join(clone, '.claude')), false);

  assert.match(
    await succeeds(npmRun(w, clone, 'uninstall', '--scope', 'project')),
    /still installed for: .*second 项目/,
  );
  assert.deepEqual(
    (await pluginInstalls(w, second)).map(({ scope, enabled }) => [scope, enabled]),
    [['local', true]],
  );
  await succeeds(npmRun(w, clone, 'uninstall', ...local));
  assert.deepEqual([await pluginInstalls(w, second), marketplaces(w)], [[], []]);
});

test("a project's marketplace entry goes at once where the user's own remains", async (t) => {
  const w = await userWorld(t);
  await succeeds(w.cli(['setup']));
  await succeeds(w.cli(['setup', '--scope', 'project']));
  await succeeds(w.cli(['uninstall', 'claude', '--scope', 'project']));
  assert.doesNotMatch(w.read('.claude/settings.json'), /codex-bridge/);
  assert.deepEqual(
    (await pluginInstalls(w)).map(({ scope }) => scope),
    ['user'],
  );
});

test('setup needs no login and no Codex, and says what is missing', async (t) => {
  const w = await userWorld(t, { codex: false, env: { ANTHROPIC_API_KEY: undefined } });
  const said = await succeeds(w.cli(['setup']));
  assert.match(said, /not logged in.*claude auth login/);
  assert.match(said, /Install Codex/);
  assert.equal((await pluginInstalls(w)).length, 1);
});

test('doctor notices a checkout that has moved, in each host, and setup from the new place repairs it', async (t) => {
  const w = await userWorld(t);
  const clone = freshClone(w);
  const moved = join(w.root, 'moved');
  for (const host of ['claude', 'codex']) await succeeds(cliIn(w, clone, ['setup', host]));
  renameSync(clone, moved);
  const broken = await registrations(w);
  assert.equal(broken['Claude Code'].status, 'fail');
  assert.equal(broken.Codex.status, 'fail');
  assert.match(broken.Codex.detail, /下载 checkout.* has moved/);
  assert.match(broken.Codex.fix, /setup codex/);

  for (const host of ['claude', 'codex']) await succeeds(cliIn(w, moved, ['setup', host]));
  assert.deepEqual(
    Object.values(await registrations(w)).map(({ status }) => status),
    ['ok', 'ok'],
  );
});

test('wrong arguments are refused before anything is written', async (t) => {
  const w = await userWorld(t);
  const before = filesIn(w.home);
  await fails(w.cli(['setup', '--scope', 'global']), /"user" or "project" or "local"/);
  await fails(w.cli(['setup', 'cursor']), /"claude" or "codex" or "desktop"/);
  await fails(w.cli(['setup', '--project-dir', '.']), /--scope project/);
  await fails(
    w.cli(['setup', '--scope', 'local', '--project-dir', 'nowhere']),
    /nowhere is not a folder/,
  );
  await fails(w.cli(['setup', 'codex', '--scope', 'user']), /does not take --scope/);
  await fails(w.cli(['uninstall', '--scope', 'project']), /Without a host/);
  await fails(w.cli(['setup'], { env: { PATH: w.tmp } }), /Install Claude Code/);
  assert.deepEqual(filesIn(w.home), before);
  await fails(
    npm(w, ['run', 'setup', '--scope', 'project'], { cwd: freshClone(w) }),
    /npm kept --scope for itself/,
  );
  assert.equal(w.exists(join(w.home, '.claude')), false);
});

const PWSH_ENV = {
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
};
const WRAPPERS = [
  { script: 'setup.sh', shell: ['/bin/sh'], options: { skip: IS_WINDOWS } },
  {
    script: 'setup.ps1',
    shell: [machineProgram('pwsh'), '-NoProfile', '-File'],
    options: needs('pwsh'),
  },
];

for (const {
  script,
  shell: [file, ...flags],
  options: testOptions,
} of WRAPPERS) {
  test(
    `${script} passes on its arguments and the exit code, and asks for Node`,
    testOptions,
    async (t) => {
      const w = await userWorld(t, { env: PWSH_ENV });
      const path = join(freshClone(w), script);
      const wrapper = (args, options) => w.run(file, [...flags, path, ...args], options);
      await succeeds(wrapper(['--scope', 'local', '--project-dir', w.project], { cwd: w.home }));
      assert.equal(readJson(w.path('.claude/settings.local.json')).enabledPlugins[PLUGIN_ID], true);
      await succeeds(wrapper(['--uninstall', '--scope', 'local']));
      assert.doesNotMatch(w.read('.claude/settings.local.json'), /codex-bridge/);
      await fails(wrapper(['desktop']), /--project-dir is required/);
      await fails(wrapper([], { env: { PATH: w.tmp } }), /Node 20 or newer/);
    },
  );
}

test('setup.ps1 is ASCII, and has none of the operators that 5.1 lacks', async (t) => {
  const w = await userWorld(t, { git: false });
  const text = w.read(join(freshClone(w), 'setup.ps1'));
  assert.match(text, /^[\n -~]+$/);
  assert.doesNotMatch(text, /&&|\|\||\?\?|\?\.| \? /);
});
