import { lexicon } from './lexicon.ts';
import { runsOf, type Token, tokenize } from './tokenize.ts';

export interface Searchable {
  id: string;
  name: string;
  description: string;
  shortDescription?: string;
  /** `system` marks a skill that comes with Codex. */
  source?: string;
}

export interface SearchIndex<T> {
  docs: T[];
  /** For each term, the documents that hold it. */
  postings: Map<string, { position: number; strength: number }[]>;
  /** Each document's name without its plugin: as it is written, and the terms that it is made of. */
  names: { words: string[]; terms: string[] }[];
  /** Every English word of the documents, with its stem. */
  stems: Map<string, string>;
}

type Tally = Map<string, number>;

interface Counted {
  inName: Tally;
  inText: Tally;
  length: number;
  name: SearchIndex<unknown>['names'][number];
}

const WEIGHT = { name: 3, plugin: 1.5, opening: 1.5, rest: 1, exclusion: 0.2, translation: 0.8 };
/** BM25's k1 and b. */
const SATURATION = 1.6;
const LENGTH_PENALTY = 0.6;
/** Pairs of Chinese characters overlap, so each is only a part of a word. */
const PAIR_LENGTH = 0.3;
const SHORTEST_PART = 3;
const INDEXED_CHARACTERS = 4000;
const EXCLUSION =
  /^\W*(?:(?:do not|don't|never) (?:use|trigger)|not for|skip (?:for|when|if)|不适用|不用于|不要用)/i;

/** English terms that follow each other, as terms of their own. */
export function phrasesOf(tokens: Token[]): string[] {
  const terms = tokens.flatMap(({ term, kind }) => {
    if (kind === 'word') return term;
    return kind === 'glossed' ? (lexicon().translations.get(term)?.[0] ?? []) : [];
  });
  return terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
}

function splitName({ name, id }: Searchable): { plugin: string; own: string } {
  return {
    plugin: id.slice(0, Math.max(id.indexOf(':'), 0)),
    own: name.slice(name.indexOf(':') + 1),
  };
}

/** Splits a run-together name such as `docgen`, going by how the skill describes itself. */
function partsOf(name: Token, description: Token[]): Token[] {
  const words = description.filter(({ kind }) => kind === 'word');
  if (words.some(({ term }) => term === name.term)) return [name];
  const wordFor = (part: string): Token | undefined =>
    words.find(({ text }) => text.startsWith(part));
  for (let cut = name.text.length - SHORTEST_PART; cut >= SHORTEST_PART; cut--) {
    const head = wordFor(name.text.slice(0, cut));
    const tail = wordFor(name.text.slice(cut));
    if (head && tail) return [head, tail];
  }
  return [name];
}

function countTerms(doc: Searchable, stems: Map<string, string>): Counted {
  const { plugin, own } = splitName(doc);
  const inName: Tally = new Map();
  const inText: Tally = new Map();
  const sentences = doc.description.slice(0, INDEXED_CHARACTERS).split(/(?<=[.!?] |[。！？])/);
  const all: Token[] = [];
  for (const [at, sentence] of [
    doc.shortDescription?.slice(0, INDEXED_CHARACTERS) ?? '',
    ...sentences,
  ].entries()) {
    const tokens = tokenize(sentence, stems);
    const byPlace = at <= 1 ? WEIGHT.opening : WEIGHT.rest;
    tally(inText, tokens, EXCLUSION.test(sentence) ? WEIGHT.exclusion : byPlace);
    all.push(...tokens);
  }
  const parts = tokenize(own, stems).flatMap((token) => partsOf(token, all));
  tally(inName, parts, WEIGHT.name);
  tally(inName, tokenize(plugin, stems), WEIGHT.plugin);
  // People also type a name as one word.
  for (const joined of [own, plugin].flatMap((name) => tokenize(runsOf(name).join(''), stems))) {
    if (!inName.has(joined.term)) inName.set(joined.term, WEIGHT.name);
  }
  const length = all.reduce((sum, { kind }) => sum + (kind === 'pair' ? PAIR_LENGTH : 1), 0);
  return {
    inName,
    inText,
    length,
    name: { words: runsOf(own), terms: parts.map(({ term }) => term) },
  };
}

function tally(counts: Tally, tokens: Token[], weight: number): void {
  const add = (term: string, amount: number): unknown =>
    counts.set(term, (counts.get(term) ?? 0) + amount);
  for (const { term, kind } of tokens) {
    add(term, weight);
    if (kind !== 'glossed') continue;
    for (const english of lexicon().translations.get(term) ?? [])
      add(english, weight * WEIGHT.translation);
  }
  for (const phrase of phrasesOf(tokens)) add(phrase, weight);
}

export function buildIndex<T extends Searchable>(docs: T[]): SearchIndex<T> {
  const stems = new Map<string, string>();
  const counted = docs.map((doc) => countTerms(doc, stems));
  const averageLength = counted.reduce((sum, { length }) => sum + length, 0) / docs.length || 1;
  const postings: SearchIndex<T>['postings'] = new Map();
  for (const [position, { inName, inText, length }] of counted.entries()) {
    const dilution = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / averageLength;
    for (const term of new Set([...inName.keys(), ...inText.keys()])) {
      const count = (inName.get(term) ?? 0) + (inText.get(term) ?? 0) / dilution;
      const posting = { position, strength: count / (count + SATURATION) };
      if (!postings.get(term)?.push(posting)) postings.set(term, [posting]);
    }
  }
  return { docs, postings, stems, names: counted.map(({ name }) => name) };
}
