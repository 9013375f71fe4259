import assert from 'node:assert/strict';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import {
  addDesktop,
  fails,
  filesIn,
  pluginInstalls,
  readJson,
  succeeds,
  userWorld,
} from './support.ts';

const stored = (w) => readJson(join(w.bridgeHome, 'config.json'));

async function toolsOf(w, [server, ...args]) {
  const { tools } = await (await w.bridge({ server, args })).request('tools/list');
  return tools.map(({ name }) => name);
}

test('install sets up three hosts, each for the right agent, and uninstall removes them', async (t) => {
  const w = await userWorld(t, {
    config: { checks: { unit: ['npm', 'test'] }, policy: { maxDepth: 2 } },
  });
  const desktop = addDesktop(w, '{ "theme": "dark" }');
  const hostFiles = () => [desktop, join(w.codexHome, 'config.toml')].map((path) => w.read(path));
  const before = hostFiles();
  const second = dirname(w.write('../second/a.txt', ''));
  const flags = [
    '--allowed-roots',
    `.${delimiter}${second}`,
    '--codex-sandbox',
    'read-only',
    '--audit-log',
    '../audit.jsonl',
  ];

  await succeeds(w.cli(['install', ...flags]));
  assert.doesNotMatch(await succeeds(w.cli(['install', '--no-test', '--force'])), /Backup/);
  assert.deepEqual(stored(w), {
    checks: { unit: ['npm', 'test'] },
    policy: { maxDepth: 2, readonly: true },
    tools: ['core', 'cc-bridge'],
    allowedRoots: [w.project, second],
    auditLog: w.path('../audit.jsonl'),
  });

  const [plugin] = await pluginInstalls(w);
  const inDesktop = readJson(desktop).mcpServers['codex-bridge'].args;
  const inCodex = JSON.parse(await succeeds(w.codex(['mcp', 'get', 'codex-bridge', '--json'])))
    .transport.args;
  assert.equal(inDesktop[inDesktop.indexOf('--project-dir') + 1], w.project);
  const telling = ['claude_handoff', 'codex_handoff', 'delegate_to_claude', 'delegate_to_codex'];
  const served = async (args) =>
    (await toolsOf(w, args)).filter((name) => telling.includes(name)).sort();
  assert.deepEqual(await served([join(plugin.readFromFolder, 'server.mjs')]), [
    'codex_handoff',
    'delegate_to_codex',
  ]);
  assert.deepEqual(await served(inDesktop), ['codex_handoff', 'delegate_to_codex']);
  assert.deepEqual(await served(inCodex), ['claude_handoff', 'delegate_to_claude']);
  const refused = await (await w.bridge()).call('delegate_to_codex', {
    task: 'Edit.',
    writablePaths: ['.'],
  });
  assert.equal(refused.failure.kind, 'policy_denied');

  for (const _ of ['first', 'again']) await succeeds(w.cli(['uninstall']));
  assert.deepEqual([hostFiles(), await pluginInstalls(w)], [before, []]);
});

test('install says why it skips a host, and one failure does not stop the others', async (t) => {
  const w = await userWorld(t, { claude: false });
  const said = await fails(w.cli(['install']), /Claude Code failed: .*not found/);
  assert.match(said, /Codex: registered/);
  assert.match(said, /Claude Desktop: skipped, since it was not found/);
  assert.deepEqual(stored(w), { tools: ['core', 'cc-bridge'] });

  const desktop = addDesktop(w);
  assert.match((await w.cli(['install'])).stdout, /Claude Desktop: skipped.*--allowed-roots/);
  assert.equal(w.exists(desktop), false);
  assert.match(await succeeds(w.cli(['install', '--allowed-roots', '.'])), /Claude Code: skipped/);
  await succeeds(w.cli(['uninstall']));
  assert.equal(w.exists(desktop), false);
});

test('install refuses a wrong value before it writes', async (t) => {
  const w = await userWorld(t);
  const before = filesIn(w.home);
  await fails(
    w.cli(['install', '--allowed-roots', 'gone']),
    /--allowed-roots: .*gone is not a folder/,
  );
  await fails(
    w.cli(['install', '--codex-sandbox', 'readonly']),
    /"read-only" or "workspace-write"/,
  );
  await fails(w.cli(['install', '--audit-log', '.']), /is a folder/);
  await fails(w.cli(['install', '--allowed-roots', '']), /is empty/);
  assert.deepEqual(filesIn(w.home), before);
});
