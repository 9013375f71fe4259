// Mutates valid input for each parser that the project wrote. FUZZ_ROUNDS and FUZZ_SEED make a longer or another run.
import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { configSchema } from '../../plugins/codex-capability-bridge/src/base/config.ts';
import { BridgeError } from '../../plugins/codex-capability-bridge/src/base/errors.ts';
import {
  firstMismatch,
  schemaFault,
} from '../../plugins/codex-capability-bridge/src/base/json-schema.ts';
import { parseToml } from '../../plugins/codex-capability-bridge/src/base/toml.ts';
import { readFrontMatter } from '../../plugins/codex-capability-bridge/src/catalog/disk/front-matter.ts';
import { buildIndex, rank } from '../../plugins/codex-capability-bridge/src/catalog/search/rank.ts';
import { Peer } from '../../plugins/codex-capability-bridge/src/rpc/peer.ts';
import { without, withValues } from '../../plugins/codex-capability-bridge/src/setup/toml-edit.ts';
import { ALL_TOOLS } from '../../plugins/codex-capability-bridge/src/tools/registry.ts';
import { createRandom } from '../support/random.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1500);
const SEED = process.env.FUZZ_SEED ?? '1';
const SLOW_MS = 2000;
const PIECES = [
  ...'"\'[]{}:,#|>&*!=.\\- \t\n\r\0猫😀\ufeff\ud800',
  '"""',
  "'''",
  '---\n',
  '\\u',
  '\\U9',
  '__proto__',
  '[[',
  '\n  ',
  '1e999',
];

const SKILL =
  "---\nname: \"a-b\"\ndescription: >-\n  Draws: a cat\n  # 猫\nmetadata:\n  short-description: 'it''s'\n  tags: [a, {b: c}]\nlist:\n  - x: |\n      y\n---\nBody";
const TOML =
  '# note\nmodel = "x"\na.b = { c = [1, 2.5, true], "d.e" = \'f\' }\ntext = """\n[not.a.table]\n"""\n[[skills.config]]\npath = "C:\\\\x"\nenabled = false\n[plugins."p@m"]\nenabled = true\n';
const MESSAGES =
  '{"jsonrpc":"2.0","id":1,"method":"a","params":{"b":[1]}}\n{"id":"x","result":{}}\n{"id":2,"error":{"code":1,"message":"m"}}\n{"method":"n"}\n';

function mutate(text, random) {
  let result = text;
  for (let edits = random.int(1, 6); edits > 0; edits--) {
    const at = random.int(0, result.length);
    const piece = random.pick([
      '',
      random.pick(PIECES),
      random.pick(PIECES),
      result.slice(random.int(0, at), at).slice(0, 200),
    ]);
    result =
      result.slice(0, at) +
      piece.repeat(random.chance(0.02) ? 5000 : 1) +
      result.slice(at + random.int(0, 3));
  }
  return result;
}

function randomJson(random, keys, depth = 0) {
  const entries = () =>
    Array.from({ length: random.int(0, 3) }, () => [
      random.pick(keys),
      randomJson(random, keys, depth + 1),
    ]);
  if (depth === 0 || (depth < 4 && random.chance(0.3))) return Object.fromEntries(entries());
  if (depth < 4 && random.chance(0.2)) return entries().map(([, value]) => value);
  return random.pick([
    null,
    true,
    false,
    0,
    -1,
    1.5,
    2 ** 53,
    '',
    ' ',
    'a\0',
    '#',
    '(',
    'object',
    'string',
    'codex',
    '#/properties',
  ]);
}

/** Each input must be read or refused with a message, quickly. A TypeError or a stack overflow is a fault of ours. */
function fuzz(name, makeInput, parse) {
  test(`fuzzing ${name}`, async () => {
    const random = createRandom(`${name} ${SEED}`);
    for (let round = 0; round < ROUNDS; round++) {
      const input = makeInput(random);
      const where = `seed ${SEED}, round ${round}: ${JSON.stringify(input).slice(0, 600)}`;
      const startedAt = process.cpuUsage();
      try {
        await parse(input);
      } catch (error) {
        assert.ok(error instanceof BridgeError, `${error.stack}\n${where}`);
      }
      assert.ok(process.cpuUsage(startedAt).user / 1000 < SLOW_MS, `slow at ${where}`);
    }
    assert.deepEqual(Object.keys(Object.prototype), []);
  });
}

fuzz(
  'front matter',
  (random) => mutate(SKILL, random),
  (text) => {
    const read = readFrontMatter(Buffer.from(text), 'folder');
    assert.ok(
      'problem' in read
        ? !/Cannot read|call stack|is not a function/.test(read.problem)
        : read.name && read.description,
      JSON.stringify(read),
    );
  },
);

fuzz("Codex's config.toml", (random) => mutate(TOML, random), parseToml);

fuzz(
  'edits of config.toml',
  (random) => mutate(TOML, random),
  (text) => {
    const before = parseToml(text);
    const table = ['mcp_servers', 'codex-bridge'];
    const added = withValues(text, table, { command: 'node "猫"' });
    const { mcp_servers: servers, ...rest } = parseToml(added);
    assert.equal(servers['codex-bridge'].command, 'node "猫"');
    assert.equal(JSON.stringify(rest), JSON.stringify(before));
    assert.equal(JSON.stringify(parseToml(without(added, table))), JSON.stringify(before));
  },
);

const index = buildIndex([{ id: 'a', name: 'draw-cat', description: 'Draws pictures. 生成图片' }]);
fuzz(
  'search queries',
  (random) => mutate('use a codex plugin to draw a cat 生成一张图片', random),
  (query) => {
    for (const { score } of rank(index, query, [query]))
      assert.ok(Number.isFinite(score) && score > 0);
  },
);

fuzz(
  'JSON-RPC lines',
  (random) => mutate(MESSAGES, random),
  async (text) => {
    const input = new PassThrough();
    const peer = new Peer(
      input,
      new PassThrough().resume(),
      { request: () => ({}), malformed: (error, id) => peer.sendError(id, error) },
      500,
    );
    const answered = peer.request('first').catch(() => 'refused');
    input.write(text);
    input.write('\n{"id":1,"result":"alive"}\n');
    assert.notEqual(await answered, undefined);
  },
);

const argumentNames = ALL_TOOLS.flatMap(({ input }) => Object.keys(input.json.properties));
const settingNames = [...Object.keys(configSchema.json.properties), 'readonly', '__proto__'];
fuzz(
  'tool arguments',
  (random) => [random.int(0, ALL_TOOLS.length - 1), randomJson(random, argumentNames)],
  ([tool, args]) => ALL_TOOLS[tool].input.parse(args, ''),
);
fuzz(
  'config.json',
  (random) => randomJson(random, settingNames),
  (config) => configSchema.parse(config, ''),
);

const KEYWORDS =
  'type properties items required enum anyOf oneOf not $ref $defs pattern minimum multipleOf additionalProperties prefixItems'.split(
    ' ',
  );
fuzz(
  'output schemas',
  (random) => [randomJson(random, KEYWORDS), randomJson(random, KEYWORDS, 1)],
  ([schema, value]) => {
    assert.match(typeof (schemaFault(schema) ?? firstMismatch(schema, value)), /string|undefined/);
  },
);
