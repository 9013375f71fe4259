import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { test } from 'node:test';
import { desktopConfigs } from '../../plugins/codex-capability-bridge/src/setup/desktop-config.ts';
import {
  addDesktop,
  assertDrawsCat,
  CAN_DRAW,
  fails,
  filesIn,
  freshClone,
  npmRun,
  readJson,
  registrations,
  SERVER_IN_ROOT,
  startAsDesktop,
  succeeds,
  userWorld,
} from './support.ts';

const MINE = {
  mcpServers: { files: { command: 'npx', args: ['文件'] } },
  preferences: { theme: 'dark' },
};
const setup = (w, ...flags) => w.cli(['setup', 'desktop', '--project-dir', w.project, ...flags]);

test('the entry draws the cat from / with a bare environment, and uninstall brings the old bytes back', async (t) => {
  const w = await userWorld(t, CAN_DRAW);
  const clone = freshClone(w);
  const before = `\uFEFF${JSON.stringify(MINE, null, '\t').replaceAll('\n', '\r\n')}`;
  const path = addDesktop(w, before);

  const said = await succeeds(npmRun(w, clone, 'setup:desktop', '--project-dir', '.'));
  assert.match(said, /Handshake: version \S+ answered with \d+ tools/);
  assert.match(said, /Desktop will not see HTTPS_PROXY/);
  assert.equal(w.read(/Backup: (.*)/.exec(said)[1]), before);
  const once = filesIn(dirname(path));
  await succeeds(npmRun(w, clone, 'setup:desktop', '--project-dir', '.'));
  assert.deepEqual(filesIn(dirname(path)), once);

  const entry = readJson(path).mcpServers['codex-bridge'];
  assert.deepEqual(readJson(path), {
    ...MINE,
    mcpServers: { ...MINE.mcpServers, 'codex-bridge': entry },
  });
  const flags = ['--agents', 'codex', '--project-dir', w.project, '--wait', '45'];
  assert.deepEqual(entry.args, [join(clone, SERVER_IN_ROOT), ...flags]);
  assert.ok(isAbsolute(entry.command) && isAbsolute(entry.env.CODEX_BRIDGE_CODEX_COMMAND));
  assert.doesNotMatch(JSON.stringify(entry), /node_modules.\.bin|made-up/);
  const client = await startAsDesktop(w, entry);
  assert.match(client.initialized.instructions, /search_codex_capabilities/);
  await assertDrawsCat(w, client);

  for (const _ of ['first', 'again']) await succeeds(npmRun(w, clone, 'uninstall:desktop'));
  assert.equal(w.read(path), before);
});

test('what was changed after setup survives a new setup, and uninstall', async (t) => {
  const w = await userWorld(t);
  const path = addDesktop(w);
  await succeeds(setup(w));
  const { mcpServers } = readJson(path);
  mcpServers['codex-bridge'].env.CODEX_BRIDGE_POLICY_READONLY = '1';
  w.write(path, JSON.stringify({ ...MINE, mcpServers: { ...mcpServers, ...MINE.mcpServers } }));

  const second = dirname(w.write('../second/a.txt', ''));
  await succeeds(w.cli(['setup', 'desktop', '--project-dir', second]));
  const { args, env } = readJson(path).mcpServers['codex-bridge'];
  assert.deepEqual([args[4], env.CODEX_BRIDGE_POLICY_READONLY], [second, '1']);
  rmSync(second, { recursive: true });
  assert.match((await registrations(w))['Claude Desktop'].detail, /second has moved or is gone/);
  await succeeds(w.cli(['uninstall', 'desktop']));
  assert.deepEqual(readJson(path), MINE);
});

test('a config that cannot be read is left alone, with the file and the place named', async (t) => {
  const w = await userWorld(t);
  const cases = [
    [
      '{\n  "mcpServers": {},\n}',
      /claude_desktop_config\.json is not valid JSON at line 3, column 1/,
    ],
    ['{"mcpServers": []}', /"mcpServers" must be a JSON object/],
    ['[]', /the top level must be a JSON object/],
    [Buffer.from('{"a":"\xc3\xa8\xdf\xe4"}', 'latin1'), /is not UTF-8/],
  ];
  for (const [content, message] of cases) {
    const folder = dirname(addDesktop(w, content));
    const before = filesIn(folder);
    await fails(setup(w), message);
    await fails(w.cli(['uninstall', 'desktop']), message);
    assert.deepEqual(filesIn(folder), before);
  }
});

test('with no project folder, no Desktop or a server that cannot start, nothing is registered', async (t) => {
  const w = await userWorld(t, { files: { 'a.txt': '' } });
  await fails(setup(w), /Claude Desktop was not found on this machine/);
  const path = addDesktop(w);
  await fails(w.cli(['setup', 'desktop']), /--project-dir is required/);
  await fails(w.cli(['setup', 'desktop', '--project-dir', 'nowhere']), /nowhere is not a folder/);
  await fails(w.cli(['setup', 'desktop', '--project-dir', 'a.txt']), /a\.txt is not a folder/);
  assert.equal(w.exists(path), false);

  const broken = JSON.stringify({
    mcpServers: { 'codex-bridge': { env: { NODE_OPTIONS: '--no-such-flag' } } },
  });
  w.write(path, broken);
  await fails(setup(w), /The server exited with code \d+.*no-such-flag/s);
  assert.equal(w.read(path), broken);
});

test('--config-file names the config of a Desktop that is not found', async (t) => {
  const w = await userWorld(t);
  await succeeds(setup(w, '--config-file', 'elsewhere.json'));
  assert.deepEqual(Object.keys(readJson(w.path('elsewhere.json')).mcpServers), ['codex-bridge']);
  await succeeds(w.cli(['uninstall', 'desktop', '--config-file', 'elsewhere.json']));
  assert.equal(w.exists('elsewhere.json'), false);
});

test('the config is found on macOS, Linux and Windows, where a Store install comes first', () => {
  const found = (platform, env, folders) =>
    desktopConfigs(env, { platform, list: (folder) => folders[folder] ?? [] });
  const file = 'claude_desktop_config.json';
  const support = '/Users/猫 a/Library/Application Support';
  assert.deepEqual(found('darwin', { HOME: '/Users/猫 a' }, { [support]: ['Claude'] }), [
    `${support}/Claude/${file}`,
  ]);
  const linux = { '/h/.config': ['Claude'], '/xdg': ['Claude'] };
  assert.deepEqual(found('linux', { HOME: '/h' }, linux), [`/h/.config/Claude/${file}`]);
  assert.deepEqual(found('linux', { HOME: '/h', XDG_CONFIG_HOME: '/xdg' }, linux), [
    `/xdg/Claude/${file}`,
  ]);

  const env = { APPDATA: 'C:\\猫 a\\Roaming', LOCALAPPDATA: 'C:\\猫 a\\Local' };
  const store = 'C:\\猫 a\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming';
  const classic = {
    'C:\\猫 a\\Local\\Packages': ['Other_1', 'Claude_pzs8sxrjxfjjc'],
    [env.APPDATA]: ['Claude'],
  };
  const classicFile = `${env.APPDATA}\\Claude\\${file}`;
  assert.deepEqual(found('win32', env, classic), [classicFile]);
  assert.deepEqual(found('win32', env, { ...classic, [store]: ['Claude'] }), [
    `${store}\\Claude\\${file}`,
    classicFile,
  ]);
  assert.deepEqual(found('win32', env, {}), []);
});
