import { tmpdir } from 'node:os';
import { linkStats } from '../../base/files.ts';
import { isInside, realPath } from '../../base/paths.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import { type Access, writablePathsOf } from '../../workspace/access.ts';

export interface Profile {
  name: string;
  definition: JsonObject;
}

/** Codex protects these below each writable path, and panics when that path is a file, unless they are granted too. */
const GUARDED_BELOW = ['.git', '.codex', '.agents', '.aws'];

/** The read-only paths that need an entry: those whose nearest enclosing entry can write. */
function carveOuts(access: Access, temps: string[]): string[] {
  const writable = [...writablePathsOf(access), ...temps];
  // An entry for a link fails every command. The plan lists the link's target as well.
  const closed = access.readOnly.filter((path) => !linkStats(path)?.isSymbolicLink());
  return closed.filter((path) => {
    const above = [...closed, ...writable].filter((other) => other !== path && isInside(other, path));
    const nearest = above.sort((one, other) => other.length - one.length)[0];
    return temps.includes(path) || (nearest !== undefined && writable.includes(nearest) && !closed.includes(nearest));
  });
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
  for (const [token, folder] of withTemp
    ? ([
        [':tmpdir', tmpdir()],
        [':slash_tmp', '/tmp'],
      ] as const)
    : []) {
    const real = realPath(folder);
    // A temp folder inside the project would open a part of it.
    if (access.readOnly.some((closed) => isInside(closed, real))) continue;
    filesystem[token] = 'write';
    temps.push(real);
  }
  // Codex reads a path that has a plain value as a glob, and one that has a table as it is written.
  for (const path of carveOuts(access, temps)) filesystem[path] = { '.': 'read' };
  for (const { path, isFile } of access.writable) {
    filesystem[path] = Object.fromEntries(['.', ...(isFile ? GUARDED_BELOW : [])].map((name) => [name, 'write']));
  }
  const network = access.network ? { enabled: true } : withLoopback ? { enabled: true, domains: {} } : undefined;
  return { name: `codex-bridge-${id}`, definition: { filesystem, ...(network && { network }) } };
}

function inlineToml(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
  return `{${Object.entries(value)
    .map(([key, entry]) => `${inlineToml(key)}=${inlineToml(entry)}`)
    .join(',')}}`;
}

/** Defined on the process and chosen for each turn, a profile can write the root without Codex marking it trusted. */
export function profileArgs(...profiles: Profile[]): string[] {
  const definitions = profiles.flatMap(({ name, definition }) => [
    '-c',
    `permissions.${name}=${inlineToml(definition)}`,
  ]);
  return ['-c', 'default_permissions=":read-only"', ...definitions];
}
