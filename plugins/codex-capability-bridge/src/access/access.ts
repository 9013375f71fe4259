import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { unlessThrows } from '../base/errors.ts';
import { targetStats } from '../base/files.ts';
import { ancestors, isInside, isInsideAny, realPath, relativePath } from '../base/paths.ts';
import { flag, optional, type Schema } from '../base/schema.ts';
import { anyText, many, stored, texts } from '../base/stored.ts';
import { isClosedName, NEVER_WRITABLE } from './closed-names.ts';
import { ruleAgainst } from './denials/matcher.ts';
import { type DeniedPath, type DenyRule, denyRuleSchema, movedRule } from './denials/rules.ts';

export interface WritablePath {
  /** Absolute and real. It may not exist yet. */
  path: string;
  isFile: boolean;
}

/** Where tools put what they can make again. It is writable, and never measured. */
export interface Scratch {
  /** The task's own temp folder, and the bridge's package caches for this project. */
  temp: string;
  caches: string;
  /** Folders in the project, and those that the user's settings name. */
  paths: string[];
  /** Whether an ignored folder with a known name is scratch wherever it lies. */
  byName: boolean;
}

/** What an agent may touch, in absolute paths. */
export interface Access {
  cwd: string;
  writable: WritablePath[];
  /** Read-only even where they lie in a writable or a temp folder. A writable path below one still holds. */
  readOnly: string[];
  network: boolean;
  /** False where no sandbox enforces any of this. */
  isSandboxed: boolean;
  scratch?: Scratch;
  /** The folder that holds all of the grant, where that is above `cwd`. */
  reach?: string;
  /** Paths that cannot even be read: by the bridge's choice, and by the user's settings. */
  hidden?: string[];
  denied?: DeniedPath[];
  /** Absolute globs of Codex's own config. Its sandbox matches them anew for each command. */
  deniedGlobs?: string[];
  /** Those of `readOnly` that lie in the grant, and are closed since undo could not give them back. */
  unsaved?: string[];
  /** Folders that cannot be renamed, since a denied or closed path in them would go along, out of its rule's reach. */
  pinned?: string[];
  /** The user's rules within the project. They also cover the files that do not exist yet. */
  rules?: DenyRule[];
  /** It is hidden, but for the task's own scratch and worktree. */
  bridgeHome?: { path: string; onlyFolders?: boolean };
}

/** The most that a caller may pass on to a task. */
export type Limit = Pick<Access, 'writable' | 'readOnly' | 'network'>;

export const NO_ACCESS: Limit = { writable: [], readOnly: [], network: false };

export const writablePathSchema: Schema<WritablePath> = stored({ path: anyText, isFile: flag() });

export const accessSchema: Schema<Access> = stored({
  cwd: anyText,
  writable: many(writablePathSchema),
  readOnly: texts,
  network: flag(),
  isSandboxed: flag(),
  scratch: optional(stored({ temp: anyText, caches: anyText, paths: texts, byName: flag() })),
  reach: optional(anyText),
  rules: optional(many(denyRuleSchema)),
});

/** A limit that is there but cannot be read grants nothing. */
export function limitOrNothing(read: () => Limit): Limit {
  return unlessThrows(read) ?? NO_ACCESS;
}

export function asWritable(path: string): WritablePath {
  const real = realPath(path);
  return { path: real, isFile: !!targetStats(real)?.isFile() };
}

/** The never-writable name on the way from `root` to `path`, in any spelling. */
export function protectedNameIn(root: string, path: string): string | undefined {
  return relativePath(root, path).split('/').find(isClosedName);
}

/** Whether an agent that holds `access` may change `path`, also where no sandbox knew to close it. */
export function isGranted(
  access: Pick<Access, 'cwd' | 'writable' | 'readOnly' | 'rules'>,
  path: string,
): boolean {
  if (!mayWrite(access, path) || protectedNameIn(access.cwd, path)) return false;
  return !ruleAgainst('edit', path, access.rules);
}

export function protectedPathsOf(folder: string): string[] {
  return NEVER_WRITABLE.map((name) => join(folder, name));
}

export function writablePathsOf({ writable }: Pick<Access, 'writable'>): string[] {
  return writable.map(({ path }) => path);
}

export function mayWrite(access: Pick<Access, 'writable' | 'readOnly'>, path: string): boolean {
  const holds = (granted: string): boolean =>
    isInside(granted, path) &&
    !access.readOnly.some((closed) => isInside(granted, closed) && isInside(closed, path));
  return writablePathsOf(access).some(holds);
}

/** The scratch folders in the project and beside it that the grant does not open already. */
export function scratchBeyondGrant(access: Access): string[] {
  return access.scratch?.paths.filter((path) => !mayWrite(access, path)) ?? [];
}

/** The same view of the disk, with nothing to write. */
export function onlyReading(access: Access): Access {
  const readOnly = [...access.readOnly, ...writablePathsOf(access)];
  return { ...access, writable: [], readOnly, pinned: [], scratch: undefined, network: false };
}

export function isScratch({ scratch }: Access, path: string): boolean {
  return !!scratch && isInsideAny([scratch.temp, scratch.caches, ...scratch.paths], path);
}

/** Whether a command in the sandbox can write `path`. */
export function isOpenTo(access: Access, path: string): boolean {
  return mayWrite(access, path) || isScratch(access, path);
}

export function coversWholeFolder(access: Access): boolean {
  return isInsideAny(writablePathsOf(access), access.cwd);
}

/** The true intersection: of two paths that overlap, the deeper. */
export function intersect(granted: WritablePath[], limit: WritablePath[]): WritablePath[] {
  const shared = granted.flatMap((one) =>
    isInsideAny(writablePathsOf({ writable: limit }), one.path)
      ? [one]
      : limit.filter((other) => isInside(one.path, other.path)),
  );
  return outermost(shared);
}

/** Drops each path that another one covers. */
export function outermost<T extends { path: string }>(paths: T[]): T[] {
  const unique = new Map(paths.map((entry) => [entry.path, entry]));
  const isCovered = ({ path }: T): boolean =>
    ancestors(path).some((folder) => folder !== path && unique.has(folder));
  return [...unique.values()].filter((entry) => !isCovered(entry));
}

export function endsWithSeparator(path: string): boolean {
  return path.endsWith('/') || path.endsWith(sep);
}

/** All that is to be hidden and exists. A sandbox makes a stand-in for a missing path, and fails on a nested one. */
export function unreadablePathsOf({ hidden = [], denied = [] }: Access): string[] {
  const all = [...denied, ...hidden.map((path) => ({ path }))];
  return outermost(all.filter(({ path }) => existsSync(path))).map(({ path }) => path);
}

/**
 * The user's denials for a copy of the project. The originals stay hidden as well. What is not
 * committed never comes along, unless the copy is older than its rule: `isInCopy` tells those.
 */
export function denialsInCopy(
  { denied = [], deniedGlobs, rules }: Access,
  move: (path: string) => string,
  isInCopy: (path: string) => boolean = () => false,
): Pick<Access, 'denied' | 'deniedGlobs' | 'rules'> {
  const copied = denied.flatMap(({ path, rule, uncommitted }): DeniedPath[] => {
    if (uncommitted)
      return [{ path: move(path), rule, uncommitted: uncommitted.filter(isInCopy).map(move) }];
    return isInCopy(path) ? [{ path: move(path), rule }] : [];
  });
  return {
    denied: [...denied, ...copied],
    deniedGlobs: deniedGlobs?.map(move),
    rules: rules?.map((rule) => movedRule(rule, move)),
  };
}
