import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  type Access,
  scratchBeyondGrant,
  type WritablePath,
  writablePathsOf,
} from '../access/access.ts';
import { NEVER_WRITABLE } from '../access/closed-names.ts';
import { isFolder, linkStats } from '../base/files.ts';
import { ancestors, isInside, isInsideAny, realPath } from '../base/paths.ts';
import { removeFile } from '../base/removal.ts';
import { ifReadable } from '../base/tree.ts';
import { isRepositoryRoot } from '../git/repository.ts';
import { removeIfEmpty } from './transaction.ts';

/** To keep a missing path read-only, a sandbox mounts over an empty stand-in, and leaves it there if it is stopped. */
export const CODEX_STAND_INS = [...NEVER_WRITABLE, '.aws'];

/** The time given to a file that is made for a grant. An agent that wants it empty still moves the time. */
const UNTOUCHED = new Date('2000-01-01T00:00:00Z');

/** Whether a new empty file of this name is a sandbox's, perhaps that of another task in the same folder. */
export function isStandInName(path: string, moreNames: string[]): boolean {
  return [...CODEX_STAND_INS, ...moreNames].includes(basename(path));
}

/** The paths that do not exist now and that may be left behind empty, deepest first. */
export function listPlaceholders(access: Access, moreNames: string[]): string[] {
  const names = [...CODEX_STAND_INS, ...moreNames];
  const candidates = access.writable.flatMap(({ path, isFile }) =>
    isFile ? [path] : names.map((name) => join(path, name)),
  );
  const closed = access.readOnly.filter((path) => isInsideAny(writablePathsOf(access), path));
  // Claude's sandbox also leaves some at the top of each repository that its folder belongs to.
  const repositories = access.readOnly.filter(isRepositoryRoot);
  const above = repositories.flatMap((folder) => moreNames.map((name) => join(folder, name)));
  const inScratch = scratchBeyondGrant(access).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const missing = [...candidates, ...closed, ...above, ...inScratch]
    .flatMap(ancestors)
    .filter((path) => !linkStats(path));
  return [...new Set(missing)].sort((one, other) => other.length - one.length);
}

/**
 * A sandbox can open only what exists. Each folder gets an empty `.claude` too: Codex would stand in a file for it,
 * which stops Claude Code from loading settings, and 0.153 can run no command that needs two such files.
 */
export function createGrantedPaths(writable: WritablePath[]): void {
  for (const { path, isFile } of writable) {
    const wanted = isFile ? path : realPath(join(path, '.claude'));
    if (linkStats(wanted) || !isInside(path, wanted)) continue;
    mkdirSync(isFile ? dirname(path) : wanted, { recursive: true });
    if (!isFile) continue;
    writeFileSync(path, '', { flag: 'wx' });
    utimesSync(path, UNTOUCHED, UNTOUCHED);
  }
}

/** `heldByOthers` are the grants of other running tasks, whose commands fail once their empty `.claude` is gone. */
export function removePlaceholders(
  paths: string[],
  { writable }: Access,
  heldByOthers: string[],
): void {
  for (const path of paths) {
    if (basename(path) === '.claude' && heldByOthers.includes(dirname(path))) continue;
    const stats = ifReadable(() => linkStats(path));
    if (!stats || realPath(dirname(path)) !== dirname(path)) continue;
    const isWanted =
      writable.some((granted) => granted.path === path) && stats.mtimeMs !== UNTOUCHED.getTime();
    if (stats.isDirectory()) removeIfEmpty(path);
    else if (stats.isFile() && stats.size === 0 && !isWanted) ifReadable(() => removeFile(path));
  }
}

/**
 * On Linux, a sandbox would put an empty file in the place of each missing path that it closes. Git
 * and linters see such a file, and Codex 0.153 can mount only one. They overlook an empty folder.
 */
export function makePlaceholderFolders(paths: string[]): void {
  if (process.platform !== 'linux') return;
  for (const path of paths)
    if (!linkStats(path) && isFolder(dirname(path))) mkdirSync(path, { recursive: true });
}

/** Any placeholder for this would be in the way of the user's Claude Code. What a task puts there is taken back instead. */
export function isLeftOpen(path: string): boolean {
  return process.platform === 'linux' && basename(path) === '.mcp.json' && !linkStats(path);
}
