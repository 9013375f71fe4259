import { lexicon } from './lexicon.ts';
import { phrasesOf, type SearchIndex } from './search-index.ts';
import { isOneSlipApart } from './spelling.ts';
import { stem } from './stem.ts';
import { type Token, tokenize } from './tokenize.ts';

/** One thing that a request says: the terms that could express it, each with the trust that it deserves. */
export type Readings = Map<string, number>;

const TRUST = {
  otherTranslation: 0.8,
  defined: 0.8,
  respelled: 0.7,
  related: 0.5,
  light: 0.4,
  pair: 0.4,
  phrase: 0.35,
};
const SHORTEST_RESPELLED = 5;

/** The stems of the known words that an unknown one could be a slip for. */
function respellings({ term, kind, text }: Token, index: SearchIndex<unknown>): string[] {
  const { related, definitions, englishWords } = lexicon();
  const isKnown = index.postings.has(term) || related.has(term) || definitions.has(term);
  if (kind !== 'word' || isKnown || text.length < SHORTEST_RESPELLED) return [];
  return [...index.stems.keys(), ...englishWords]
    .filter(
      (word) =>
        word[0] === text[0] && word.length >= SHORTEST_RESPELLED && isOneSlipApart(text, word),
    )
    .map(stem);
}

function readingsOf(token: Token, index: SearchIndex<unknown>): Readings {
  const { translations, related, lightWords } = lexicon();
  const readings: Readings = new Map();
  const offer = (term: string, trust: number): unknown =>
    readings.set(term, Math.max(trust, readings.get(term) ?? 0));
  offer(token.term, token.kind === 'pair' ? TRUST.pair : 1);
  for (const [at, term] of (translations.get(token.term) ?? []).entries())
    offer(term, at ? TRUST.otherTranslation : 1);
  for (const term of respellings(token, index)) offer(term, TRUST.respelled);
  for (const [reading, trust] of [...readings]) {
    for (const term of related.get(reading) ?? []) offer(term, trust * TRUST.related);
  }
  if (lightWords.has(token.term) || /^\d+$/.test(token.term)) readings.set(token.term, TRUST.light);
  return readings;
}

/** What `texts` say, each thing once. */
export function understand(texts: string[], index: SearchIndex<unknown>): Readings[] {
  const { definitions, translations } = lexicon();
  const said = new Map<string, Readings>();
  const imply = (term: string, trust: number): unknown =>
    said.has(term) || said.set(term, new Map([[term, trust]]));
  for (const tokens of texts.map((text) => tokenize(text))) {
    for (const token of tokens) {
      const definition = definitions.get(translations.get(token.term)?.[0] ?? token.term);
      const readings = readingsOf(token, index);
      // The definition carries the meaning; the word itself must not count in full a second time.
      for (const [term, trust] of definition ? readings : [])
        readings.set(term, trust * TRUST.light);
      for (const term of definition ?? []) imply(term, TRUST.defined);
      said.set(token.term, readings);
    }
    for (const phrase of phrasesOf(tokens)) imply(phrase, TRUST.phrase);
  }
  return [...said.values()];
}
