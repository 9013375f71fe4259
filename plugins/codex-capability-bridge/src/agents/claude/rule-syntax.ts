// How Claude Code's permission rules are written, and which paths they mean.

import { homedir } from 'node:os';
import { isAbsolute, parse } from 'node:path';
import { type Pattern, patternAt } from '../../access/denials/pattern.ts';
import type { SettingsFile } from './settings-files.ts';

/** A rule such as `Read(./.env)`. With no `content`, it is for the whole tool. */
export function parseRule(text: string): { tool: string; content?: string } {
  const [, tool, inner] = /^([^(]+)\((.*)\)$/s.exec(text.trim()) ?? [];
  if (tool === undefined) return { tool: text.trim() };
  // The rule's own syntax takes off one layer of backslashes.
  const content = inner?.replace(/\\([()])/g, '$1').replaceAll('\\\\', '\\');
  return content === '' || content === '*' ? { tool } : { tool, content };
}

/** On Windows, `C:\p` is written `//c/p`. */
function fromRoot(glob: string): Pattern {
  const [, drive, rest = glob] =
    (process.platform === 'win32' && /^\/*(\w):?\/(.*)/s.exec(glob)) || [];
  return patternAt(drive ? `${drive}:\\` : parse(homedir()).root, rest);
}

/** As in a .gitignore, a name with no slash before its end matches at any depth. So does `name/**`. */
function relativePattern(folder: string, glob: string): Pattern {
  const line = glob.replace(/^\.\//, '');
  const isAtAnyDepth = !line
    .replace(/\/\*\*$/, '')
    .replace(/\/$/, '')
    .includes('/');
  return patternAt(folder, isAtAnyDepth ? `**/${line}` : line);
}

export function isRelative(glob: string): boolean {
  return !/^(\/|~\/)/.test(glob);
}

function patternsOfGlob(glob: string, { tops, folders }: SettingsFile): Pattern[] {
  if (glob.startsWith('//') || (isAbsolute(glob) && isRelative(glob))) return [fromRoot(glob)];
  if (glob.startsWith('~/')) return [patternAt(homedir(), glob.slice(2))];
  if (glob.startsWith('/')) return tops.map((top) => patternAt(top, glob));
  return folders.map((folder) => relativePattern(folder, glob));
}

/** What the content of a `Read` or `Edit` rule in `file` matches. */
export function patternsOfRule(content: string, file: SettingsFile): Pattern[] {
  const glob = process.platform === 'win32' ? content.replace(/\\(?=[\w.])/g, '/') : content;
  const trimmed = glob.replace(/(?<!\\)\s+$/, '');
  // Claude Code takes the "!" of `[!a]` for one of the characters. Its author meant "not".
  const withMembers = (each: string): string => each.replace(/(?<!\\)\[([!^])/g, '[\\$1');
  const spellings = new Set([glob, trimmed].flatMap((each) => [each, withMembers(each)]));
  return [...spellings].flatMap((each) => patternsOfGlob(each, file));
}

/** What follows a `!`. One that is spelled in an unusual way takes nothing back. */
export function patternsOfNegation(glob: string, { folders }: SettingsFile): Pattern[] {
  const isUsual = isRelative(glob) && !/[[\\]|\/\/|(^|\/)\.\.?\/|^\s|\s$|\*\*\/$/.test(glob);
  return isUsual ? folders.map((folder) => relativePattern(folder, glob)) : [];
}

/** A path in the sandbox's lists. There, one slash is the root, and a name matches only where it stands. */
export function patternsOfSandboxPath(path: string, { tops }: SettingsFile): Pattern[] {
  const glob = path.replace(/(?<=.)\/+$/, '');
  if (/^~(\/|$)/.test(glob)) return [patternAt(homedir(), glob.slice(1))];
  return glob.startsWith('/') ? [fromRoot(glob)] : tops.map((top) => patternAt(top, glob));
}

function pathAsGlob(path: string, platform: string): string {
  const posixPath =
    platform === 'win32'
      ? path.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
      : path;
  // No escape makes "?" literal. The narrowest range that holds it also holds ">" and "@".
  return posixPath.replace(/[\\*[\]]| $/g, '\\$&').replaceAll('?', '[>-@]');
}

/** The rule for an absolute path, and for the glob `below` it. */
export function pathRule(
  tool: 'Read' | 'Edit',
  path: string,
  below = '',
  platform: string = process.platform,
): string {
  const glob = pathAsGlob(path, platform) + below;
  return `${tool}(/${glob.replace(/[\\()]/g, '\\$&')})`;
}
