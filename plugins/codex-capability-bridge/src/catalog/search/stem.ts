const ENDINGS: [RegExp, string][] = [
  [/(?<=..)ie[sd]$/, 'y'],
  [/(?<=..[^sui])s$/, ''],
  [/(?<=^(?:api|cli|kpi|gpu|url|pr|ad|ui))s$/, ''],
  [/(?<=...)i[sz](?:ation|ing|ed|er|e)$/, 'iz'],
  [/(?<=...)ification$/, 'ify'],
  [/(?<=...)(?:ation|ator)$/, 'at'],
  [/(?<=...[st])ion$/, ''],
  [/(?<=.....)(?:ment|er|ly)$/, ''],
  [/(?<=[aeiouy].*)(?<=...)(?:ing|(?<!e)ed)$/, ''],
  [/(?<=...)e$/, ''],
  [/(?<=......)at$/, ''],
  [/(?<=..)([^aeiousd\d])\1$/, '$1'],
];
const LONGEST_WORD = 30;

/** Brings the forms of a lower-case English word together. The result need not be a word. */
export function stem(word: string): string {
  if (word.length > LONGEST_WORD) return word;
  return ENDINGS.reduce((rest, [ending, replacement]) => rest.replace(ending, replacement), word);
}
