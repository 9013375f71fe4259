import { delimiter, dirname, parse, resolve } from 'node:path';
import type { Env, Settings } from '../base/config.ts';
import { VARIABLES } from '../base/config-text.ts';
import { BridgeError } from '../base/errors.ts';
import { findOrNote, withAgentPath } from './agent-paths.ts';
import {
  DESKTOP_SERVER,
  desktopConfigs,
  desktopFolders,
  readDesktopEntry,
  removeDesktopEntry,
  writeDesktopEntry,
} from './desktop-config.ts';
import { providerKeyFault } from './desktop-provider.ts';
import {
  asEntry,
  bareEnv,
  type Entry,
  PROXY_VARIABLES,
  reportHandshake,
  usersFlags,
} from './entry.ts';
import { lastingFolders, lastingNode, lastingRoot, serverIn } from './lasting-paths.ts';

/** Desktop cuts a call at about a minute. */
const WAIT_SECONDS = 45;

export function findDesktopConfig(env: Env): string {
  const [found] = desktopConfigs(env);
  if (found) return found;
  throw new BridgeError(
    'not_found',
    `Claude Desktop was not found on this machine: there is no ${desktopFolders(env).join(' or ')}. Nothing was changed.`,
    'Start Desktop once and try again, or name its file with --config-file. ' +
      'From a VM or a container, run "npm run pack:desktop" and open the .mcpb in Desktop.',
  );
}

/** Desktop passes on nothing of the user's shell, so the entry carries what the bridge needs from it. */
function variablesFor(node: string, settings: Settings, env: Env): Record<string, string> {
  const folders = new Set([...lastingFolders(env), dirname(node)]);
  return {
    ...(env.CODEX_HOME && { CODEX_HOME: settings.codexHome }),
    ...(env.CODEX_BRIDGE_HOME && { CODEX_BRIDGE_HOME: settings.home }),
    ...(process.platform !== 'win32' && { PATH: [...folders].join(delimiter) }),
  };
}

export async function setupDesktop(
  path: string,
  projectDir: string,
  settings: Settings,
  env: Env,
): Promise<void> {
  const stored = readDesktopEntry(path);
  const old = asEntry(stored);
  const node = lastingNode(env);
  const codex = await findOrNote('codex', settings, env);
  const flags = [
    '--agents',
    'codex',
    '--project-dir',
    projectDir,
    '--wait',
    String(WAIT_SECONDS),
    ...usersFlags(old),
  ];
  const entry: Entry = {
    command: node,
    args: [serverIn(lastingRoot(settings.home)), ...flags],
    env: withAgentPath({ ...old.env, ...variablesFor(node, settings, env) }, 'codex', codex, env),
  };
  await reportHandshake(entry, parse(resolve()).root, bareEnv(env));
  writeDesktopEntry(path, { ...stored, ...entry });
  console.log(`Claude Desktop: registered ${DESKTOP_SERVER} for ${projectDir} in ${path}`);
  // These are not copied: a proxy's address can hold a password, and a setting may be meant for this shell alone.
  const shellOnly = [...PROXY_VARIABLES, ...Object.values(VARIABLES).flat()].filter(
    (name) => env[name] && !entry.env[name],
  );
  if (shellOnly.length > 0) {
    console.log(
      `Note: Desktop will not see ${shellOnly.join(', ')} of this shell. Add what it needs to the entry's "env".`,
    );
  }
  const fault = providerKeyFault(entry);
  if (fault) console.log(`Note: ${fault.detail} ${fault.fix}`);
  console.log(
    'Next: quit Claude Desktop fully and start it again. A running Desktop can overwrite this file: ' +
      'if the bridge is missing afterwards, quit Desktop first and repeat this command.',
  );
}

export function uninstallDesktop(paths: string[]): void {
  const changed = paths.filter(removeDesktopEntry);
  for (const path of changed)
    console.log(`Claude Desktop: removed ${DESKTOP_SERVER} (${path}). Restart Desktop.`);
  if (changed.length === 0) console.log('Claude Desktop: nothing to remove.');
}
