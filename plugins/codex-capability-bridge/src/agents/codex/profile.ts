import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import {
  type Access,
  scratchBeyondGrant,
  unreadablePathsOf,
  type WritablePath,
  writablePathsOf,
} from '../../access/access.ts';
import { homeCoverOf } from '../../access/cover.ts';
import { invalid } from '../../base/errors.ts';
import { linkStats } from '../../base/files.ts';
import { isInside, isInsideAny, realPath } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import { formatToml } from '../../base/toml.ts';
import { isLeftOpen, makePlaceholderFolders } from '../../checkout/placeholders.ts';

export interface Profile {
  name: string;
  /** Absent for one of Codex's own. */
  definition?: JsonObject;
  /** What a thread under it needs in its config. */
  config?: JsonObject;
}

export const READ_ONLY = ':read-only';

/** Codex protects these below each writable path, and panics when that path is a file, unless they are granted too. */
const GUARDED_BELOW = ['.git', '.codex', '.agents', '.aws'];

const writing = (names: string[]): JsonObject =>
  Object.fromEntries(['.', ...names].map((name) => [name, 'write']));

const UNGUARDED = writing(GUARDED_BELOW);

/** The time that Codex takes to start each command grows with the square of the paths: minutes, for 256 files. */
const MAX_PATHS = 64;

/** Refuses a grant under which Codex could run no command. */
export function vetGrant(writable: WritablePath[]): void {
  if (writable.length > MAX_PATHS) {
    throw invalid(
      `The grant has ${writable.length} separate paths; the limit of Codex's sandbox is ${MAX_PATHS}.`,
      'Grant the folders that hold them.',
    );
  }
  const guarded = writable.flatMap(({ path }) => GUARDED_BELOW.map((name) => join(path, name)));
  const link =
    process.platform === 'linux' && guarded.find((path) => linkStats(path)?.isSymbolicLink());
  if (link) {
    throw invalid(
      `${link} is a link, and Codex's sandbox runs no command while the folder that holds it is writable.`,
      'Grant the files and folders beside it instead, or make it a real folder with links inside.',
    );
  }
}

function networkOf({ network }: Access, withLoopback: boolean): JsonObject | undefined {
  if (network) return { enabled: true };
  // Without `allow_local_binding`, the proxy refuses a command its own server.
  return withLoopback ? { enabled: true, domains: {}, allow_local_binding: true } : undefined;
}

/** The read-only paths that need an entry: those whose nearest enclosing entry can write. */
function carveOuts(access: Access, temps: string[]): string[] {
  const writable = [...writablePathsOf(access), ...scratchBeyondGrant(access), ...temps];
  if (access.scratch) writable.push(access.scratch.temp);
  // An entry for a link fails every command. The plan lists the link's target as well.
  const closed = access.readOnly.filter(
    (path) => !linkStats(path)?.isSymbolicLink() && !isLeftOpen(path),
  );
  return closed.filter((path) => {
    const above = [...closed, ...writable].filter(
      (other) => other !== path && isInside(other, path),
    );
    const nearest = above.sort((one, other) => other.length - one.length)[0];
    return (
      temps.includes(path) ||
      (nearest !== undefined && writable.includes(nearest) && !closed.includes(nearest))
    );
  });
}

/**
 * Tasks share the project's build folders. Codex guards a missing name with a stand-in that it removes after
 * each command, which fails another task's command that is just mounting it. So there, only what exists is guarded.
 */
function scratchEntry({ reach, cwd, readOnly }: Access, folder: string): JsonObject {
  if (!isInside(reach ?? cwd, folder)) return writing([]);
  const isFree = (path: string): boolean => !linkStats(path) && !readOnly.includes(path);
  return writing(GUARDED_BELOW.filter((name) => isFree(join(folder, name))));
}

let macsTemp: string | undefined;

/** On macOS, Java, xcrun and a bare `mktemp` ask the system for the folder, whatever TMPDIR says. */
function usersTempFolders(): string[] {
  macsTemp ??=
    spawnSync('/usr/bin/getconf', ['DARWIN_USER_TEMP_DIR'], {
      encoding: 'utf8',
      env: {},
      windowsHide: true,
    }).stdout?.trim() ?? '';
  return [tmpdir(), macsTemp].filter(isAbsolute).map(realPath);
}

function sharedTempFolders({ readOnly }: Access): Record<string, string> {
  // To Codex, ":tmpdir" is the command's TMPDIR, which is the task's own.
  if (process.platform === 'darwin')
    return {
      ...Object.fromEntries(usersTempFolders().map((path) => [path, path])),
      ':slash_tmp': '/tmp',
    };
  if (process.platform !== 'win32') return { ':tmpdir': tmpdir(), ':slash_tmp': '/tmp' };
  // Windows' sandboxes cannot open a grant below a folder that they have closed in an open one.
  const temp = realPath(tmpdir());
  return readOnly.some((closed) => isInside(temp, closed)) ? {} : { ':tmpdir': temp };
}

/**
 * A permission profile for `access`. Codex merges a user's profile of the same name into it, so `id` must be one
 * that no config could hold.
 */
export function profileFor(
  id: string,
  access: Access,
  { withTemp = access.writable.length > 0, withLoopback = false } = {},
): Profile {
  const filesystem: JsonObject = { ':root': 'read' };
  const temps: string[] = [];
  const tempFolders = withTemp ? sharedTempFolders(access) : {};
  for (const [token, folder] of Object.entries(tempFolders)) {
    const real = realPath(folder);
    // A temp folder inside the project would open a part of it.
    if (access.readOnly.some((closed) => isInside(closed, real))) continue;
    filesystem[token] = isAbsolute(token) ? { '.': 'write' } : 'write';
    temps.push(real);
  }
  // Codex reads a path that has a plain value as a glob, and one that has a table as it is written.
  for (const path of carveOuts(access, temps)) filesystem[path] = { '.': 'read' };
  // Seatbelt fails every command for a writable path below a file.
  for (const { path, isFile } of access.writable)
    filesystem[path] = isFile && process.platform !== 'darwin' ? UNGUARDED : { '.': 'write' };
  for (const path of [...scratchBeyondGrant(access), ...(access.pinned ?? [])])
    filesystem[path] = scratchEntry(access, path);
  if (access.scratch) {
    filesystem[access.scratch.temp] = UNGUARDED;
    filesystem[access.scratch.caches] = UNGUARDED;
  }
  const unreadable = unreadablePathsOf(access);
  for (const path of Object.keys(filesystem))
    if (isAbsolute(path) && isInsideAny(unreadable, path)) delete filesystem[path];
  for (const path of [...unreadable, ...homeCoverOf(access)]) filesystem[path] = { '.': 'deny' };
  for (const glob of access.deniedGlobs ?? []) filesystem[glob] = 'deny';
  const network = networkOf(access, withLoopback);
  return { name: `codex-bridge-${id}`, definition: { filesystem, ...(network && { network }) } };
}

/** Defined on the process and chosen for each turn, a profile can write the root without Codex marking it trusted. */
export function profileArgs(...profiles: Profile[]): string[] {
  const definitions = profiles.flatMap(({ name, definition }) => [
    '-c',
    `permissions.${name}=${formatToml(definition ?? {})}`,
  ]);
  return ['-c', 'default_permissions=":read-only"', ...definitions];
}

/** Codex makes folders for the names that it guards by itself, and files for all others. */
export function makePlaceholders(access: Access): void {
  makePlaceholderFolders(
    carveOuts(access, []).filter((path) => !GUARDED_BELOW.includes(basename(path))),
  );
}
