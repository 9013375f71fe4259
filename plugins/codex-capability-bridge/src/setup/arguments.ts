import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Env, expandHome } from '../base/config.ts';
import { BridgeError, invalid } from '../base/errors.ts';
import { isFolder } from '../base/files.ts';
import { NAME } from '../base/product.ts';

export type SetupFlags = Record<string, string | undefined>;

export interface Arguments {
  positionals: string[];
  flags: SetupFlags;
  switches: Set<string>;
}

const isNpmScript = (env: Env): boolean =>
  env.npm_package_name === NAME && /^run(-script)?$/.test(env.npm_command ?? '');

/** npm keeps the flags that stand before `--` for itself, and setup would go on without them. */
function refuseSwallowedFlags(names: string[], env: Env): void {
  const valueFor = (name: string): string => env[`npm_config_${name.replaceAll('-', '_')}`] ?? '';
  // `scope` is also a setting of npm's own.
  const lost = names.find((name) =>
    (name === 'scope' ? /^@?(user|project|local)$/ : /./).test(valueFor(name)),
  );
  if (!lost || !isNpmScript(env)) return;
  throw invalid(
    `npm kept --${lost} for itself.`,
    `Put "--" before the flags: npm run ${env.npm_lifecycle_event} -- --${lost} … In PowerShell, write npm.cmd for npm.`,
  );
}

export function readArguments(
  args: string[],
  env: Env,
  flagNames: string[],
  switchNames: string[],
): Arguments {
  refuseSwallowedFlags([...flagNames, ...switchNames], env);
  const options: Record<string, { type: 'string' | 'boolean'; short?: string }> = {
    help: { type: 'boolean', short: 'h' },
    ...Object.fromEntries(flagNames.map((name) => [name, { type: 'string' }])),
    ...Object.fromEntries(switchNames.map((name) => [name, { type: 'boolean' }])),
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const blank = flagNames.find((name) => String(values[name]).trim() === '');
  if (blank) throw invalid(`--${blank} is empty.`, 'Give it a value, or leave it out.');
  return {
    positionals,
    flags: Object.fromEntries(
      Object.entries(values).filter(([, value]) => value !== true),
    ) as SetupFlags,
    switches: new Set(Object.keys(values).filter((name) => values[name] === true)),
  };
}

/** A path as the user meant it: `npm run` moves to the package, away from the folder that it was typed in. */
export function typedPath(path: string, env: Env): string {
  const start = (isNpmScript(env) && env.INIT_CWD) || process.cwd();
  return resolve(start, expandHome(path));
}

export function existingFolder(path: string, flag: string, env: Env): string {
  const folder = typedPath(path, env);
  if (isFolder(folder)) return folder;
  throw new BridgeError(
    'not_found',
    `${flag}: ${folder} is not a folder.`,
    'Name a folder that exists.',
  );
}
