// Each parser that the project wrote gets mutated input, which it must survive, and generated input, whose right
// reading is known. FUZZ_ROUNDS and FUZZ_SEED make a longer or another run.
import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { configSchema } from '../../plugins/codex-capability-bridge/src/base/config-schema.ts';
import { BridgeError } from '../../plugins/codex-capability-bridge/src/base/errors.ts';
import {
  firstMismatch,
  schemaFault,
} from '../../plugins/codex-capability-bridge/src/base/json-schema.ts';
import { parseToml } from '../../plugins/codex-capability-bridge/src/base/toml.ts';
import { readFrontMatter } from '../../plugins/codex-capability-bridge/src/catalog/disk/front-matter.ts';
import { rank } from '../../plugins/codex-capability-bridge/src/catalog/search/rank.ts';
import { buildIndex } from '../../plugins/codex-capability-bridge/src/catalog/search/search-index.ts';
import { Peer } from '../../plugins/codex-capability-bridge/src/rpc/peer.ts';
import { without, withValues } from '../../plugins/codex-capability-bridge/src/setup/toml-edit.ts';
import { ALL_TOOLS } from '../../plugins/codex-capability-bridge/src/tools/registry.ts';
import {
  headerFactsOf,
  readPixels,
} from '../../plugins/codex-capability-bridge/src/workspace/images.ts';
import { parseJson } from '../support/client.ts';
import { createRandom } from '../support/random.ts';
import { faultyValueFor, randomSchemaCase, randomSkill, randomToml, valueFor } from './generate.ts';
import { assemblePng, randomPng } from './generate-png.ts';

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

/**
 * Runs `check` on each input. It must be quick, and throw nothing. Where it can end in several ways it returns which,
 * and each of `outcomes` must come up in 2% of the rounds, so that no assertion goes unreached.
 */
function fuzz(name, makeInput, check, outcomes = [], rounds = ROUNDS) {
  test(`fuzzing ${name}`, async () => {
    const random = createRandom(`${name} ${SEED}`);
    const seen = [];
    for (let round = 0; round < rounds; round++) {
      const input = makeInput(random);
      const where = `seed ${SEED}, round ${round}: ${JSON.stringify(input).slice(0, 600)}`;
      const startedAt = process.cpuUsage();
      try {
        seen.push(await check(input));
      } catch (error) {
        assert.fail(`${error.stack}\n${where}`);
      }
      assert.ok(process.cpuUsage(startedAt).user / 1000 < SLOW_MS, `slow at ${where}`);
    }
    for (const outcome of outcomes) {
      const count = seen.filter((each) => each === outcome).length;
      assert.ok(count >= rounds / 50, `only ${count} of ${rounds} inputs were ${outcome}`);
    }
    assert.deepEqual(Object.keys(Object.prototype), []);
  });
}

/** Every generated input reaches the assertions, so fewer rounds do. */
function fuzzGenerated(name, makeInput, check, outcomes) {
  fuzz(name, makeInput, check, outcomes, Math.ceil(ROUNDS / 3));
}

const BOTH = ['read', 'refused'];

/** A refusal is a BridgeError. A TypeError or a stack overflow is a fault of ours. */
function outcomeOf(parse) {
  try {
    parse();
    return 'read';
  } catch (error) {
    if (error instanceof BridgeError) return 'refused';
    throw error;
  }
}

/** The TOML reader's tables have no prototype, which a strict comparison would mind. */
const readToml = (text) => structuredClone(parseToml(text));

fuzz(
  'mutated front matter',
  (random) => mutate(SKILL, random),
  (text) => {
    const read = readFrontMatter(Buffer.from(text), 'folder');
    if ('problem' in read) {
      assert.doesNotMatch(read.problem, /Cannot read|call stack|is not a function/);
      return 'refused';
    }
    assert.ok(read.name && read.description, JSON.stringify(read));
    return 'read';
  },
  BOTH,
);

fuzzGenerated('generated front matter', randomSkill, ({ text, value }) => {
  assert.deepEqual(readFrontMatter(Buffer.from(text), 'folder'), value);
});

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

const index = buildIndex([
  { id: 'a', name: 'draw-cat', description: 'Draws pictures. 生成图片' },
  { id: 'b', name: 'zebra', description: 'Counts stripes.' },
  { id: 'c', name: 'ledger', description: 'Balances books.' },
]);
fuzz(
  'search queries',
  (random) => mutate('use a codex plugin to draw a cat 生成一张图片', random),
  (query) => {
    for (const { score } of rank(index, query, [query])) {
      assert.ok(Number.isFinite(score) && score > 0);
    }
    const matches = rank(index, query, ['stripes']);
    const ids = matches.map(({ doc }) => doc.id);
    const scores = matches.map(({ score }) => score);
    assert.ok(ids.includes('b'), 'the keyword counts, whatever the query');
    assert.ok(!ids.includes('c'), 'nothing asked for this one');
    assert.deepEqual(
      scores,
      scores.toSorted((one, other) => other - one),
    );
    return ids.includes('a') ? 'matched' : 'unmatched';
  },
  ['matched'],
);

const MAX_LINE_BYTES = 500;

/** What JSON-RPC asks of a server for this line: an 'error', a 'result', or nothing. */
function replyDueTo(line) {
  if (Buffer.byteLength(line) > MAX_LINE_BYTES) return 'error';
  if (!line.trim()) return undefined;
  const { id, method, result, error } = parseJson(line.trim()) ?? {};
  if (typeof method === 'string') return /string|number/.test(typeof id) ? 'result' : undefined;
  const isReply = result !== undefined || error?.constructor === Object;
  return isReply ? undefined : 'error';
}

fuzz(
  'JSON-RPC lines',
  (random) => mutate(MESSAGES, random),
  async (text) => {
    const input = new PassThrough();
    const output = new PassThrough({ encoding: 'utf8' });
    const handlers = { request: () => ({}), malformed: (error, id) => peer.sendError(id, error) };
    const peer = new Peer(input, output, handlers, MAX_LINE_BYTES);
    let written = '';
    output.on('data', (chunk) => {
      written += chunk;
    });
    input.write(`${text}\n`);
    await tick();

    const replies = written
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const kinds = replies.map((reply) => ('error' in reply ? 'error' : 'result'));
    const due = text.split('\n').map(replyDueTo).filter(Boolean);
    assert.deepEqual(kinds.sort(), due.sort());

    const answered = peer.request('first');
    input.write('{"id":1,"result":"alive"}\n');
    assert.equal(await answered, 'alive');
    return due.includes('error') ? 'refused' : 'read';
  },
  BOTH,
);

const argumentNames = ALL_TOOLS.flatMap(({ input }) => Object.keys(input.json.properties));
const settingNames = [...Object.keys(configSchema.json.properties), 'readonly', '__proto__'];
fuzz(
  'arbitrary tool arguments',
  (random) => ({
    tool: random.int(0, ALL_TOOLS.length - 1),
    args: randomJson(random, argumentNames),
  }),
  ({ tool, args }) => outcomeOf(() => ALL_TOOLS[tool].input.parse(args, '')),
  BOTH,
);
fuzz(
  'an arbitrary config.json',
  (random) => randomJson(random, settingNames),
  (config) => outcomeOf(() => configSchema.parse(config, '')),
  BOTH,
);

/** A parser may add defaults, at any depth. */
function assertKeeps(parsed, given) {
  if (given.constructor !== Object) return assert.deepEqual(parsed, given);
  for (const [key, value] of Object.entries(given)) assertKeeps(parsed[key], value);
}

/** What a parser advertises as its JSON Schema is what it takes, and it keeps each value that it was given. */
function fuzzAgainstJsonSchema(name, parsers) {
  fuzzGenerated(
    name,
    (random) => {
      const at = random.int(0, parsers.length - 1);
      const { json } = parsers[at];
      return { at, valid: valueFor(random, json), faulty: faultyValueFor(random, json) };
    },
    ({ at, valid, faulty }) => {
      const parsed = parsers[at].parse(valid, '');
      assertKeeps(parsed, valid);
      assert.throws(() => parsers[at].parse(faulty, ''), BridgeError);
    },
  );
}
fuzzAgainstJsonSchema(
  'generated tool arguments',
  ALL_TOOLS.map(({ input }) => input),
);
fuzzAgainstJsonSchema('a generated config.json', [configSchema]);

const KEYWORDS =
  'type properties items required enum anyOf oneOf not $ref $defs pattern minimum multipleOf additionalProperties prefixItems'.split(
    ' ',
  );
fuzz(
  'arbitrary output schemas',
  (random) => ({ schema: randomJson(random, KEYWORDS), value: randomJson(random, KEYWORDS, 1) }),
  ({ schema, value }) => {
    if (schemaFault(schema)) return 'refused';
    const mismatch = firstMismatch(schema, value);
    if (mismatch === undefined) return 'read';
    // An exception in the check is reported as a reference without end, which only "$ref" can cause.
    assert.match(mismatch, JSON.stringify(schema).includes('"$ref"') ? /^\$|without end/ : /^\$/);
    return 'read';
  },
  BOTH,
);

fuzzGenerated('generated output schemas', randomSchemaCase, ({ schema, fit, unfit }) => {
  assert.equal(schemaFault(schema), undefined);
  assert.equal(firstMismatch(schema, fit), undefined);
  assert.match(firstMismatch(schema, unfit), /^\$/);
});

const UNCHECKABLE = [
  { contains: {} },
  { type: 'int' },
  { $ref: '#/nowhere' },
  { pattern: '(' },
  { required: true },
  { minimum: '1' },
  { items: 'string' },
];
fuzzGenerated(
  'output schemas with a fault at any depth',
  (random) => randomSchemaCase(random, random.pick(UNCHECKABLE)).schema,
  (schema) => assert.match(schemaFault(schema), /not supported|is not a|leads nowhere|must be/),
);

fuzz(
  'the PNG reader, with valid images',
  (random) => randomPng(random),
  async ({ bytes, pixels }) => {
    const { raster, obstacle } = await readPixels(bytes);
    assert.equal(obstacle, undefined);
    assert.deepEqual([...raster.pixels], pixels);
  },
  [],
  ROUNDS / 5,
);

function damage(bytes, random) {
  const copy = Buffer.from(bytes);
  for (let edits = random.int(1, 3); edits > 0; edits--)
    copy[random.int(0, copy.length - 1)] = random.pick([0, 1, 4, 16, 255, random.int(0, 255)]);
  return random.chance(0.2) ? copy.subarray(0, random.int(0, copy.length)) : copy;
}

/** Most damage is done under the checksums, where it reaches the code behind them. */
function damagedPng(random) {
  const { bytes, parts } = randomPng(random);
  if (random.chance(0.3)) return damage(bytes, random);
  const type = random.pick(Object.keys(parts).filter((name) => parts[name]));
  return assemblePng({ ...parts, [type]: damage(parts[type], random) });
}

fuzz(
  'the PNG reader, with damaged images',
  damagedPng,
  async (bytes) => {
    const { width, height } = headerFactsOf(bytes);
    const { raster, obstacle } = await readPixels(bytes);
    if (obstacle) return 'refused';
    assert.equal(raster.pixels.length, width * height * 4);
    return 'read';
  },
  ['read', 'refused'],
  ROUNDS / 2,
);
