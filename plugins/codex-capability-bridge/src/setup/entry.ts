import { parseArgs } from 'node:util';
import { type Env, setValue } from '../base/config.ts';
import { isObject } from '../base/schema.ts';
import { handshake } from './handshake.ts';

/** How a host starts the bridge. */
export interface Entry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** The parts of an entry that someone may have edited by hand. */
export function asEntry(stored: unknown): Entry {
  const { command, args, env } = isObject(stored) ? stored : {};
  return {
    command: typeof command === 'string' ? command : '',
    args: Array.isArray(args) ? args.map(String) : [],
    env: isObject(env) ? (env as Record<string, string>) : {},
  };
}

export function flagIn({ args }: Entry, name: string): string | undefined {
  const value = parseArgs({ args, strict: false, options: { [name]: { type: 'string' } } }).values[
    name
  ];
  return typeof value === 'string' ? value : undefined;
}

/** The flags that only a user adds. They can narrow what the bridge may do, so a new setup keeps them. */
export function usersFlags(entry: Entry, names = ['tools', 'config']): string[] {
  return names.flatMap((name) => {
    const value = flagIn(entry, name);
    return value === undefined ? [] : [`--${name}`, value];
  });
}

export const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap(
  (name) => [name, name.toLowerCase()],
);

export function pick(env: Env, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (setValue(env[name]) ? [[name, env[name] ?? '']] : [])),
  );
}

/** What even a host that filters the environment passes on. */
export function bareEnv(env: Env): Env {
  const windows = [
    'PATH',
    'APPDATA',
    'LOCALAPPDATA',
    'SYSTEMDRIVE',
    'SYSTEMROOT',
    'TEMP',
    'USERNAME',
    'USERPROFILE',
  ];
  if (process.platform === 'win32') return pick(env, windows);
  return { ...pick(env, ['HOME', 'LOGNAME', 'USER']), PATH: '/usr/bin:/bin' };
}

export async function reportHandshake(entry: Entry, cwd: string, hostEnv: Env): Promise<void> {
  const command = { file: entry.command, args: entry.args };
  const { tools, version } = await handshake(command, { cwd, env: { ...hostEnv, ...entry.env } });
  console.log(`Handshake: version ${version} answered with ${tools.length} tools.`);
}
