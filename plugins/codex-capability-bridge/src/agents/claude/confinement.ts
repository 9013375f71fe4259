import type { Env } from '../../base/config.ts';
import type { Warning } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { isInsideAny } from '../../base/paths.ts';
import type { JsonObject } from '../../base/schema.ts';
import { type Access, coversWholeFolder, writablePathsOf } from '../../workspace/access.ts';
import type { UserSettings } from './login.ts';

/** Claude's sandbox mounts over these, and over `.claude/`'s own, while a command runs. */
export const CLAUDE_STAND_INS = [
  ...[
    '.bashrc',
    '.bash_profile',
    '.zshrc',
    '.zprofile',
    '.profile',
    '.gitconfig',
    '.gitmodules',
    '.ripgreprc',
    '.idea',
    '.vscode',
  ],
  ...['HEAD', 'objects', 'refs', 'hooks', 'config'],
  ...['.cc-writes', 'settings.json', 'settings.local.json', 'commands', 'agents', 'skills', 'hooks'].map(
    (name) => `.claude/${name}`,
  ),
];

export interface Confinement {
  tools: string[];
  settings: JsonObject;
  warnings: Warning[];
}

/** Rules are globs, in which two slashes start an absolute path. On Windows, `C:\p` is written `//c/p`. */
export function editRules(path: string, isFile: boolean, platform: string = process.platform): string[] {
  const posix =
    platform === 'win32' ? path.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`) : path;
  const escaped = posix.replace(/[\\*?[\]]| $/g, '\\$&');
  return isFile ? [`Edit(/${escaped})`] : [`Edit(/${escaped}/**)`];
}

/** Claude's sandbox opens all of the working folder or nothing, and edit rules do not bind a shell. */
function shellObstacle(access: Access, env: Env): string | undefined {
  if (!coversWholeFolder(access)) return 'its sandbox cannot be limited to less than the whole folder';
  if (process.platform === 'win32') return 'it has no sandbox on Windows';
  const missing = process.platform === 'linux' ? ['bwrap', 'socat'].filter((name) => !findCommand(name, env)) : [];
  return missing.length > 0 ? `its sandbox needs ${missing.join(' and ')} on PATH` : undefined;
}

export function confine(access: Access, env: Env, user: UserSettings): Confinement {
  const canWrite = access.writable.length > 0;
  const obstacle = canWrite ? shellObstacle(access, env) : 'the task is read-only';
  const web = access.network ? ['WebFetch', 'WebSearch'] : [];
  const closed = access.readOnly.filter((path) => isInsideAny(writablePathsOf(access), path));
  const permissions = {
    allow: [...access.writable.flatMap(({ path, isFile }) => editRules(path, isFile)), ...web],
    deny: [...user.deny, ...closed.flatMap((path) => [...editRules(path, true), ...editRules(path, false)])],
  };
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    network: { allowedDomains: access.network ? ['*'] : [] },
  };
  return {
    tools: ['Read', 'Grep', 'Glob', ...(canWrite ? ['Edit', 'Write'] : []), ...(obstacle ? [] : ['Bash']), ...web],
    settings: { ...user.carried, permissions, ...(!obstacle && { sandbox }) },
    warnings: obstacle
      ? [{ code: 'no_shell', message: `Claude had no shell, so it ran no command: ${obstacle}.` }]
      : [],
  };
}
