import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { readFrontMatter } from '../../plugins/codex-capability-bridge/src/catalog/disk/front-matter.ts';
import { CODEX_VERSIONS } from '../support/binaries.ts';
import { createWorld } from '../support/world.ts';
import { codexSkills } from './codex-skills.ts';

const fenced = (yaml) => `---\n${yaml}\n---\nThe body.\n`;
const described = (value) => fenced(`description: ${value}`);
const read = (file, folder = 'folder') => readFrontMatter(Buffer.from(file), folder);

/** A file, its description, and its other fields. */
const ACCEPTED = [
  [fenced('name: 画 图\ndescription: a'), 'a', { name: '画 图' }],
  [fenced('name: n\ndescription: >\n  a\n  b').replaceAll('\n', '\r\n'), 'a b', { name: 'n' }],
  [described("Use when: it's due # a note"), "Use when: it's due"],
  [described('C# and F#'), 'C# and F#'],
  [described('[x] text'), '[x] text'],
  [described('{a: b}'), '{a: b}'],
  [described('`a` b'), '`a` b'],
  [described('@a b'), '@a b'],
  [described('&anchor b'), 'b'],
  [described('!!str b'), 'b'],
  [described("'it''s'"), "it's"],
  [described('"\\u4e2d\\x41\\n\\"\\U0001F600" # a note'), '中A "😀'],
  [described('"a\\\n  b\nc"'), 'ab c'],
  [described('a\n\n  - b'), 'a - b'],
  [described('\n  a\n  b'), 'a b'],
  [described('>- # a note\n  a: b\n  # c\nhint: [a] [b]'), 'a: b # c'],
  [described('|2\n   a\n  b'), 'a b'],
  [described('|\n  a\n  ---\n  b'), 'a'],
  [described('a\u00a0b\u3000c'), 'a b c'],
  [described('123\nname: 12'), '123', { name: '12' }],
  [described('x'.repeat(5000)), 'x'.repeat(5000)],
  [described(`a\nname: ${'😀'.repeat(64)}`), 'a', { name: '😀'.repeat(64) }],
  [described('a\nname: ""\nmetadata:'), 'a'],
  [described('a\nx: 1\nx: 2\n...'), 'a'],
  [described('a\nx:\n- a\n- b: c\n  description: e\ny: [a,\n  b\n]'), 'a'],
  [described('a\nx:\n  - a: b: c\ny: [open'), 'a'],
  [described('a\nmetadata:\n  short-description: s: t'), 'a', { shortDescription: 's: t' }],
  [described('a\nmetadata: {"short-description":"s", x: [1]}'), 'a', { shortDescription: 's' }],
  [described('a\nshort-description: s\nmetadata:\n  x:\n    short-description: s'), 'a'],
  [fenced('x: &x hi\ndescription: *x'), 'hi'],
  [fenced('# a note\n\n  "description" :\ta\n  name: n'), 'a', { name: 'n' }],
  [fenced('{description: a, name: n}'), 'a', { name: 'n' }],
  [' --- \ndescription: a\n  ---', 'a'],
];

const REJECTED = [
  [`\ufeff${described('a')}`, /byte order mark.*Save it as UTF-8 without a BOM/],
  [Buffer.from(`\ufeff${described('a')}`, 'utf16le'), /not UTF-8.*Save it/],
  [Buffer.from(`${described('a')}é`, 'latin1'), /not UTF-8/],
  [`\n${described('a')}`, /A blank line comes before.*line 1/],
  [`# Title\n${described('a')}`, /A title.*line 1/],
  [described('a').replaceAll('\n', '\r'), /bare CR/],
  ['', /no front matter/],
  ['# Only a body\n', /no front matter/],
  ['---\ndescription: a\n', /not closed/],
  ['---\n---\n', /no description/],
  [fenced('Description: a'), /no description/],
  [described('null'), /no description/],
  [described('""'), /no description/],
  [described(`a\nname: ${'n'.repeat(65)}`), /65 characters. Shorten it to 64/],
  [described('a\ndescription: b'), /"description" is given 2 times/],
  [described('[a, b]'), /"description" is a list/],
  [described('\n- a'), /"description" is a list/],
  [described('\n  a: b'), /"description" is a list or a mapping/],
  [described('a\nmetadata: text'), /"metadata" must hold/],
  [described('a\nmetadata: null'), /"metadata" must hold/],
  [fenced('description:a'), /a space after it/],
  [fenced('description：a'), /plain colon/],
  [described('a\x07b'), /control character/],
  [described('a\nb'), /Line 3 .*not "key: value"/],
  [described('a\n  b: c'), /Line 3 .*colon/],
  [described('ends:'), /Line 2 .*colon/],
  [described('a: b\n  c'), /Line 3 /],
  [described('a\n\tb'), /Line 3 .*tab/],
  [described('"C:\\qa"'), /backslash/],
  [described('a\nx: "open'), /Line 3 .*quote is not closed/],
  [described('a\nx:\n    y: 1\n  z: 2'), /Line 5 .*indentation/],
  [described('a\nx:\n  - *.ts'), /Line 4 .*no quotes/],
  ...[
    '"a" b',
    "'it's'",
    '**bold** b',
    '*a',
    '%a',
    '- a',
    '? a',
    '> a',
    ', a',
    'a\n  # c\n  b',
    '|\n    a\n  b',
  ].map((value) => [described(value), /not valid YAML/]),
];

test('reads the forms that Codex accepts', () => {
  for (const [file, description, others] of ACCEPTED) {
    assert.deepEqual(read(file), { name: 'folder', description, ...others }, file);
  }
});

test('names the cause for a file that Codex rejects', () => {
  for (const [file, cause] of REJECTED)
    assert.match(read(file).problem ?? 'accepted', cause, String(file));
});

for (const codex of CODEX_VERSIONS) {
  test(`the ${codex} Codex reads each of those files the same way`, async (t) => {
    const w = await createWorld(t, { codex, git: false });
    const files = [...ACCEPTED, ...REJECTED].map(([file]) => file);
    const paths = files.map((file, at) =>
      w.write(join(w.codexHome, 'skills', `s${at}`, 'SKILL.md'), file),
    );
    const { skills, errors } = await codexSkills(w);
    for (const [at, file] of files.entries()) {
      const { problem, name, description, shortDescription } = read(file, `s${at}`);
      const listed = skills.find(({ path }) => path === paths[at]);
      assert.deepEqual(
        [Boolean(problem), name, description, shortDescription],
        [
          errors.some(({ path }) => path === paths[at]),
          listed?.name,
          listed?.description,
          listed?.shortDescription,
        ],
        String(file),
      );
    }
  });
}

test('takes linear time', () => {
  for (const unit of [
    ' ',
    '\n',
    ' \n',
    '[',
    '{a: ',
    '- ',
    '"',
    "''",
    '\\',
    'a: ',
    'a ',
    '\n  a',
    '\nk: [',
    '\nk: "v"',
    '&a ',
  ]) {
    for (const start of ['', 'a', '"', '|\n ', '[']) {
      const before = process.cpuUsage();
      read(described(`${start}${unit.repeat(100_000 / unit.length)}x`));
      assert.ok(process.cpuUsage(before).user < 1.5e6, JSON.stringify([start, unit]));
    }
  }
});
