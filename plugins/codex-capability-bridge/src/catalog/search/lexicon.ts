import { CHINESE_FILLERS, GLOSSARY, SIMPLIFIED } from './glossary.ts';
import { stem } from './stem.ts';
import { DEFINITIONS, ENGLISH_FILLERS, LIGHT_WORDS, THESAURUS } from './thesaurus.ts';

interface Lexicon {
  fillers: Set<string>;
  /** From a Chinese word to English stems. */
  translations: Map<string, string[]>;
  /** From an English stem to stems that a fitting skill might use instead. */
  related: Map<string, string[]>;
  definitions: Map<string, string[]>;
  lightWords: Set<string>;
  /** The thesaurus's words as they are spelled. */
  englishWords: Set<string>;
  simplified: Map<string, string>;
}

let parsed: Lexicon | undefined;

function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

function parseTable(
  table: string,
  link: (entry: string) => [from: string[], to: string[]],
): Map<string, string[]> {
  const links = new Map<string, string[]>();
  for (const [from, to] of table.split(/[;\n]/).map(link)) {
    for (const word of from) links.set(word, [...new Set([...(links.get(word) ?? []), ...to])]);
  }
  return links;
}

function englishEntry(entry: string): [from: string[], to: string[]] {
  const [from = '', to = from] = entry.split('>');
  return [words(from).map(stem), words(to).map(stem)];
}

/** Parsed on first use, so that a bridge that never searches does not pay for it. */
export function lexicon(): Lexicon {
  parsed ??= {
    fillers: new Set(words(ENGLISH_FILLERS + CHINESE_FILLERS)),
    translations: parseTable(GLOSSARY, (entry) => {
      const [english = '', chinese = ''] = entry.split('=');
      return [words(chinese), words(english).map(stem)];
    }),
    related: parseTable(THESAURUS, englishEntry),
    definitions: parseTable(DEFINITIONS, englishEntry),
    lightWords: new Set(words(LIGHT_WORDS).map(stem)),
    englishWords: new Set(THESAURUS.match(/\w+/g)),
    simplified: new Map(SIMPLIFIED.match(/\S\S/g)?.map((pair) => [pair.charAt(0), pair.charAt(1)])),
  };
  return parsed;
}
