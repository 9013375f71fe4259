import assert from 'node:assert/strict';
import { lstatSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { IS_WINDOWS } from '../support/machine.ts';
import { fails, freshClone, npmRun, SERVER_IN_ROOT, succeeds, userWorld } from './support.ts';

const configOf = (w) => join(w.codexHome, 'config.toml');
const registered = async (w) =>
  JSON.parse(await succeeds(w.codex(['mcp', 'get', 'codex-bridge', '--json'])));

async function codexCalls(w, tool, args, flags = []) {
  w.codexModel.setScript([{ tool, namespace: 'mcp__codex_bridge', args }, { say: 'done' }]);
  await succeeds(w.codex(['exec', ...flags, 'Ask Claude.']));
  return w.codexModel.requests.at(-1).toolOutputs.at(-1);
}

for (const codex of CODEX_VERSIONS) {
  test(`setup:codex and uninstall:codex keep every other byte of config.toml (${codex} Codex)`, async (t) => {
    const w = await userWorld(t, { codex });
    const clone = freshClone(w);
    const other = '\n# 我的 server\n[mcp_servers.other]\ncommand = "a"   # why\nargs = [ "b" ]';
    const before = `\uFEFF# top\n${w.read(configOf(w))}${other}`.replaceAll('\n', '\r\n');
    w.write(configOf(w), before);

    await succeeds(npmRun(w, clone, 'setup:codex'));
    const after = w.read(configOf(w));
    assert.equal(after.slice(0, before.length), before);
    assert.doesNotMatch(await succeeds(npmRun(w, clone, 'setup:codex')), /Backup/);
    assert.equal(w.read(configOf(w)), after);
    assert.ok(!after.includes(w.env.ANTHROPIC_API_KEY));

    const { transport } = await registered(w);
    assert.deepEqual(transport.args, [
      join(clone, SERVER_IN_ROOT),
      '--agents',
      'claude',
      '--wait',
      '240',
    ]);
    for (const path of [transport.command, transport.env.CODEX_BRIDGE_CLAUDE_COMMAND])
      assert.ok(statSync(path).isFile());
    const needed = [
      'ANTHROPIC_API_KEY',
      'CODEX_HOME',
      'CODEX_BRIDGE_HOME',
      'CODEX_BRIDGE_CHAIN',
      'CC_BRIDGE_TIMEOUT',
    ];
    assert.deepEqual(
      needed.filter((name) => !transport.env_vars.includes(name)),
      [],
    );

    for (const _ of ['first', 'again']) await succeeds(npmRun(w, clone, 'uninstall:codex'));
    assert.equal(w.read(configOf(w)), before);
  });

  test(`after setup, codex exec gets a review, and with the flag that setup names an edit (${codex} Codex)`, async (t) => {
    const w = await userWorld(t, { codex, files: { 'src/a.txt': 'one\n' } });
    const flag = /^ +(-c \S+)$/m.exec(await succeeds(w.cli(['setup', 'codex'])))[1].split(' ');

    w.write('src/a.txt', 'two\n');
    const findings = [
      {
        severity: 'high',
        title: 'Wrong number',
        file: 'src/a.txt',
        line: 1,
        detail: 'It was one.',
      },
    ];
    w.claudeModel.setScript([
      { call: 'StructuredOutput', input: { summary: 'One fault.', findings } },
    ]);
    assert.match(await codexCalls(w, 'review_with_claude', {}), /Wrong number/);

    const write = (path) => ({
      call: 'Write',
      input: { file_path: w.path(path), content: 'by Claude\n' },
    });
    w.claudeModel.setScript([write('src/b.txt'), write('outside.txt'), 'Done.']);
    const edit = ['delegate_to_claude', { task: 'Add b.txt', writablePaths: ['src'] }];
    await codexCalls(w, ...edit, ['--sandbox', 'workspace-write']);
    assert.equal(w.exists('src/b.txt'), false);
    assert.match(
      await codexCalls(w, ...edit, ['--sandbox', 'workspace-write', ...flag]),
      /completed/,
    );
    assert.deepEqual([w.read('src/b.txt'), w.exists('outside.txt')], ['by Claude\n', false]);
  });
}

test("a new setup keeps the user's additions, also after Codex has rewritten the file", async (t) => {
  const w = await userWorld(t);
  const own = `[mcp_servers.codex-bridge]
command = "gone"
args = ["old.mjs", "--tools", "cc-bridge"]
env_vars = ["MINE"]
tool_timeout_sec = 60
env = { CODEX_BRIDGE_POLICY_READONLY = "1" }
`;
  w.write(configOf(w), own, { flag: 'a' });
  await succeeds(w.codex(['mcp', 'add', 'other', '--', 'a']));
  await succeeds(w.cli(['setup', 'codex']));
  const { transport, tool_timeout_sec } = await registered(w);
  assert.deepEqual(transport.args.slice(1), [
    '--agents',
    'claude',
    '--wait',
    '48',
    '--tools',
    'cc-bridge',
  ]);
  assert.deepEqual(
    [transport.env.CODEX_BRIDGE_POLICY_READONLY, transport.env_vars[0], tool_timeout_sec],
    ['1', 'MINE', 60],
  );

  await succeeds(w.cli(['uninstall', 'codex']));
  assert.doesNotMatch(w.read(configOf(w)), /bridge"|codex-bridge|READONLY/);
  await succeeds(w.codex(['mcp', 'get', 'other']));
});

test('a Codex that has never run gets a config.toml, which uninstall takes away again', async (t) => {
  const w = await userWorld(t, { codexHome: false, claude: false });
  assert.match(await succeeds(w.cli(['setup', 'codex'])), /Install Claude Code/);
  assert.equal((await registered(w)).enabled, true);
  await succeeds(w.cli(['uninstall', 'codex']));
  assert.equal(w.exists(configOf(w)), false);

  w.write(configOf(w), '');
  for (const command of ['setup', 'uninstall']) await succeeds(w.cli([command, 'codex']));
  assert.equal(w.read(configOf(w)), '');
});

test('a config.toml that is a link stays one, with its mode', { skip: IS_WINDOWS }, async (t) => {
  const w = await userWorld(t);
  const target = join(w.home, 'dotfiles.toml');
  renameSync(configOf(w), target);
  symlinkSync(target, configOf(w));
  const { mode } = statSync(target);
  await succeeds(w.cli(['setup', 'codex']));
  assert.deepEqual([lstatSync(configOf(w)).isSymbolicLink(), statSync(target).mode], [true, mode]);
  assert.match(w.read(target), /mcp_servers\.codex-bridge/);
});

test('a config.toml that setup cannot edit is named and left alone', async (t) => {
  const w = await userWorld(t);
  const cases = [
    ['model = "x"\ntoken = "hunter2\n', /config\.toml.*(:2:|line 2)/],
    ['model = "x"\rtoken = "hunter2"\r', /carriage return must be followed by newline/],
    ['mcp_servers = { other = { command = "a" } }\n', /mcp_servers in an inline or dotted form/],
    [
      '[mcp_servers]\ncodex-bridge.command = "a"\n',
      /mcp_servers\.codex-bridge in an inline or dotted form/,
    ],
    [Buffer.from('\uFEFFmodel = "x"\n', 'utf16le'), /config\.toml is not UTF-8/],
  ];
  for (const [content, message] of cases) {
    w.write(configOf(w), content);
    assert.doesNotMatch(await fails(w.cli(['setup', 'codex']), message), /hunter2/);
    assert.deepEqual(w.read(configOf(w), null), Buffer.from(content));
  }
});
