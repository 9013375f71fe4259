import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Env, setValue } from '../base/config.ts';
import { invalid } from '../base/errors.ts';
import { readUserJson } from '../base/files.ts';
import { homeFolder, pathFunctionsOf, THIS_MACHINE } from '../base/machine.ts';
import { isObject, type JsonObject } from '../base/schema.ts';
import { backupsOf, jsonLike, readExactly, saveWithBackup } from './host-file.ts';

export const DESKTOP_SERVER = 'codex-bridge';

/** The folders where Claude Desktop may keep its settings, the one that it prefers first. */
export function desktopFolders(env: Env, machine = THIS_MACHINE): string[] {
  const { platform } = machine;
  const home = homeFolder(env, machine) ?? homedir();
  if (platform === 'darwin') return [posix.join(home, 'Library/Application Support/Claude')];
  if (platform !== 'win32')
    return [posix.join(setValue(env.XDG_CONFIG_HOME) ?? posix.join(home, '.config'), 'Claude')];
  const packages = win32.join(
    setValue(env.LOCALAPPDATA) ?? win32.join(home, 'AppData/Local'),
    'Packages',
  );
  const fromStore = machine.list(packages).filter((name) => /^Claude_/i.test(name));
  return [
    ...fromStore.map((name) => win32.join(packages, name, 'LocalCache/Roaming/Claude')),
    win32.join(setValue(env.APPDATA) ?? win32.join(home, 'AppData/Roaming'), 'Claude'),
  ];
}

/** The config file of each Desktop that has run here. The file itself need not exist yet. */
export function desktopConfigs(env: Env, machine = THIS_MACHINE): string[] {
  const { dirname, join } = pathFunctionsOf(machine);
  const folders = desktopFolders(env, machine).filter((folder) =>
    machine.list(dirname(folder)).includes('Claude'),
  );
  return folders.map((folder) => join(folder, 'claude_desktop_config.json'));
}

function readConfig(path: string): { text: string; config: JsonObject; servers: JsonObject } {
  const text = readExactly(path) ?? '';
  const config = readUserJson(path) ?? {};
  const servers = isObject(config) ? (config.mcpServers ?? {}) : undefined;
  if (isObject(config) && isObject(servers)) return { text, config, servers };
  throw invalid(
    `${path}: ${isObject(config) ? '"mcpServers"' : 'the top level'} must be a JSON object.`,
    'Correct that file, and try again.',
  );
}

export function readDesktopEntry(path: string): JsonObject | undefined {
  const entry = readConfig(path).servers[DESKTOP_SERVER];
  return isObject(entry) ? entry : undefined;
}

export function writeDesktopEntry(path: string, entry: JsonObject): void {
  const { text, config, servers } = readConfig(path);
  if (isDeepStrictEqual(servers[DESKTOP_SERVER], entry)) return;
  saveWithBackup(
    path,
    jsonLike(text, { ...config, mcpServers: { ...servers, [DESKTOP_SERVER]: entry } }),
  );
}

function saysTheSame(backup: string, wanted: JsonObject): boolean {
  try {
    const { config, servers } = readConfig(backup);
    return isDeepStrictEqual({ ...config, mcpServers: servers }, wanted);
  } catch {
    return false;
  }
}

/** Answers whether there was an entry. Where nothing else has changed since setup, the old bytes come back. */
export function removeDesktopEntry(path: string): boolean {
  const { text, config, servers } = readConfig(path);
  const { [DESKTOP_SERVER]: entry, ...others } = servers;
  if (entry === undefined) return false;
  const wanted = { ...config, mcpServers: others };
  const original = backupsOf(path).findLast((backup) => saysTheSame(backup, wanted));
  const written = isDeepStrictEqual(wanted, { mcpServers: {} }) ? '' : jsonLike(text, wanted);
  saveWithBackup(path, (original && readExactly(original)) ?? written);
  return true;
}
