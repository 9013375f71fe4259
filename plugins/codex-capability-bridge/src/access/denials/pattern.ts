// Patterns as a .gitignore has them. They are matched one name at a time, so that a search of the
// disk enters only the folders in which something can still match.

import { join, parse, posix, relative, sep } from 'node:path';
import { unlessThrows } from '../../base/errors.ts';
import { isInside, realPath } from '../../base/paths.ts';
import { flag, optional, type Schema } from '../../base/schema.ts';
import { anyText, stored, texts } from '../../base/stored.ts';
import { escapeRegExp } from '../../base/text.ts';

const ANY_DEPTH = '**';
const WILDCARD = /[*?[\\]/;
const PIECE = /\\(.)|\*+|\?|\[([!^]?)(\]?(?:\[:\w+:\]|\\.|[^\]\\])*)\]|./gsu;

export interface Pattern {
  /** An absolute path, and never a glob. */
  base: string;
  /** A glob for each level below `base`. With none, the pattern is `base` itself. */
  names: string[];
  /** As with a slash at the end of a line in a .gitignore. */
  isOnlyForFolders?: boolean;
}

export const patternSchema: Schema<Pattern> = stored({
  base: anyText,
  names: texts,
  isOnlyForFolders: optional(flag()),
});

/** `glob` has forward slashes, and starts at `folder`. A folder's content counts as the folder. */
export function patternAt(folder: string, glob: string): Pattern {
  const names = posix
    .normalize(`./${glob}`)
    .split('/')
    .filter((name) => name && name !== '.');
  const isOnlyForFolders = glob.endsWith('/') || undefined;
  while (names.at(-1) === ANY_DEPTH) names.pop();
  const upwards = names.filter((name) => name === '..');
  return { base: join(folder, ...upwards), names: names.slice(upwards.length), isOnlyForFolders };
}

export function isPlainName(name: string): boolean {
  return !WILDCARD.test(name);
}

/** The path at which the wildcards begin, and the names from there on. */
export function splitAtWildcard({ base, names }: Pattern): Pattern {
  const firstWild = names.findIndex((name) => !isPlainName(name));
  const plainCount = firstWild < 0 ? names.length : firstWild;
  return { base: join(base, ...names.slice(0, plainCount)), names: names.slice(plainCount) };
}

/** The pattern, and the same where the links in its plain names lead. */
export function throughLinks(pattern: Pattern): Pattern[] {
  const { base, names } = splitAtWildcard(pattern);
  const real = unlessThrows(() => realPath(base)) ?? base;
  return real === base ? [pattern] : [pattern, { ...pattern, base: real, names }];
}

/** The paths that are named with no wildcard. */
export function plainPaths(patterns: Pattern[]): string[] {
  return patterns
    .flatMap(throughLinks)
    .map(splitAtWildcard)
    .flatMap(({ base, names }) => (names.length === 0 ? base : []));
}

function sourceOf(piece: string, escaped?: string, negation?: string, members?: string): string {
  if (escaped !== undefined) return escapeRegExp(escaped);
  if (piece.startsWith('*')) return '.*';
  if (piece === '?') return '.';
  if (members === undefined) return escapeRegExp(piece);
  // A named class, such as [:digit:], may be any character.
  if (members.includes('[:')) return '.';
  return `[${negation ? '^' : ''}${members.replace(/\\?([^-])/gs, (_, one) => escapeRegExp(one))}]`;
}

const expressions = new Map<string, RegExp>();

/** Claude Code ignores case on every system. */
function matchesName(glob: string, name: string): boolean {
  let expression = expressions.get(glob);
  if (!expression) {
    const source = glob.normalize().replace(PIECE, sourceOf);
    // A range such as [z-a] is no pattern, and stands for itself.
    expression =
      unlessThrows(() => new RegExp(`^${source}$`, 'is')) ??
      new RegExp(`^${escapeRegExp(glob)}$`, 'is');
    expressions.set(glob, expression);
  }
  return expression.test(name.normalize());
}

/** What may be left of `names` once a path has gone down into `name`. An empty rest is a match. */
export function restsAfter(names: string[], name: string): string[][] {
  const [first] = names;
  if (first === undefined) return [];
  if (first === ANY_DEPTH) return [names, ...restsAfter(names.slice(1), name)];
  return matchesName(first, name) ? [names.slice(1)] : [];
}

export function escapeGlob(name: string): string {
  return name.replace(/[*?[\]\\]/g, '\\$&');
}

/** The names of an absolute path, its root first. */
export function namesOfPath(path: string): string[] {
  const { root } = parse(path);
  return [root, ...path.slice(root.length).split(sep).filter(Boolean)];
}

/** What `pattern` matches in `folder`, in patterns that start there or below. */
export function narrowedTo(folder: string, pattern: Pattern): Pattern[] {
  if (isInside(folder, pattern.base)) return [pattern];
  if (!isInside(pattern.base, folder)) return [];
  let rests = [pattern.names];
  for (const name of relative(pattern.base, folder).split(sep))
    rests = [...new Set(rests.flatMap((names) => restsAfter(names, name)))];
  return rests.map((names) => ({ ...pattern, base: folder, names }));
}
