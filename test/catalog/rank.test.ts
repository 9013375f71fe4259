import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scanSkills } from '../../plugins/codex-capability-bridge/src/catalog/disk/scan.ts';
import { rank } from '../../plugins/codex-capability-bridge/src/catalog/search/rank.ts';
import { buildIndex } from '../../plugins/codex-capability-bridge/src/catalog/search/search-index.ts';
import { stem } from '../../plugins/codex-capability-bridge/src/catalog/search/stem.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { createRandom } from '../support/random.ts';
import { createWorld } from '../support/world.ts';
import { codexSkills } from './codex-skills.ts';

const toDocs = (skills) =>
  Object.entries(skills).map(([id, description]) => ({ id, name: id, description }));
const DOCS = toDocs({
  'cover-image': 'Generates a cover image for an article.',
  'image-compress': 'Compress images to make them smaller.',
  'article-illustrator': 'Finds where an article needs illustrations and adds them.',
  'plugin-maker': 'Create a Codex plugin. Use when asked to make a plugin for Codex.',
  diagrams: 'Draw flowcharts and architecture diagrams.',
  sheets:
    'Create and edit spreadsheets with formulas. Do not use for presentation slides or PDF files.',
  decks: 'Build a presentation from an outline, with speaker notes, a theme and a closing page.',
  pdf: 'Read, merge and split PDF files.',
  'sky-host:ship': 'Deploy a website to production.',
  'sky-host:db-tuning': 'Improve the performance of database queries.',
  zhoubao: '根据提交记录撰写周报，并翻译成英文。',
  couplets: '为春节创作对联。',
  yeet: 'Commit, push and open a pull request.',
  cafe: 'Plans a café menu.',
});
const index = buildIndex(DOCS);
const ids = (query, keywords = [], from = index) =>
  rank(from, query, keywords).map(({ doc }) => doc.id);

for (const [behaviour, cases] of Object.entries({
  'word forms': { 'merging PDFs': 'pdf', deployment: 'sky-host:ship', ＰＤＦ: 'pdf', CAFÉ: 'cafe' },
  synonyms: {
    'my SQL is slow': 'sky-host:db-tuning',
    'a powerpoint': 'decks',
    'shrink this photo': 'image-compress',
  },
  'Chinese against English': {
    把网站部署上线: 'sky-host:ship',
    做一份幻灯片: 'decks',
    壓縮這張圖片: 'image-compress',
  },
  'English against Chinese': { 'translate my weekly update': 'zhoubao' },
  'Chinese outside the glossary': { 来一副对联: 'couplets' },
  typos: { spredsheets: 'sheets', presentaiton: 'decks', 'deplooy it': 'sky-host:ship' },
  names: {
    'use $yeet on the PDF files that I merge and split': 'yeet',
    'the yeet skill, to deploy a website to production': 'yeet',
    '用 db-tuning 看看网站部署': 'sky-host:db-tuning',
    imagecompress: 'image-compress',
  },
  'what a skill says it is not for': { 'presentation slides': 'decks' },
  'the address to Codex': {
    'use a codex plugin to split a file': 'pdf',
    '使用 codex 的插件画流程图': 'diagrams',
    'create a codex plugin': 'plugin-maker',
  },
})) {
  test(`ranking understands ${behaviour}`, () => {
    for (const [query, expected] of Object.entries(cases))
      assert.equal(ids(query)[0], expected, query);
  });
}

test('keywords find what the query alone cannot, and outweigh it', () => {
  assert.deepEqual(ids('qwzx'), []);
  assert.equal(ids('qwzx', ['pull request'])[0], 'yeet');
  assert.equal(ids('menu', ['formulas'])[0], 'sheets');
});

test('an empty request or catalogue matches nothing', () => {
  for (const query of ['', ' ', 'the of', '的', '🙂', '(.*[', 'constructor'])
    assert.deepEqual(ids(query), []);
  assert.deepEqual(ids('pdf', [], buildIndex([])), []);
});

test('ties go by id, whatever the order of the catalogue', () => {
  const twins = toDocs({ 'b:x': 'Read mail.', 'c:x': 'Read mail.', 'd:x': 'Read mail.' });
  for (const docs of [twins, twins.toReversed()])
    assert.deepEqual(ids('mail', [], buildIndex(docs)), ['b:x', 'c:x', 'd:x']);
});

test('a huge request or description is read only in part', () => {
  const huge = buildIndex([...DOCS, ...toDocs({ huge: `${'图 '.repeat(500_000)} zebra` })]);
  assert.deepEqual(ids('zebra', [], huge), []);
  assert.deepEqual(ids(`yeet ${'x'.repeat(1_000_000)} pdf`, ['y'.repeat(1_000_000)], huge), [
    'yeet',
  ]);
});

test('the forms of a word share a stem, and different words do not', () => {
  const families = [
    'generate generates generating generation generator',
    'general',
    'optimize optimise optimization optimizing',
    'configure configured configuration',
    'query queries',
    'plan plans planning',
    'image images',
    'api apis',
    'process processes',
  ].map((family) => [...new Set(family.split(' ').map(stem))]);
  assert.deepEqual(
    families.filter((stems) => stems.length > 1),
    [],
  );
  assert.equal(new Set(families.flat()).size, families.length);
});

for (const codex of CODEX_VERSIONS) {
  test(`a request for a picture finds the ${codex} Codex's imagegen, alone and among 400 skills`, async (t) => {
    const w = await createWorld(t, { codex, git: false });
    await codexSkills(w);
    const { skills } = scanSkills({ codexHome: w.codexHome, userHome: w.home, cwd: w.project });
    const builtIn = skills.map((skill) => ({ ...skill, id: skill.name }));
    const { pick } = createRandom('crowd');
    const verbs = [
      'Generate',
      'Create',
      'Review',
      'Export',
      'Search',
      'Convert',
      'Deploy',
      'Summarize',
    ];
    const nouns =
      'report invoice test chart email ticket schema video plugin page contract log query form'.split(
        ' ',
      );
    const crowd = Array.from({ length: 400 }, (_, at) => {
      const verb = pick(verbs);
      const noun = pick(nouns);
      const description = `${verb} a ${noun} with Codex. Use when a ${pick(nouns)} has a ${pick([...nouns, 'picture'])}.`;
      return {
        id: `p${at}:${noun}-${verb.toLowerCase()}`,
        name: `${noun}-${verb.toLowerCase()}`,
        description,
      };
    });
    for (const catalogue of [buildIndex(builtIn), buildIndex([...builtIn, ...DOCS, ...crowd])]) {
      for (const query of [
        '使用 codex 的插件生成一张猫咪的图片',
        'use a codex plugin to draw a cat',
        '画一座灯塔',
        'paint a harbour',
      ]) {
        assert.equal(ids(query, [], catalogue)[0], 'imagegen', query);
      }
    }
  });
}
