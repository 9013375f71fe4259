// Measures the front-matter reader and the ranker on a folder that holds skills.jsonl and queries*.jsonl.
// Each of their lines is a `Skill` or a `Query`. The halves are alternate queries of each language.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readFrontMatter } from '../plugins/codex-capability-bridge/src/catalog/disk/front-matter.ts';
import { rank } from '../plugins/codex-capability-bridge/src/catalog/search/rank.ts';
import { buildIndex } from '../plugins/codex-capability-bridge/src/catalog/search/search-index.ts';

interface Skill {
  id: string;
  name: string;
  description: string;
  /** Where Codex reads the description differently. */
  codexDescription?: string;
  shortDescription: string | null;
  path: string;
  frontmatter: string;
}

interface Query {
  query: string;
  lang: string;
  /** The acceptable ids. A query with none is skipped. */
  expected: string[];
  keywords: string[];
}

const USAGE = 'Usage: npm run eval:search -- FOLDER [--half tuning|held-out] [--misses]';
const TARGETS = [
  { label: 'with keywords', useKeywords: true, top1: 90, top5: 98 },
  { label: 'query alone', useKeywords: false, top1: 30, top5: 50 },
];
const CAT_REQUESTS = ['使用 codex 的插件生成一张猫咪的图片', 'use a codex plugin to draw a cat'];

function readRows<T>(path: string): T[] {
  const lines = new TextDecoder().decode(readFileSync(path)).split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

function report(isMet: boolean, line: string): void {
  console.log(`${isMet ? 'ok  ' : 'MISS'} ${line}`);
  if (!isMet) process.exitCode = 1;
}

function isReadRight(skill: Skill): boolean {
  const read = readFrontMatter(Buffer.from(skill.frontmatter), basename(dirname(skill.path)));
  return (
    !('problem' in read) &&
    read.name === skill.name &&
    read.description === (skill.codexDescription ?? skill.description).trim() &&
    read.shortDescription === (skill.shortDescription ?? undefined)
  );
}

/** Every other query of each language, so that both halves have the same mix. */
function halfOf(queries: Query[], half: string | undefined): Query[] {
  if (!half) return queries;
  const parity = ['tuning', 'held-out'].indexOf(half);
  if (parity < 0) throw new Error(`There is no half "${half}".`);
  return [...new Set(queries.map(({ lang }) => lang))].flatMap((lang) =>
    queries.filter((query) => query.lang === lang).filter((_, at) => at % 2 === parity),
  );
}

function evaluate(folder: string, half: string | undefined, showMisses: boolean | undefined): void {
  const skills = readRows<Skill>(join(folder, 'skills.jsonl'));
  const files = readdirSync(folder).filter((name) => /^queries.*\.jsonl$/.test(name));
  const answerable = files
    .flatMap((name) => readRows<Query>(join(folder, name)))
    .filter((row) => row.expected.length);
  const queries = halfOf(answerable, half);
  if (queries.length === 0)
    throw new Error(`${folder} has no queries*.jsonl with an answerable query.`);

  const misread = skills.filter((skill) => !isReadRight(skill)).map(({ id }) => id);
  const agreeing = `${skills.length - misread.length} of ${skills.length} agree with Codex`;
  report(misread.length === 0, [`front matter: ${agreeing}`, ...misread].join('\n       '));

  const index = buildIndex(
    skills.map(({ id, name, description, shortDescription, path }) => ({
      ...{ id, name, description, shortDescription: shortDescription ?? undefined },
      source: path.startsWith('.system/') ? 'system' : 'user',
    })),
  );
  const topFive = (query: string, keywords: string[]): string[] =>
    rank(index, query, keywords)
      .slice(0, 5)
      .map(({ doc }) => doc.id);

  for (const { label, useKeywords, top1, top5 } of TARGETS) {
    const places = queries.map(({ query, keywords, expected }) => {
      const found = topFive(query, useKeywords ? keywords : []);
      const place = found.findIndex((id) => expected.includes(id));
      if (showMisses && place !== 0) {
        console.log(
          `     ${query} ${useKeywords ? `[${keywords}]` : ''}\n       wanted ${expected}; got ${found}`,
        );
      }
      return place;
    });
    const percent = (within: number): number =>
      (100 * places.filter((place) => place >= 0 && place < within).length) / places.length;
    report(
      percent(1) >= top1 && percent(5) >= top5,
      `${label}: top-1 ${percent(1).toFixed(1)}%, top-5 ${percent(5).toFixed(1)}% of ${places.length} (target ${top1} / ${top5})`,
    );
  }
  for (const request of CAT_REQUESTS) {
    const [first] = topFive(request, []);
    report(first === 'imagegen', `"${request}" finds ${first} first`);
  }
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { half: { type: 'string' }, misses: { type: 'boolean' } },
  });
  if (positionals.length !== 1) throw new Error('Name one folder.');
  evaluate(resolve(process.env.INIT_CWD ?? '.', positionals[0] ?? ''), values.half, values.misses);
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exitCode = 2;
}
