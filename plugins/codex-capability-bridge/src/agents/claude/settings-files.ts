// The files from which Claude Code takes its settings.

import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { mainCheckoutOf } from '../../access/protected.ts';
import { type Env, setValue } from '../../base/config.ts';
import { unlessThrows } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { realPath } from '../../base/paths.ts';
import { repositoryAround } from '../../git/repository.ts';

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export interface SettingsFile {
  path: string;
  /** The folders at which a rule with one slash starts. */
  tops: string[];
  /** Those at which a rule with none starts. */
  folders: string[];
  isManaged?: boolean;
}

/** Where Claude Code keeps the user's settings, login and plugins. */
export function claudeHome(env: Env): string {
  return setValue(env.CLAUDE_CONFIG_DIR) ?? join(homedir(), '.claude');
}

function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const dropIns = join(folder, 'managed-settings.d');
  const names = unlessThrows(() => namesIn(dropIns)) ?? [];
  return [
    join(folder, 'managed-settings.json'),
    ...names.filter((name) => /^[^.].*\.json$/.test(name)).map((name) => join(dropIns, name)),
  ];
}

/** The user's own files for a session in `folder`, weakest first. A linked worktree shares that of its main checkout. */
export function localSettingsFiles(folder: string): string[] {
  const top = repositoryAround(folder);
  const main = top && (mainCheckoutOf(top) ?? top);
  const owners = [folder, top, main].filter((owner) => owner !== undefined);
  return [...new Set(owners)].map((owner) => join(owner, '.claude', 'settings.local.json'));
}

function projectFiles(folder: string): SettingsFile[] {
  const top = repositoryAround(folder) ?? folder;
  const shared = [...new Set([folder, top])].map((owner) => ({
    path: join(owner, '.claude', 'settings.json'),
    tops: [owner],
    folders: [owner],
  }));
  const local = localSettingsFiles(folder).map((path) => {
    const owner = dirname(dirname(path));
    // Claude Code starts the top's rules at the session's folder. Their author meant the top.
    const folders = owner === folder ? [folder] : [...new Set([folder, top, owner])];
    return { path, tops: folders, folders };
  });
  // The home folder's .claude is the user's, and no project's.
  const isUsers = ({ path }: SettingsFile): boolean =>
    path === join(realPath(homedir()), '.claude', 'settings.json');
  return [...shared.filter((file) => !isUsers(file)), ...local];
}

/** All that a session in any of `folders` obeys. They need not exist. */
export function settingsFiles(folders: string[]): SettingsFile[] {
  const home = resolve(claudeHome(process.env));
  // Settings from the organisation's server are kept in the second.
  const managed = [...managedFiles(), join(home, 'remote-settings.json')];
  return [
    ...managed.map((path) => ({ path, tops: folders, folders, isManaged: true })),
    { path: join(home, 'settings.json'), tops: [home], folders },
    ...folders.flatMap(projectFiles),
  ];
}
