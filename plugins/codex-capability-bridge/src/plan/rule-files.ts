// Reads the files in which people keep their rules for an agent, and the files that those import.

import { dirname, join, resolve } from 'node:path';
import { expandHome } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { isFolder, readText, targetStats } from '../base/files.ts';
import { MIB } from '../base/limits.ts';
import { realPath } from '../base/paths.ts';
import { isUsuallyIgnored, Tree } from '../base/tree.ts';

/** For all the quoted files together. */
export const BUDGET_BYTES = MIB / 4;
/** As in Claude Code. */
const MAX_IMPORT_DEPTH = 5;
const MAX_FILES_IN_FOLDER = 200;
const CODE = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`/gm;
const MENTION = /(?<=^|[\s(])@((?:\\ |[^\s])+)/g;

export interface RuleFile {
  path: string;
  /** Absent where the file is too long to be read. */
  text?: string;
}

/** Whether a file may be quoted, by its real path. */
export type Allows = (path: string) => boolean;

/** A file that is blank or cannot be read holds no rules. */
export function readRules(path: string, allows: Allows): RuleFile[] {
  const file = unlessThrows(() => {
    const stats = targetStats(path);
    if (!stats?.isFile() || !allows(path) || !allows(realPath(path))) return undefined;
    if (stats.size > BUDGET_BYTES) return { path };
    const text = readText(path)?.replaceAll('\r\n', '\n').trim();
    return text && !text.includes('\0') ? { path, text } : undefined;
  });
  return file ? [file] : [];
}

/** `path` is one file, or a folder of Markdown files. */
export function readAllRules(path: string, allows: Allows, seen = new Set<string>()): RuleFile[] {
  if (!unlessThrows(() => isFolder(path))) return readRules(path, allows);
  if (seen.has(realPath(path))) return [];
  seen.add(realPath(path));
  const { files } = new Tree(path).walk('.', MAX_FILES_IN_FOLDER, isUsuallyIgnored);
  const isLinkedFolder = (entry: string): boolean =>
    !!unlessThrows(() => isFolder(entry) && allows(realPath(entry)));
  return files
    .sort()
    .map((name) => join(path, name))
    .filter((entry) => entry.endsWith('.md') || isLinkedFolder(entry))
    .flatMap((entry) => readAllRules(entry, allows, seen));
}

/** The file that a mention such as "@docs/style.md," in `from` names, if it exists. */
function mentioned(name: string, from: string): string | undefined {
  const plain = name.replaceAll('\\ ', ' ').replace(/#.*/, '');
  return [plain, plain.replace(/[.,;:!?)]+$/, '')]
    .map((each) => resolve(dirname(from), expandHome(each)))
    .find((path) => unlessThrows(() => targetStats(path)?.isFile()));
}

/** Each file, followed by those that it imports. */
export function withImports(
  files: RuleFile[],
  allows: Allows,
  seen = new Set<string>(),
  depth = 0,
): RuleFile[] {
  return files.flatMap((file) => {
    const { path, text = '' } = file;
    if (seen.has(realPath(path))) return [];
    seen.add(realPath(path));
    const mentions = depth < MAX_IMPORT_DEPTH ? [...text.replace(CODE, '').matchAll(MENTION)] : [];
    const imported = mentions
      .flatMap(([, name = '']) => mentioned(name, path) ?? [])
      .flatMap((each) => readRules(each, allows));
    return [file, ...withImports(imported, allows, seen, depth + 1)];
  });
}

/** Claude Code would attach a file that a prompt names with "@", and so have it twice. */
export function withoutMentions(text: string, path: string): string {
  return text.replace(MENTION, (whole, name: string) => (mentioned(name, path) ? name : whole));
}
