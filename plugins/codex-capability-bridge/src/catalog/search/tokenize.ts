import { lexicon } from './lexicon.ts';
import { stem } from './stem.ts';

export interface Token {
  /** An English stem, a Chinese word of the glossary, or a pair of Chinese characters. */
  term: string;
  kind: 'word' | 'glossed' | 'pair';
  /** As it was written, in lower case. */
  text: string;
}

// Ranges rather than \p{…}: V8 builds a property's set when it parses the file, which slows every start.
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/;
const RUNS = /[\u3040-\u30ff\u3400-\u9fff]+|[a-z\d\xdf-\xf6\xf8-\u1fff\uac00-\ud7af]+(?:\+\+|#)?/g;
const LONGEST_CHINESE_WORD = 6;

/** The words of `text` in lower case, simplified and without accents. A run of Chinese counts as one. */
export function runsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const simplified = plain.replace(
    /[\u4e00-\u9fff]/g,
    (character) => lexicon().simplified.get(character) ?? character,
  );
  return simplified.normalize('NFC').toLowerCase().match(RUNS) ?? [];
}

/** The longest known word at each place, and every pair of characters, for the words that no glossary has. */
function chineseTokens(run: string, tokens: Token[]): void {
  const { fillers, translations } = lexicon();
  const isKnown = (text: string): boolean => fillers.has(text) || translations.has(text);
  let previous = '';
  for (let at = 0; at < run.length; ) {
    let text = run.slice(at, at + LONGEST_CHINESE_WORD);
    while (text.length > 1 && !isKnown(text)) text = text.slice(0, -1);
    at += text.length;
    if (fillers.has(text)) {
      previous = '';
      continue;
    }
    if (translations.has(text)) tokens.push({ term: text, kind: 'glossed', text });
    for (const character of text) {
      const pair = previous + character;
      if (run.length === 1 || (previous && pair !== text))
        tokens.push({ term: pair, kind: 'pair', text: pair });
      previous = character;
    }
  }
}

/** `stems` remembers the words that were met before. */
export function tokenize(text: string, stems = new Map<string, string>()): Token[] {
  const tokens: Token[] = [];
  for (const run of runsOf(text)) {
    if (UNSPACED.test(run)) chineseTokens(run, tokens);
    else if (!lexicon().fillers.has(run)) {
      const term = stems.get(run) ?? stem(run);
      stems.set(run, term);
      tokens.push({ term, kind: 'word', text: run });
    }
  }
  return tokens;
}
