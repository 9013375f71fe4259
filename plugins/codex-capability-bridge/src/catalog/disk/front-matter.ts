import { isUtf8 } from 'node:buffer';
import { SyntaxFault } from '../../base/cursor.ts';
import { parseYaml, type Yaml } from './yaml.ts';

export interface FrontMatter {
  name: string;
  description: string;
  shortDescription?: string;
}

/** `problem` names why Codex rejects the file, and the fix. */
type FrontMatterResult = FrontMatter | { problem: string };

const MAX_NAME_LENGTH = 64;

class Rejection extends Error {}

function reject(message: string): never {
  throw new Rejection(message);
}

function isFence(line: string): boolean {
  return line.trim() === '---';
}

function fencedLines(file: Buffer): string[] {
  if (!isUtf8(file)) reject('The file is not UTF-8 text. Save it as UTF-8 without a BOM.');
  const text = file.toString();
  if (text.startsWith('\ufeff')) {
    reject('The file starts with a byte order mark (BOM). Save it as UTF-8 without a BOM.');
  }
  const lines = text.split(/\r?\n/);
  if (/^\s*---\r/.test(lines[0] ?? ''))
    reject('The lines end in a bare CR. Save the file with LF or CRLF line ends.');
  const opening = lines.findIndex(isFence);
  const closing = lines.findIndex((line, index) => index > opening && isFence(line));
  if (opening > 0 && closing > 0) {
    const isBlank = lines.slice(0, opening).every((line) => !line.trim());
    reject(
      `${isBlank ? 'A blank line' : 'A title or other text'} comes before the front matter. Make "---" line 1.`,
    );
  }
  if (opening !== 0)
    reject(
      'The file has no front matter. Start it with the lines "---", "description: …" and "---".',
    );
  if (closing < 0) reject('The front matter is not closed. Add a line "---" after it.');
  const documentEnd = lines.slice(0, closing).indexOf('...');
  return lines.slice(1, documentEnd < 0 ? closing : documentEnd);
}

function isValidYaml(text: string): boolean {
  try {
    parseYaml(text);
    return true;
  } catch {
    return false;
  }
}

/** Codex's second try: it quotes one-line values that are prose rather than YAML, such as `Use when: asked`. */
function quoteProse(lines: string[]): string[] {
  let blockIndent = Number.POSITIVE_INFINITY;
  return lines.map((line) => {
    const indent = line.search(/[^ ]/);
    if (indent < 0 || indent > blockIndent) return line;
    const key = /^[^:]+:\s/.exec(line)?.[0];
    const [uncommented = ''] = key ? line.slice(key.length).split(/(?:^|\s)#/) : [];
    const value = uncommented.trim();
    blockIndent = /^[|>]/.test(value) ? indent : Number.POSITIVE_INFINITY;
    const isProse =
      /^[^|>"']/.test(value) &&
      (/:\s/.test(value) || (/^[[{@`]/.test(value) && !isValidYaml(value)));
    return isProse ? `${key}'${value.replaceAll("'", "''")}'` : line;
  });
}

function field(mapping: Yaml, key: string, owner = 'The front matter'): Yaml {
  if (mapping === undefined) return undefined;
  if (!mapping || typeof mapping === 'string' || Array.isArray(mapping)) {
    reject(
      `${owner} must hold "key: value" lines. Write each with a plain colon and a space after it.`,
    );
  }
  const found = mapping.pairs.filter(([name]) => name === key);
  if (found.length > 1) reject(`"${key}" is given ${found.length} times. Keep one.`);
  return found[0]?.[1];
}

function textField(mapping: Yaml, key: string, owner?: string): string {
  const value = field(mapping, key, owner) ?? '';
  if (typeof value !== 'string')
    reject(`"${key}" is a list or a mapping, not text. Put its value in quotes.`);
  return value
    .split(/\p{White_Space}+/u)
    .filter(Boolean)
    .join(' ');
}

function readFields(lines: string[]): FrontMatter {
  const text = lines.join('\n').replace(/[\r\x85\u2028\u2029]/g, '\n');
  if (/[^\P{Cc}\t\n]/u.test(text)) reject('The front matter holds a control character. Remove it.');
  try {
    const root = parseYaml(text);
    const shortDescription = textField(field(root, 'metadata'), 'short-description', '"metadata"');
    return {
      name: textField(root, 'name'),
      description: textField(root, 'description'),
      ...(shortDescription && { shortDescription }),
    };
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    reject(
      `Line ${error.lineIn(text) + 1} is not valid YAML: ${error.message}. Put each value in quotes, and indent with spaces.`,
    );
  }
}

function orProblem(read: () => FrontMatter): FrontMatterResult {
  try {
    return read();
  } catch (error) {
    if (error instanceof Rejection) return { problem: error.message };
    throw error;
  }
}

/** Reads a SKILL.md as Codex does. A skill with no name takes `folderName`. */
export function readFrontMatter(file: Buffer, folderName: string): FrontMatterResult {
  return orProblem(() => {
    const lines = fencedLines(file);
    const strict = orProblem(() => readFields(lines));
    const fields = 'problem' in strict ? readFields(quoteProse(lines)) : strict;
    if (!fields.description)
      reject('The front matter has no description. Add a line "description: …".');
    const name = fields.name || folderName;
    const { length } = [...name];
    if (length > MAX_NAME_LENGTH)
      reject(`The name has ${length} characters. Shorten it to ${MAX_NAME_LENGTH}.`);
    return { ...fields, name };
  });
}
