// mise and direnv run a project's settings only at the path where the user has trusted them.
// A copy gets the same trust, for the files that are still the same, through its commands' variables.

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { expandHome } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { isFolder, namesIn, readText, writeWhole } from '../base/files.ts';
import { hashOf } from '../base/hash.ts';
import { makeLink } from '../base/links.ts';
import { ancestors, isInside, isInsideAny, overlaps, realPath, relocated } from '../base/paths.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { formatToml, parseToml } from '../base/toml.ts';
import { isUsuallyIgnored, Tree } from '../base/tree.ts';
import { besideCopy, frameOf, type Mirrored, rootInFrame } from './frame.ts';

type Variables = Record<string, string>;

const MISE_FILE = /^\.?mise(\..+)?\.toml$|^\.rtx\.toml$|^\.tool-versions$/;
const MISE_FOLDERS = ['.mise', 'mise', '.config/mise', 'mise-tasks', '.mise-tasks'];
const MAX_FILES_OF_MISE = 200;

function folderOf(own: string, shared: string, usual: string, tool: string): string {
  return process.env[own] || join(process.env[shared] || join(homedir(), usual), tool);
}

function settingsIn(file: string): JsonObject {
  return unlessThrows(() => parseToml(readText(file) ?? '')) ?? {};
}

function listIn(table: unknown, key: string): string[] {
  const value = isObject(table) && table[key];
  return Array.isArray(value) ? value.map((path) => expandHome(String(path))) : [];
}

/** The user's file in the copy or in its frame, if it has the same bytes there. */
function unchangedCopyOf(mirrored: Mirrored, file: string): string[] {
  const { source, root } = mirrored;
  const frame = frameOf(mirrored);
  const copy = isInside(source, file)
    ? relocated(file, source, root)
    : frame && rootInFrame(frame, file);
  return copy && unlessThrows(() => readFileSync(file).equals(readFileSync(copy))) ? [copy] : [];
}

function miseFilesIn(folder: string): string[] {
  const tree = new Tree(folder);
  const plain = [folder, join(folder, '.config')].flatMap((each) =>
    namesIn(each).flatMap((name) => (MISE_FILE.test(name) ? join(each, name) : [])),
  );
  const nested = MISE_FOLDERS.flatMap(
    (name) => tree.walk(name, MAX_FILES_OF_MISE, isUsuallyIgnored).files,
  );
  return [...plain, ...nested.map((path) => tree.absolute(path))];
}

function trustOfMise(mirrored: Mirrored): Variables {
  const { source, root } = mirrored;
  const marks = join(
    folderOf('MISE_STATE_DIR', 'XDG_STATE_HOME', '.local/state', 'mise'),
    'trusted-configs',
  );
  const config =
    process.env.MISE_GLOBAL_CONFIG_FILE ||
    join(folderOf('MISE_CONFIG_DIR', 'XDG_CONFIG_HOME', '.config', 'mise'), 'config.toml');
  // All that lies below these is trusted, whatever it holds. The variable replaces the setting.
  const prefixes =
    process.env.MISE_TRUSTED_CONFIG_PATHS?.split(delimiter).filter(Boolean) ??
    listIn(settingsIn(config).settings, 'trusted_config_paths');
  const marked = namesIn(marks).flatMap(
    (name) => unlessThrows(() => realPath(join(marks, name))) ?? [],
  );
  const folders = [
    ...marked.filter((folder) => overlaps(folder, source)),
    ...ancestors(source).filter((folder) => isInsideAny(prefixes, folder)),
  ];
  const files = folders.flatMap((path) => (isFolder(path) ? miseFilesIn(path) : path));
  const lent = [
    ...files.flatMap((file) => unchangedCopyOf(mirrored, file)).map(realPath),
    ...prefixes
      .filter((prefix) => overlaps(prefix, source))
      .map((prefix) => (isInside(prefix, source) ? root : relocated(prefix, source, root))),
  ];
  if (lent.length === 0) return {};
  return { MISE_TRUSTED_CONFIG_PATHS: [...new Set([...prefixes, ...lent])].join(delimiter) };
}

/** Its marks are named after a hash of the path and the text. A config of the copy's own can name more. */
function trustOfDirenv(mirrored: Mirrored): Variables {
  const own = besideCopy(mirrored, 'direnv');
  const config = folderOf('DIRENV_CONFIG', 'XDG_CONFIG_HOME', '.config', 'direnv');
  const marks = join(folderOf('', 'XDG_DATA_HOME', '.local/share', 'direnv'), 'allow');
  const settings = settingsIn(join(config, 'direnv.toml'));
  const exact = listIn(settings.whitelist, 'exact');
  const prefix = listIn(settings.whitelist, 'prefix');
  const isAllowed = (file: string, mark: string): boolean =>
    !!unlessThrows(
      () => hashOf(Buffer.concat([Buffer.from(`${file}\n`), readFileSync(file)])) === mark,
    );
  const allowed = namesIn(marks).flatMap((mark) => {
    const file = readText(join(marks, mark))?.trim() ?? '';
    return overlaps(dirname(file), mirrored.source) && isAllowed(file, mark) ? file : [];
  });
  const listed = ancestors(mirrored.source)
    .map((folder) => join(folder, '.envrc'))
    .filter(
      (file) =>
        exact.includes(file) ||
        exact.includes(dirname(file)) ||
        prefix.some((each) => file.startsWith(each)),
    );
  const lent = [...allowed, ...listed].flatMap((file) => unchangedCopyOf(mirrored, file));
  if (!own || lent.length === 0) return {};
  mkdirSync(own, { recursive: true });
  for (const original of namesIn(config).map((name) => join(config, name))) {
    const link = join(own, basename(original));
    if (!link.endsWith('.toml') && !existsSync(link))
      unlessThrows(() => makeLink(original, link, original));
  }
  const tables = { ...settings, whitelist: { prefix, exact: [...exact, ...lent] } };
  const lines = Object.entries(tables).map(([name, table]) => `${name} = ${formatToml(table)}\n`);
  writeWhole(join(own, 'direnv.toml'), lines.join(''));
  return { DIRENV_CONFIG: own };
}

export function lendTrust(mirrored: Mirrored): Variables {
  return { ...trustOfMise(mirrored), ...trustOfDirenv(mirrored) };
}
