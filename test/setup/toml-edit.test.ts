import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseToml } from '../../plugins/codex-capability-bridge/src/base/toml.ts';
import { without, withValues } from '../../plugins/codex-capability-bridge/src/setup/toml-edit.ts';

const TABLE = ['mcp_servers', 'codex-bridge'];
const VALUES = {
  command: 'C:\\Program Files\\猫 "x"\\node.exe',
  args: ['a', "b'c"],
  env: { A: '#1' },
};
const FILES = {
  empty: '',
  'only a BOM': '\uFEFF',
  'only a line break': '\n',
  'only a comment': '# nothing yet',
  'no last line break': 'model = "x"',
  'blank lines at the end': 'model = "x"\n\n\n',
  'BOM and CRLF': '\uFEFF# mine\r\n[mcp_servers.other] # theirs\r\ncommand = "a"\r\n',
  'mixed line endings': 'a = 1\r\nb = 2\n',
  'the header inside strings': `a = """\n[mcp_servers.codex-bridge]\nx = \\"""\n"""\nb = '''\n[mcp_servers.codex-bridge]\n''''\n`,
  'the header in a comment': '# [mcp_servers.codex-bridge] it\'s "off\n',
  'brackets in values':
    'a = [\n  ["mcp_servers"], # ]\n  ["]"],\n]\n[[skills.config]]\npath = \'C:\\\'\n',
  'a longer name':
    '[mcp_servers.codex-bridge-2]\ncommand = "a"\n["mcp_servers.codex-bridge"]\nb = 1\n',
};

for (const [name, text] of Object.entries(FILES)) {
  test(`a table is added once and removed without a trace: ${name}`, () => {
    assert.equal(without(text, TABLE), text);
    const added = withValues(text, TABLE, VALUES);
    assert.deepEqual(
      structuredClone(parseToml(added.replace('\uFEFF', '')).mcp_servers['codex-bridge']),
      VALUES,
    );
    assert.equal(withValues(added, TABLE, VALUES), added);
    assert.equal(without(added, TABLE), text);
  });
}

test('a table that was edited and split keeps its other keys, and goes as a whole', () => {
  const text = `[ mcp_servers . "codex-bridge" ]
args = [
  "old",
]
enabled = false

# About the other server.
[mcp_servers.other]
command = "a"

[mcp_servers.codex-bridge.env]
OLD = "1"

[mcp_servers.'codex-bridge'.tools.x]
approval_mode = "approve"
`;
  const updated = withValues(text, TABLE, VALUES);
  assert.deepEqual(structuredClone(parseToml(updated).mcp_servers), {
    'codex-bridge': { ...VALUES, enabled: false, tools: { x: { approval_mode: 'approve' } } },
    other: { command: 'a' },
  });
  assert.equal(
    without(updated, TABLE),
    '\n# About the other server.\n[mcp_servers.other]\ncommand = "a"\n',
  );
});
