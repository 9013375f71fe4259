// What Codex's config denies. It is read from the files, as a review is gathered before any Codex runs.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, parse, sep } from 'node:path';
import { type Pattern, patternAt, plainPaths } from '../../access/denials/pattern.ts';
import { type DenyRule, type DenySettings, mayHoldDenials } from '../../access/denials/rules.ts';
import { messageOf } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { isInsideAny } from '../../base/paths.ts';
import { fieldsOf, isObject, type JsonObject, listOf } from '../../base/schema.ts';
import { parseToml } from '../../base/toml.ts';
import { readUserConfig } from './user-config.ts';

const SYSTEM_FOLDER =
  process.platform === 'win32'
    ? join(process.env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex')
    : '/etc/codex';
const IN_PROJECT = [':workspace_roots', ':project_roots'];

/** Codex's config files, weakest first. */
interface Layers {
  managed: JsonObject;
  /** The managed policy, the system's config and the user's. */
  own: JsonObject[];
  ofProject: JsonObject[];
}

/** `folders` are the project and the working folder. */
function readLayers(codexHome: string, folders: string[]): Layers {
  const managed = readUserConfig(SYSTEM_FOLDER, 'requirements.toml');
  return {
    managed,
    own: [managed, readUserConfig(SYSTEM_FOLDER), readUserConfig(codexHome)],
    ofProject: folders.map((folder) => readUserConfig(join(folder, '.codex'))),
  };
}

function profilesOf(layer: JsonObject): JsonObject {
  return fieldsOf(layer.permissions);
}

/** The entries of a profile as [scope, path below it, access], those of its parents first. */
function entriesOf(
  layers: JsonObject[],
  name: unknown,
  seen: unknown[] = [],
): [string, string, unknown][] {
  if (typeof name !== 'string' || seen.includes(name)) return [];
  const parts = layers.map((layer) => fieldsOf(profilesOf(layer)[name]));
  const parent = parts.findLast((part) => part.extends)?.extends;
  const own = parts
    .flatMap((part) => Object.entries(fieldsOf(part.filesystem)))
    .flatMap(([scope, value]) =>
      Object.entries(isObject(value) ? value : { '.': value }).map(
        ([below, access]): [string, string, unknown] => [scope, below, access],
      ),
    );
  return [...entriesOf(layers, parent, [...seen, name]), ...own];
}

/** Codex's globs know `{a,b}`. */
function withoutBraces(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (choices === undefined) return [glob];
  return choices.split(',').flatMap((choice) => withoutBraces(`${before}${choice}${after}`));
}

function patternsFor(scope: string, below: string, folders: string[]): Pattern[] {
  // A path with a bracket in it may be meant as it is written.
  const at = (folder: string, glob: string): Pattern[] =>
    [...new Set([...withoutBraces(glob), glob.replace(/[[\]]/g, '\\$&')])].map((each) =>
      patternAt(folder, each),
    );
  if (IN_PROJECT.includes(scope)) return folders.flatMap((folder) => at(folder, below));
  if (/^~(\/|$)/.test(scope)) return at(homedir(), `${scope.slice(1)}/${below}`);
  const path = scope === ':root' ? sep : scope;
  if (!isAbsolute(path)) return [];
  const { root } = parse(path);
  return at(root, `${path.slice(root.length).replaceAll(sep, '/')}/${below}`);
}

function ruleFor(scope: string, below: string, folders: string[]): DenyRule {
  const text = below === '.' ? scope : below;
  const patterns = patternsFor(scope, below, folders);
  return { by: 'codex', text, act: 'read', isOfSandbox: true, patterns };
}

/** What the default profile gives one of `accesses`. */
function profileRules(layers: JsonObject[], folders: string[], accesses: unknown[]): DenyRule[] {
  const chosen = layers.findLast((layer) => layer.default_permissions)?.default_permissions;
  const latest = new Map(
    entriesOf(layers, chosen).map((entry) => [`${entry[0]}/${entry[1]}`, entry]),
  );
  return [...latest.values()]
    .filter(([, , access]) => accesses.includes(access))
    .map(([scope, below]) => ruleFor(scope, below, folders));
}

/** A project may add limits. Trusted or not, it takes none away. */
function stacksOf({ own, ofProject }: Layers): JsonObject[][] {
  return [own, [...own, ...ofProject]];
}

function plainPathsOf(rules: DenyRule[]): string[] {
  return plainPaths(rules.flatMap(({ patterns }) => patterns));
}

/** The parts of the project that the default profile keeps read-only. A grant of all of it leaves them so. */
export function codexReadOnlyPaths(codexHome: string, folders: string[]): string[] {
  const stacks = stacksOf(readLayers(codexHome, folders));
  const paths = plainPathsOf(stacks.flatMap((stack) => profileRules(stack, folders, ['read'])));
  return paths.filter(
    (path) => isInsideAny(folders, path) && !folders.includes(path) && existsSync(path),
  );
}

function faultsIn(codexHome: string, { own }: Layers): string[] {
  const file = join(codexHome, 'config.toml');
  try {
    // Read again, since a layer that cannot be read is empty and gives no reason.
    const name = parseToml(readText(file) ?? '').default_permissions;
    if (typeof name !== 'string' || name.startsWith(':')) return [];
    const isDefined = own.some((layer) => name in profilesOf(layer));
    return isDefined ? [] : [`${file} names the profile "${name}", which it does not define.`];
  } catch (error) {
    return mayHoldDenials(file) ? [`${file} cannot be read: ${messageOf(error)}`] : [];
  }
}

/** The denials of the default profile and of the managed policy. */
export function codexDenyRules(codexHome: string, folders: string[]): DenySettings {
  const layers = readLayers(codexHome, folders);
  const deniedReads = listOf(fieldsOf(profilesOf(layers.managed).filesystem).deny_read);
  const ofPolicy = deniedReads.filter((path) => typeof path === 'string');
  const ofProfile = stacksOf(layers).flatMap((stack) => {
    // An entry inside a denied folder opens that part again. No entry opens what a glob denies.
    const opened = plainPathsOf(profileRules(stack, folders, ['read', 'write']));
    return profileRules(stack, folders, ['deny', 'none']).map((rule) => {
      const denied = plainPathsOf([rule]);
      const isBelow = (path: string): boolean =>
        isInsideAny(denied, path) && !denied.includes(path);
      return { ...rule, openings: opened.filter(isBelow) };
    });
  });
  const rules = [...ofProfile, ...ofPolicy.map((path) => ruleFor(path, '.', folders))];
  return { rules, commands: [], ofOtherTools: [], faults: faultsIn(codexHome, layers) };
}
