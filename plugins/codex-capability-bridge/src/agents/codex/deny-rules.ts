// What Codex's config denies. It is read from the files, as a review is gathered before any Codex runs.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, parse, sep } from 'node:path';
import { isInsideAny } from '../../base/paths.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import { type DenyRule, denyRule } from '../../workspace/denials.ts';
import { readUserConfig } from './user-config.ts';

const SYSTEM_FOLDER =
  process.platform === 'win32'
    ? join(process.env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex')
    : '/etc/codex';
const IN_PROJECT = [':workspace_roots', ':project_roots'];

function tableAt(table: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), table);
  return isObject(found) ? found : {};
}

function textsOf(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];
}

/** The entries of a profile as [scope, path below it, access], those of its parents first. */
function entriesOf(
  layers: JsonObject[],
  name: unknown,
  seen: unknown[] = [],
): [string, string, unknown][] {
  if (typeof name !== 'string' || seen.includes(name)) return [];
  const parts = layers.map((layer) => tableAt(layer, 'permissions', name));
  const parent = parts.findLast((part) => part.extends)?.extends;
  const own = parts
    .flatMap((part) => Object.entries(tableAt(part, 'filesystem')))
    .flatMap(([scope, value]) =>
      Object.entries(isObject(value) ? value : { '.': value }).map(
        ([below, access]): [string, string, unknown] => [scope, below, access],
      ),
    );
  return [...entriesOf(layers, parent, [...seen, name]), ...own];
}

function rulesFor(scope: string, below: string, folders: string[]): DenyRule[] {
  const text = below === '.' ? scope : below;
  if (IN_PROJECT.includes(scope))
    return folders.map((folder) => denyRule('codex', text, folder, below));
  if (/^~(\/|$)/.test(scope))
    return [denyRule('codex', text, homedir(), `${scope.slice(1)}/${below}`)];
  const path = scope === ':root' ? sep : scope;
  if (!isAbsolute(path)) return [];
  const { root } = parse(path);
  return [
    denyRule('codex', text, root, `${path.slice(root.length).replaceAll(sep, '/')}/${below}`),
  ];
}

/** What the default profile gives one of `accesses`. `folders` are the project and the working folder. */
function profileRules(codexHome: string, folders: string[], accesses: unknown[]): DenyRule[] {
  const own = [
    readUserConfig(SYSTEM_FOLDER, 'requirements.toml'),
    readUserConfig(SYSTEM_FOLDER),
    readUserConfig(codexHome),
  ];
  // A project may add limits. Trusted or not, it takes none away.
  const withProject = [...own, ...folders.map((folder) => readUserConfig(join(folder, '.codex')))];
  const entries = [own, withProject].flatMap((layers) => {
    const chosen = layers.findLast((layer) => layer.default_permissions)?.default_permissions;
    const latest = new Map(
      entriesOf(layers, chosen).map((entry) => [`${entry[0]}/${entry[1]}`, entry]),
    );
    return [...latest.values()].filter(([, , access]) => accesses.includes(access));
  });
  return entries.flatMap(([scope, below]) => rulesFor(scope, below, folders));
}

/** The parts of the project that the default profile keeps read-only. A grant of all of it leaves them so. */
export function codexReadOnlyPaths(codexHome: string, folders: string[]): string[] {
  const paths = profileRules(codexHome, folders, ['read']).flatMap(({ base, glob }) =>
    glob ? [] : base,
  );
  return paths.filter(
    (path) => isInsideAny(folders, path) && !folders.includes(path) && existsSync(path),
  );
}

/** The denials of the default profile and of the managed policy. */
export function codexDenyRules(codexHome: string, folders: string[]): DenyRule[] {
  const managed = readUserConfig(SYSTEM_FOLDER, 'requirements.toml');
  const ofPolicy = textsOf(tableAt(managed, 'permissions', 'filesystem').deny_read);
  return [
    ...profileRules(codexHome, folders, ['deny', 'none']),
    ...ofPolicy.flatMap((path) => rulesFor(path, '.', folders)),
  ];
}
