import assert from 'node:assert/strict';
import { readFrontMatter } from '../../plugins/codex-capability-bridge/src/catalog/disk/front-matter.ts';
import { rank } from '../../plugins/codex-capability-bridge/src/catalog/search/rank.ts';
import { buildIndex } from '../../plugins/codex-capability-bridge/src/catalog/search/search-index.ts';
import { randomSkill } from './generate.ts';
import { BOTH, fuzz, fuzzGenerated, mutate } from './harness.ts';

const SKILL =
  "---\nname: \"a-b\"\ndescription: >-\n  Draws: a cat\n  # 猫\nmetadata:\n  short-description: 'it''s'\n  tags: [a, {b: c}]\nlist:\n  - x: |\n      y\n---\nBody";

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
