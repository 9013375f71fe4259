import { lexicon } from './lexicon.ts';
import { phrasesOf, type Searchable, type SearchIndex } from './search-index.ts';
import { isOneSlipApart } from './spelling.ts';
import { runsOf, type Token, tokenize } from './tokenize.ts';

export { buildIndex, type Searchable, type SearchIndex } from './search-index.ts';

/** The terms that could express one thing in a request, each with the trust that it deserves. */
type Readings = Map<string, number>;

const TRUST = { otherTranslation: 0.8, related: 0.5, respelled: 0.6, pair: 0.4, phrase: 0.35 };
const KEYWORD_WEIGHT = 2;
const FURTHER_READINGS = 0.25;
const NAMED_BONUS = 4;
const BUILT_IN_FACTOR = 1.15;
const READ_CHARACTERS = 2000;
const SHORTEST_RESPELLED = 5;

/** "Use a Codex plugin to…" says who should work, not on what, and would favour the skills about plugins. */
const ADDRESS_TO_CODEX =
  /\b(?:use|using|ask|have|let|get|with|via|tell) (?:(?:a|an|the|my|one of) )?codex(?:['’]s)?(?: (?:plugin|skill|tool)s?)?|(?:使用|调用|通过|用|让|请|叫) ?codex ?(?:[里中上]?的)? ?(?:插件|技能|工具|能力)?/gi;

function readingsOf({ term, kind, text }: Token, { postings }: SearchIndex<unknown>): Readings {
  const { translations, related } = lexicon();
  const readings: Readings = new Map([[term, kind === 'pair' ? TRUST.pair : 1]]);
  const offer = (other: string, trust: number): unknown =>
    readings.set(other, Math.max(trust, readings.get(other) ?? 0));
  for (const [at, english] of (translations.get(term) ?? []).entries()) offer(english, at ? TRUST.otherTranslation : 1);
  if (kind === 'word' && text.length >= SHORTEST_RESPELLED && !postings.has(term) && !related.has(term)) {
    for (const known of postings.keys()) {
      if (known[0] !== term[0] || known.length < SHORTEST_RESPELLED - 1) continue;
      if (isOneSlipApart(term, known) || isOneSlipApart(text, known)) offer(known, TRUST.respelled);
    }
  }
  for (const [reading, trust] of [...readings]) {
    for (const other of related.get(reading) ?? []) offer(other, trust * TRUST.related);
  }
  return readings;
}

/** BM25, except that a document gets full credit only for its best reading. */
function addScores(scores: number[], readings: Readings, weight: number, index: SearchIndex<unknown>): void {
  const credits = new Map<number, { best: number; sum: number }>();
  for (const [term, trust] of readings) {
    const holders = index.postings.get(term);
    if (!holders) continue;
    const rarity = Math.log(1 + (index.docs.length - holders.size + 0.5) / (holders.size + 0.5));
    for (const [position, strength] of holders) {
      const credit = trust * rarity * strength;
      const { best = 0, sum = 0 } = credits.get(position) ?? {};
      credits.set(position, { best: Math.max(best, credit), sum: sum + credit });
    }
  }
  for (const [position, { best, sum }] of credits) {
    scores[position] = (scores[position] ?? 0) + weight * (best + FURTHER_READINGS * (sum - best));
  }
}

/** Whether the request calls a skill by its name, rather than using the same words by chance. */
function isNamedIn(request: string, words: string, name: string[]): boolean {
  if (name.length === 0) return false;
  const spaced = name.join(' ');
  if (words.replaceAll(' ', '') === name.join('')) return true;
  if (!` ${words} `.includes(` ${spaced} `)) return false;
  if (name.length > 1 && request.includes(name.join('-'))) return true;
  return request.includes(`$${spaced}`) || ['skill', '技能'].some((noun) => words.includes(`${spaced} ${noun}`));
}

/** The documents that match at all, best first. Equal scores go by id. */
export function rank<T extends Searchable>(
  index: SearchIndex<T>,
  query: string,
  keywords: string[],
): { doc: T; score: number }[] {
  const request = query.slice(0, READ_CHARACTERS).toLowerCase();
  const sources: [texts: string[], weight: number][] = [
    [[request.replace(ADDRESS_TO_CODEX, ' ').trim() || request], 1],
    [keywords.join('\n').slice(0, READ_CHARACTERS).split('\n'), KEYWORD_WEIGHT],
  ];
  const scores = index.docs.map(() => 0);
  for (const [texts, weight] of sources) {
    const tokenLists = texts.map((text) => tokenize(text));
    for (const token of new Map(tokenLists.flat().map((each) => [each.term, each])).values()) {
      addScores(scores, readingsOf(token, index), weight, index);
    }
    for (const phrase of new Set(tokenLists.flatMap(phrasesOf))) {
      const spaced: Readings = new Map([[phrase, TRUST.phrase]]);
      addScores(scores, spaced, weight, index);
    }
  }
  const words = runsOf(request).join(' ');
  return index.docs
    .map((doc, position) => {
      const bonus = isNamedIn(request, words, index.names[position] ?? []) ? NAMED_BONUS : 0;
      return { doc, score: ((scores[position] ?? 0) + bonus) * (doc.source === 'system' ? BUILT_IN_FACTOR : 1) };
    })
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || (one.doc.id < other.doc.id ? -1 : 1));
}
