import { join, posix, resolve, sep } from 'node:path';
import { isFolder } from '../base/files.ts';
import { isDependencyFolder } from '../base/package-folders.ts';
import { relativePath } from '../base/paths.ts';
import { answersToOtherCase, folded } from '../base/spelling.ts';
import { hasKnownName } from '../base/tool-folders.ts';
import { literal, onlyBelow, Repository, splitNul } from './repository.ts';

interface StatusEntry {
  /** From the repository's root, with no trailing slash. */
  path: string;
  state: 'staged' | 'dirty' | 'untracked' | 'ignored';
  /** An untracked folder is a repository of its own; other folders are listed file by file. */
  isFolder: boolean;
  /** What the index holds for a tracked file. */
  indexed?: { mode: string; id: string };
}

function parseEntry(line: string): StatusEntry[] {
  if (line[0] === '?' || line[0] === '!') {
    const isFolder = line.endsWith('/');
    return [
      {
        path: line.slice(2, isFolder ? -1 : undefined),
        state: line[0] === '?' ? 'untracked' : 'ignored',
        isFolder,
      },
    ];
  }
  const fields = line.split(' ');
  if (line[0] === 'u')
    return [{ path: fields.slice(10).join(' '), state: 'dirty', isFolder: false }];
  if (line[0] !== '1') return [];
  const indexed = { mode: fields[4] ?? '', id: fields[7] ?? '' };
  return [
    {
      path: fields.slice(8).join(' '),
      state: line[3] === '.' ? 'staged' : 'dirty',
      isFolder: false,
      indexed,
    },
  ];
}

/** Git lists each entry of a folder that only ignores itself. A tool's is one ignored folder. */
function foldSelfIgnoring(root: string, entries: StatusEntry[]): StatusEntry[] {
  const folders = entries
    .filter(({ path, state }) => state === 'ignored' && path.endsWith('/.gitignore'))
    .map(({ path }) => posix.dirname(path))
    .filter((folder) => hasKnownName(join(root, folder)) || isDependencyFolder(join(root, folder)));
  const isFolded = ({ path, state }: StatusEntry): boolean =>
    state === 'ignored' && folders.some((folder) => path.startsWith(`${folder}/`));
  return [
    ...entries.filter((entry) => !isFolded(entry)),
    ...folders.map((path): StatusEntry => ({ path, state: 'ignored', isFolder: true })),
  ];
}

/**
 * Tracked files whose names changed only in case, as the old name and the new one. A disk that
 * ignores case hides the first from `git status`, and `core.ignorecase` hides the second.
 */
async function readRespelled(
  repository: Repository,
  path: string,
  indexFile?: string,
): Promise<StatusEntry[]> {
  if (!repository.ignoresCase && !answersToOtherCase(join(repository.root, '.git'))) return [];
  const list = ['-c', 'core.ignorecase=false', 'ls-files', '-z', '--others', '--exclude-standard'];
  const env = { GIT_INDEX_FILE: indexFile };
  const others = splitNul(await repository.bytes([...list, ...onlyBelow(path)], { env }));
  if (others.length === 0) return [];
  const byFolded = new Map(others.map((name) => [folded(name), name]));
  const tracked = await readIndex(repository, path, false, indexFile);
  return tracked.flatMap(({ path: old, mode, id }): StatusEntry[] => {
    const name = byFolded.get(folded(old));
    if (name === undefined) return [];
    return [
      { path: old, state: 'dirty', isFolder: false, indexed: { mode, id } },
      { path: name, state: 'untracked', isFolder: false },
    ];
  });
}

/** What differs below `path`, against `indexFile` or else the repository's own index. */
export async function readStatus(
  repository: Repository,
  path: string,
  indexFile?: string,
): Promise<StatusEntry[]> {
  // A submodule has a config of its own, with programs of its own, so git must not go into it.
  const flags = [
    '--porcelain=v2',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
    '--ignore-submodules=all',
  ];
  const scope = onlyBelow(path);
  const [output, respelled] = await Promise.all([
    repository.bytes(['status', ...flags, ...scope], { env: { GIT_INDEX_FILE: indexFile } }),
    readRespelled(repository, path, indexFile),
  ]);
  const isRespelled = new Set(respelled.map((entry) => entry.path));
  const entries = splitNul(output)
    .flatMap(parseEntry)
    .filter((entry) => !isRespelled.has(entry.path));
  return foldSelfIgnoring(repository.root, [...entries, ...respelled]);
}

interface IndexEntry {
  path: string;
  mode: string;
  id: string;
  /** Marked assume-unchanged or skip-worktree, so `git status` is blind to it. */
  isHidden: boolean;
}

export const SUBMODULE_MODE = '160000';

/** The index entries below `path`. With `onlyUnusual`, just submodules and hidden files, which is far quicker. */
export async function readIndex(
  repository: Repository,
  path: string,
  onlyUnusual = false,
  indexFile?: string,
): Promise<IndexEntry[]> {
  const scope = onlyBelow(path);
  const env = { GIT_INDEX_FILE: indexFile };
  const listing = `\0${await repository.bytes(['ls-files', '-z', '--stage', '-v', ...scope], { env })}`;
  const entry = onlyUnusual
    ? /\0(?!H 1[02])(\S) (\d+) (\w+) \d\t([^\0]+)/g
    : /\0(\S) (\d+) (\w+) \d\t([^\0]+)/g;
  return Array.from(listing.matchAll(entry), ([, tag = '', mode = '', id = '', file = '']) => ({
    path: file,
    mode,
    id,
    isHidden: tag !== 'H' && tag !== 'M',
  }));
}

function having(...attributes: string[]): string {
  return `:(exclude,attr:${attributes.map((name) => `!${name}`).join(' ')})`;
}

/** The tracked files that git sends through a filter. */
export async function readFiltered(repository: Repository): Promise<string[]> {
  return splitNul(await repository.bytes(['ls-files', '-z', '--', having('filter')]));
}

/** Tracked files whose bytes on disk cannot be worked out from what git stores. Only those in `read` are searched for mixed line ends. */
export async function readRewritten(repository: Repository, read: string[]): Promise<string[]> {
  const converted = repository.convertsLineEnds ? [] : [having('text', 'eol', 'crlf')];
  const scope = read.includes('.') ? [] : read.map(literal);
  const [filtered, lineEnds] = await Promise.all([
    repository.bytes(['ls-files', '-z', '--', having('filter', 'ident', 'working-tree-encoding')]),
    read.length > 0
      ? repository.bytes(['ls-files', '-z', '--eol', '--', ...scope, ...converted])
      : '',
  ]);
  const mixed = splitNul(lineEnds).filter((line) => /^\S+\s+w\/mixed/.test(line));
  return [...splitNul(filtered), ...mixed.map((line) => line.slice(line.indexOf('\t') + 1))];
}

/** The size that each file had on disk when git last looked at it, where git noted one. */
export async function readIndexedSizes(
  repository: Repository,
  indexFile: string,
  paths: string[],
): Promise<Map<string, number>> {
  const scope = paths.length > 100 ? [] : ['--', ...paths.map(literal)];
  const listing = await repository.bytes(['ls-files', '-z', '--debug', ...scope], {
    env: { GIT_INDEX_FILE: indexFile },
  });
  const entries = listing.toString().matchAll(/([^\0]+)\0(?: {2}.*\n){4} {2}size: (\d+)\t.*\n/gy);
  return new Map(
    Array.from(entries, ([, path = '', size]): [string, number] => [path, Number(size)]).filter(
      ([, size]) => size,
    ),
  );
}

/** Those of these absolute paths that git ignores, or would. A folder ends with a separator. */
export async function ignoredAmong(repository: Repository, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // With "./" in front, no name can be read as a magic pathspec.
  const nameOf = (path: string): string =>
    `./${relativePath(repository.root, path)}${path.endsWith(sep) ? '/' : ''}`;
  const input = paths.map((path) => `${nameOf(path)}\0`).join('');
  const { stdout } = await repository.attempt(['check-ignore', '-z', '--stdin'], { input });
  const ignored = new Set(splitNul(stdout));
  return paths.filter((path) => ignored.has(nameOf(path)));
}

/** Those of `paths` that git ignores. They start at `root`. */
export async function ignoredIn(root: string, paths: string[]): Promise<Set<string>> {
  const repository =
    paths.length > 0 && isFolder(root) && (await Repository.open(root).catch(() => undefined));
  if (!repository) return new Set();
  const absolute = paths.map((path) => resolve(root, path));
  const ignored = await ignoredAmong(repository, absolute);
  return new Set(ignored.map((path) => relativePath(root, path)));
}
