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
  /** For each term, how strongly each document (by its position) holds it. */
  postings: Map<string, Map<number, number>>;
  /** The words of each document's name, without its plugin. */
  names: string[][];
}

const WEIGHT = { name: 3, plugin: 1.5, opening: 1.5, rest: 1, exclusion: 0.2, translation: 0.8 };
/** BM25's k1 and b. */
const SATURATION = 1.6;
const LENGTH_PENALTY = 0.6;
const INDEXED_CHARACTERS = 4000;
const EXCLUSION = /^\W*(?:(?:do not|don't|never) (?:use|trigger)|not for|skip (?:for|when|if)|不适用|不用于|不要用)/i;

/** English terms that follow each other, as terms of their own. */
export function phrasesOf(tokens: Token[]): string[] {
  const terms = tokens.flatMap(({ term, kind }) =>
    kind === 'word' ? term : kind === 'glossed' ? (lexicon().translations.get(term)?.[0] ?? []) : [],
  );
  return terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
}

function splitName({ name, id }: Searchable): { plugin: string; own: string } {
  return { plugin: id.slice(0, Math.max(id.indexOf(':'), 0)), own: name.slice(name.indexOf(':') + 1) };
}

/** The words that a run-together name such as `docgen` is made of, going by how the skill describes itself. */
function wordsInName(name: string, description: Token[]): Token[] {
  const words = new Map(description.filter(({ kind }) => kind === 'word').map((token) => [token.term, token]));
  const wordFor = (part: string): Token | undefined =>
    words.get(tokenize(part)[0]?.term ?? '') ?? [...words.values()].find(({ text }) => text.startsWith(part));
  return tokenize(name).flatMap(({ text, term }) => {
    for (let cut = text.length - 3; cut >= 3 && !words.has(term); cut--) {
      const [head, tail] = [wordFor(text.slice(0, cut)), wordFor(text.slice(cut))];
      if (head && tail) return [head, tail];
    }
    return [];
  });
}

function countTerms(doc: Searchable, stems: Map<string, string>): { name: Tally; text: Tally; length: number } {
  const { plugin, own } = splitName(doc);
  const [name, text] = [new Map(), new Map()];
  const sentences = doc.description.slice(0, INDEXED_CHARACTERS).split(/(?<=[.!?] |[。！？])/);
  const all: Token[] = [];
  for (const [at, sentence] of [doc.shortDescription?.slice(0, INDEXED_CHARACTERS) ?? '', ...sentences].entries()) {
    const tokens = tokenize(sentence, stems);
    tally(text, tokens, EXCLUSION.test(sentence) ? WEIGHT.exclusion : at <= 1 ? WEIGHT.opening : WEIGHT.rest);
    all.push(...tokens);
  }
  tally(name, [...tokenize(own, stems), ...wordsInName(own, all)], WEIGHT.name);
  tally(name, tokenize(plugin, stems), WEIGHT.plugin);
  return { name, text, length: all.reduce((sum, { kind }) => sum + (kind === 'pair' ? 0.3 : 1), 0) };
}

type Tally = Map<string, number>;

function tally(counts: Tally, tokens: Token[], weight: number): void {
  const add = (term: string, amount: number): unknown => counts.set(term, (counts.get(term) ?? 0) + amount);
  for (const { term, kind } of tokens) {
    add(term, weight);
    if (kind !== 'glossed') continue;
    for (const english of lexicon().translations.get(term) ?? []) add(english, weight * WEIGHT.translation);
  }
  for (const phrase of phrasesOf(tokens)) add(phrase, weight);
}

export function buildIndex<T extends Searchable>(docs: T[]): SearchIndex<T> {
  const stems = new Map<string, string>();
  const counted = docs.map((doc) => countTerms(doc, stems));
  const averageLength = counted.reduce((sum, { length }) => sum + length, 0) / docs.length || 1;
  const postings: SearchIndex<T>['postings'] = new Map();
  for (const [position, { name, text, length }] of counted.entries()) {
    const dilution = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / averageLength;
    for (const term of new Set([...name.keys(), ...text.keys()])) {
      const count = (name.get(term) ?? 0) + (text.get(term) ?? 0) / dilution;
      postings.set(term, (postings.get(term) ?? new Map()).set(position, count / (count + SATURATION)));
    }
  }
  return { docs, postings, names: docs.map((doc) => runsOf(splitName(doc).own)) };
}
