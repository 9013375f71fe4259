// Takes git's diff apart, file by file, and names each file from the reviewer's folder.

import { join } from 'node:path';
import { relativePath } from '../../base/paths.ts';
import type { Excerpt } from './material.ts';

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  t: '\t',
  n: '\n',
  v: '\v',
  f: '\f',
  r: '\r',
};

/** Git quotes an unusual name as C does, byte by byte. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

function namesIn(header: string[]): { from: string; to: string } | undefined {
  const after = (lead: string): string | undefined =>
    header.find((line) => line.startsWith(`${lead} `))?.slice(lead.length + 1);
  const from = after('rename from');
  const to = after('rename to');
  if (from && to) return { from: unquoted(from), to: unquoted(to) };
  const [, quote, name] = /^("?)[ab]\/(.+)\1 \1[ab]\/\2\1$/s.exec(after('diff --git') ?? '') ?? [];
  if (!name) return undefined;
  const path = unquoted(`${quote}${name}${quote}`);
  return { from: path, to: path };
}

function renamedHeader(header: string[], from: string, to: string): string {
  const lines = Object.entries({
    'diff --git': `a/${from} b/${to}`,
    'rename from': from,
    'rename to': to,
    '---': `a/${from}`,
    '+++': `b/${to}`,
  });
  const renamed = header.map((line) => {
    if (/^(---|\+\+\+) \/dev\/null$/.test(line)) return line;
    return lines.find(([lead]) => line.startsWith(`${lead} `))?.join(' ') ?? line;
  });
  return renamed.join('\n');
}

function excerptOf(section: string, root: string, cwd: string): Excerpt | undefined {
  const headerEnd = section.indexOf('\n@@ ');
  const hunks = headerEnd < 0 ? '' : section.slice(headerEnd);
  const header = section.slice(0, section.length - hunks.length).split('\n');
  const names = namesIn(header);
  if (!names) return undefined;
  const from = join(root, names.from);
  const path = join(root, names.to);
  const isBinary = header.some((line) => line.startsWith('Binary files '));
  const text = renamedHeader(header, relativePath(cwd, from), relativePath(cwd, path)) + hunks;
  return {
    path,
    movedFrom: from === path ? undefined : from,
    isOnlyMoved: from !== path && !hunks && !isBinary,
    quote: (maxChars) => (isBinary || text.length > maxChars ? undefined : text),
  };
}

/** The diff's own paths start at `root`. */
export function excerptsOfDiff(diff: string, root: string, cwd: string): Excerpt[] {
  // With "^", a carriage return inside a file could start a section.
  return diff.split(/(?<=\n)(?=diff --git )/).flatMap((part) => excerptOf(part, root, cwd) ?? []);
}

/** Those of `paths` of which the excerpts say nothing. */
export function missingFrom(excerpts: Excerpt[], paths: string[]): string[] {
  const seen = new Set(excerpts.flatMap(({ path, movedFrom }) => [path, movedFrom]));
  return paths.filter((path) => !seen.has(path));
}
