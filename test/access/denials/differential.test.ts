// Made-up rules go to the real Claude Code and to the bridge. What Claude Code refuses, the bridge hides.

import assert from 'node:assert/strict';
import { realpathSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { ruleAgainst } from '../../../plugins/codex-capability-bridge/src/access/denials/matcher.ts';
import { resolveSettings } from '../../../plugins/codex-capability-bridge/src/base/config.ts';
import { ancestors, isInsideAny } from '../../../plugins/codex-capability-bridge/src/base/paths.ts';
import { findDenials } from '../../../plugins/codex-capability-bridge/src/plan/denials.ts';
import { Store } from '../../../plugins/codex-capability-bridge/src/tasks/store.ts';
import { POSIX } from '../../support/machine.ts';
import { createRandom } from '../../support/random.ts';
import { createWorld } from '../../support/world.ts';

const SEED = Number(process.env.SEED ?? 25);
const ROUNDS = Number(process.env.ROUNDS ?? 8);

const FILES = [
  ...['.env', '.env.local', 'pkg/.env', 'pkg/.env.example', 'a.pem', 'pkg/deep/B.PEM', 'build'],
  ...['secrets/k', 'secrets/open/k', 'pkg/secrets/k', 'pkg/build/out.js', 'src/tokenizer.js'],
  ...['keys (old)/k', 'app/[id]/page.txt', 'app/i/page.txt', 'a{b,c}.txt', 'ab.txt', 'star*.txt'],
  ...[
    '#note',
    '!bang',
    'end ',
    'back\\slash',
    'clé/猫.txt',
    'plus+(1)$^|.txt',
    'what?',
    'x/1/y/2/z',
  ],
];
const IN_HOME = ['.ssh/id', '.claude/secrets/k', 'notes/a.pem'];
const LINKS = {
  'link.key': 'src/tokenizer.js',
  linked: 'pkg/deep',
  'pkg/away': '../../home/notes',
};
const THROUGH_LINKS = ['link.key', 'linked/B.PEM', 'pkg/away/a.pem'];

function spellName(random, name) {
  const at = random.int(0, name.length - 1);
  const around = (middle) => name.slice(0, at) + middle + name.slice(at + 1);
  return random.pick([
    ...Array(5).fill(name),
    name.toUpperCase(),
    name.replace(/[()]/g, '\\$&'),
    name.replace(/[*?[\]\\#! ]/g, '\\$&'),
    name.replace(/[*?[\]\\]/g, '\\\\$&'),
    around('?'),
    around('*'),
    around('**'),
    around(`[${name[at]}q]`),
    around('[a-k]'),
    around('[!a-k]'),
    around('[^a-k]'),
    around('[[:alpha:]]'),
    around(`{${name[at]},q}`),
    `${name.slice(0, at)}*`,
    `*${name.slice(at)}`,
    '*',
    '**',
  ]);
}

function spellRule(random, w, lead = '') {
  const isInHome = random.int(0, 6) === 0;
  const names = random.pick(isInHome ? IN_HOME : [...FILES, ...THROUGH_LINKS]).split('/');
  const start = random.pick([0, 0, random.int(0, names.length - 1)]);
  const part = names.slice(start, random.int(start + 1, names.length));
  const body = part
    .map((name) => spellName(random, name))
    .join(random.pick(['/', '/', '/', '/**/', '//']));
  const anchor = random.pick(
    isInHome
      ? ['~/', '~/**/', `/${w.home}/`, '../home/', '/', '~']
      : [
          '',
          '',
          '',
          './',
          './',
          '/',
          '**/',
          './**/',
          '*/',
          `/${w.project}/`,
          `${w.project}/`,
          ' ',
          'x/../',
          './/',
        ],
  );
  const ending = random.pick(['', '', '', '', '/', '/**', '/**', '/*', '/**/*', '/**/', ' ', '*']);
  return `Read(${lead}${anchor}${body}${ending})`;
}

/** Rules that the random ones are unlikely to meet. Here the bridge must also deny no more. */
const CHOSEN = [
  ['Read(secrets/**)', 'Read(./keys \\(old\\)/**)', 'Read(build/)', 'Read(./app/[id]/**)'],
  ['Read(.env*)', 'Read(!.env.example)', 'Read(secrets/*)', 'Read(!secrets/open)'],
  [
    'Read(!.env.example)',
    'Read(./.env*)',
    'Read(/secrets)',
    'Read(!secrets/open/**)',
    'Read(a{b,c}.txt)',
  ],
  [
    'Read(app/\\\\[id\\\\]/*)',
    'Read(x/**/z)',
    'Read(./pkg/build/**)',
    'Write(a.pem)',
    'Edit(ab.txt)',
  ],
];

test('the bridge is never weaker than Claude Code', POSIX, async (t) => {
  const w = await createWorld(t, { files: Object.fromEntries(FILES.map((name) => [name, 'x\n'])) });
  for (const name of IN_HOME) w.write(join(w.home, name), 'x\n');
  for (const [name, target] of Object.entries(LINKS)) symlinkSync(target, w.path(name));
  const paths = [
    ...[...FILES, ...THROUGH_LINKS].map((name) => w.path(name)),
    ...IN_HOME.map((name) => join(w.home, name)),
  ];
  const sources = [
    w.path('.claude/settings.json'),
    w.path('.claude/settings.local.json'),
    join(w.home, '.claude/settings.json'),
  ];
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, w.env);
  const settings = resolveSettings(w.env, [{ projectDir: w.project }]);
  const caller = { settings, store: new Store(w.bridgeHome) };

  async function refusedByClaude() {
    const earlier = w.claudeModel.toolResults().length;
    const calls = paths.map((path) => ({ call: 'Read', input: { file_path: path } }));
    w.claudeModel.setScript([{ calls }]);
    await w.claude(['--tools', 'Read', '--allowedTools', 'Read'], 'go');
    const results = w.claudeModel.toolResults().slice(earlier);
    // A rule for the whole tool takes the tool away.
    if (results.length === 0) return paths;
    assert.equal(results.length, paths.length);
    const refused = results.filter(({ isError, text }) => isError && /denied/.test(text));
    return refused.map(({ input }) => input.file_path);
  }

  async function compare(lists) {
    for (const [index, file] of sources.entries())
      w.write(file, JSON.stringify({ permissions: { deny: lists[index] ?? [] } }));
    const refused = await refusedByClaude();
    const found = await findDenials(caller, { cwd: w.project, projectRoot: w.project });
    const hidden = found.denied.map(({ path }) => path);
    // A link cannot be followed out of a hidden folder.
    const isHidden = (path) =>
      ancestors(path)
        .map((each) => realpathSync(each))
        .map((real) => isInsideAny(hidden, real) && ruleAgainst('read', real, found.rules))
        .find(Boolean);
    // A rule over the whole project stops the task instead.
    const isStopped = found.overProject.length > 0;
    const named = (some) => some.map((path) => relative(w.project, path));
    return {
      refused: isStopped ? [] : refused,
      weaker: named(refused.filter((path) => !isStopped && !isHidden(path))),
      stronger: paths
        .filter((path) => isHidden(path) && !refused.includes(path))
        .map((path) => `${relative(w.project, path)} by ${isHidden(path).text}`),
    };
  }

  for (const rules of CHOSEN) {
    const { weaker, stronger } = await compare([rules]);
    assert.deepEqual({ rules, weaker, stronger }, { rules, weaker: [], stronger: [] });
  }
  const random = createRandom(SEED);
  let refusals = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const some = (count, lead) => Array.from({ length: count }, () => spellRule(random, w, lead));
    // A negation shows only after a rule that matches much.
    const broad = `Read(${random.pick(['*e*', 'pkg/*', '*.*', './s*/*', '**/k', '/p*/*', 'secrets/**'])})`;
    const lists =
      round % 3 === 0 ? [[broad, ...some(8, '!')], some(1, '!')] : sources.map(() => some(3));
    const { refused, weaker } = await compare(lists);
    assert.deepEqual(weaker, [], `seed ${SEED}, round ${round}: ${JSON.stringify(lists)}`);
    refusals += refused.length;
  }
  assert.ok(refusals > ROUNDS, `Claude Code refused only ${refusals} reads`);
});
