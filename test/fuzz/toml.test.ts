import assert from 'node:assert/strict';
import { BridgeError } from '../../plugins/codex-capability-bridge/src/base/errors.ts';
import { parseToml } from '../../plugins/codex-capability-bridge/src/base/toml.ts';
import { without, withValues } from '../../plugins/codex-capability-bridge/src/setup/toml-edit.ts';
import { randomToml } from './generate.ts';
import { BOTH, fuzz, fuzzGenerated, mutate, outcomeOf } from './harness.ts';

const TOML =
  '# note\nmodel = "x"\na.b = { c = [1, 2.5, true], "d.e" = \'f\' }\ntext = """\n[not.a.table]\n"""\n[[skills.config]]\npath = "C:\\\\x"\nenabled = false\n[plugins."p@m"]\nenabled = true\n';

/** The TOML reader's tables have no prototype, which a strict comparison would mind. */
const readToml = (text) => structuredClone(parseToml(text));

fuzz(
  'a mutated config.toml',
  (random) => mutate(TOML, random),
  (text) => outcomeOf(() => parseToml(text)),
  BOTH,
);

const BAD_TOML = ['z = "open', 'z = 1 y', 'z = [1 2]', 'z =', '[z', 'z = 1\nz = 1', 'z = "\\q"'];
fuzzGenerated(
  'a generated config.toml',
  (random) => ({ ...randomToml(random, ['a', 'b']), badLine: random.pick(BAD_TOML) }),
  ({ text, value, badLine }) => {
    assert.deepEqual(readToml(text), value);
    assert.throws(() => parseToml(`${text}\n${badLine}\n`), BridgeError);
  },
);

const TABLE = ['mcp_servers', 'codex-bridge'];
const VALUES = { command: 'C:\\node "猫"', args: ['a', "b'c"], env: { 'A.B': '#1' } };

fuzz(
  'edits of a mutated config.toml',
  (random) => mutate(TOML, random),
  (text) => {
    if (outcomeOf(() => parseToml(text)) === 'refused') {
      assert.throws(() => withValues(text, TABLE, VALUES), BridgeError);
      assert.throws(() => without(text, TABLE), BridgeError);
      return 'refused';
    }
    const added = withValues(text, TABLE, VALUES);
    const expected = { ...readToml(text), mcp_servers: { 'codex-bridge': VALUES } };
    assert.deepEqual(readToml(added), expected);
    assert.equal(without(added, TABLE), text);
    return 'read';
  },
  BOTH,
);

fuzzGenerated(
  'edits of a generated config.toml',
  (random) => randomToml(random, ['codex-bridge-2', random.pick(['codex-bridge', 'other'])]),
  ({ text, value }) => {
    const { 'codex-bridge': ours, ...others } = value.mcp_servers;
    const withOurs = (table) => ({ ...value, mcp_servers: { ...others, 'codex-bridge': table } });

    const added = withValues(text, TABLE, VALUES);
    assert.deepEqual(readToml(added), withOurs({ ...ours, ...VALUES }));
    assert.equal(withValues(added, TABLE, VALUES), added);
    const changed = withValues(added, TABLE, { command: 'new' });
    assert.deepEqual(readToml(changed), withOurs({ ...ours, ...VALUES, command: 'new' }));
    const removed = without(changed, TABLE);
    assert.deepEqual(readToml(removed), { ...value, mcp_servers: others });
    if (ours) return 'updated';
    assert.equal(removed, text);
    return 'added';
  },
  ['added', 'updated'],
);
