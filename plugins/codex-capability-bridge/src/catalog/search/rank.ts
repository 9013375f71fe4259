import { type Readings, understand } from './query.ts';
import type { Searchable, SearchIndex } from './search-index.ts';
import { runsOf } from './tokenize.ts';

const KEYWORD_WEIGHT = 2;
const FURTHER_READINGS = 0.25;
const WHOLE_NAME_BONUS = 0.3;
const BUILT_IN_BONUS = 0.15;
const READ_CHARACTERS = 2000;

/** "Use a Codex plugin to…" says who should work, not on what, and would favour the skills about plugins. */
const ADDRESS_TO_CODEX =
  /\b(?:use|using|ask|have|let|get|with|via|tell) (?:(?:a|an|the|my|one of) )?codex(?:['’]s)?(?: (?:plugin|skill|tool)s?)?|(?:使用|调用|通过|用|让|请|叫) ?codex ?(?:[里中上]?的)? ?(?:插件|技能|工具|能力)?/g;

/** BM25, except that a document gets full credit only for its best reading. */
function addScores(
  scores: number[],
  readings: Readings,
  weight: number,
  index: SearchIndex<unknown>,
): void {
  const credits = new Map<number, { best: number; sum: number }>();
  for (const [term, trust] of readings) {
    const holders = index.postings.get(term) ?? [];
    const rarity = Math.log(
      1 + (index.docs.length - holders.length + 0.5) / (holders.length + 0.5),
    );
    for (const { position, strength } of holders) {
      const credit = trust * rarity * strength;
      const { best = 0, sum = 0 } = credits.get(position) ?? {};
      credits.set(position, { best: Math.max(best, credit), sum: sum + credit });
    }
  }
  for (const [position, { best, sum }] of credits) {
    scores[position] = (scores[position] ?? 0) + weight * (best + FURTHER_READINGS * (sum - best));
  }
}

/** Tells whether `request` calls a skill by its name, rather than using the same words by chance. */
function nameMatcher(request: string): (name: string[]) => boolean {
  const words = runsOf(request);
  const spaced = ` ${words.join(' ')} `;
  const joined = words.join('');
  const marked = new Set(
    request.match(/\$[\w-]+|\b\w+(?:-\w+)+/g)?.map((name) => runsOf(name).join(' ')),
  );
  return (name) => {
    const phrase = name.join(' ');
    const isCalledSkill = ['skill ', '技能'].some((noun) => spaced.includes(` ${phrase} ${noun}`));
    return name.length > 0 && (joined === name.join('') || marked.has(phrase) || isCalledSkill);
  };
}

/** The documents that match at all, best first. Equal scores go by id. */
export function rank<T extends Searchable>(
  index: SearchIndex<T>,
  query: string,
  keywords: string[],
): { doc: T; score: number }[] {
  const request = query.slice(0, READ_CHARACTERS).toLowerCase();
  const task = request.replace(ADDRESS_TO_CODEX, ' ').trim() || request;
  const sources: [texts: string[], weight: number][] = [
    [[task], 1],
    [keywords.join('\n').slice(0, READ_CHARACTERS).split('\n'), KEYWORD_WEIGHT],
  ];
  const scores = index.docs.map(() => 0);
  const asked: Readings = new Map();
  for (const [texts, weight] of sources) {
    for (const readings of understand(texts, index)) {
      addScores(scores, readings, weight, index);
      for (const [term, trust] of readings) asked.set(term, Math.max(trust, asked.get(term) ?? 0));
    }
  }

  const matches = index.docs.map((doc, position) => {
    const { words = [], terms = [] } = index.names[position] ?? {};
    // Each word of a name that the request lacks narrows the skill to something that was not asked for.
    const covered =
      terms.reduce((sum, term) => sum + (asked.get(term) ?? 0), 0) / (terms.length || 1);
    const factor =
      1 + WHOLE_NAME_BONUS * covered ** 2 + (doc.source === 'system' ? BUILT_IN_BONUS : 0);
    return { doc, words, score: (scores[position] ?? 0) * factor };
  });
  const best = matches.reduce((most, { score }) => Math.max(most, score), 1);
  const isNamed = nameMatcher(task);
  return matches
    .map(({ doc, words, score }) => ({ doc, score: isNamed(words) ? score + best : score }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || (one.doc.id < other.doc.id ? -1 : 1));
}
