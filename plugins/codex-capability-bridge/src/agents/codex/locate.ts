import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Env, Settings } from '../../base/config.ts';
import { BridgeError } from '../../base/errors.ts';
import { commandAt, commandsOnPath, findCommand } from '../../base/executables.ts';
import { PRIVATE_FOLDER } from '../../base/files.ts';
import { advise, DOCTOR } from '../../base/next.ts';
import { type Command, run, withArgs } from '../../base/process.ts';
import { orAbort } from '../../base/time.ts';
import {
  type Cli,
  configuredCommand,
  describeRun,
  type Located,
  unavailable,
  versionOf,
} from '../locate.ts';
import { desktopCommands, preferNative } from './installs.ts';

interface LocatedCodex extends Located {
  version: string;
  hasMcpServer: boolean;
}

const CODEX: Cli = {
  name: 'Codex',
  versionPattern: /^codex(?:-cli)? (\d+\.\d+\.\d+\S*)/m,
  next: advise`Install Codex ("npm install -g @openai/codex"), or set CODEX_CLI_PATH to its absolute path. Then run ${DOCTOR}.`,
};

/** npx installs the package, and puts the folder of its launcher first on the PATH of the command that it runs. */
const NPX_ARGS = ['--yes', '--package', '@openai/codex', '--', 'node', '-p', 'process.env.PATH'];
const NPX_TIMEOUT_MS = 300_000;

/** For each bridge home, the path of the launcher that npx installed. */
const npxLaunchers = new Map<string, string>();
/** Two installs at once corrupt npx's folder. */
let npxQueue: Promise<unknown> = Promise.resolve();

const OLDEST_MINOR = 134;

/** An older Codex has no permission profiles, which enforce every grant. */
function isTooOld(version: string): boolean {
  const [major, minor = 0] = version.split('.').map(Number);
  return major === 0 && minor > 0 && minor < OLDEST_MINOR;
}

export function refuseIfTooOld(version: string): void {
  if (!isTooOld(version)) return;
  throw new BridgeError(
    'agent_unavailable',
    `Codex ${version} is too old: the bridge needs 0.${OLDEST_MINOR} or later.`,
    'Update it, as with "npm install -g @openai/codex@latest".',
  );
}

/** 0.154.0 removed `mcp-server`. A build from source calls itself 0.0.0, whatever its age. */
export function hasMcpServer(version: string): boolean {
  const [major, minor = 0] = version.split('.').map(Number);
  return major === 0 && minor > 0 && minor < 154;
}

async function installWithNpx(home: string, env: Env, signal?: AbortSignal): Promise<Command> {
  const known = npxLaunchers.get(home);
  const installed = known && commandAt(known);
  if (installed) return installed;
  const npx = findCommand('npx', env);
  if (!npx) throw unavailable(CODEX, 'npx is not on PATH either.');
  // npm takes the nearest folder with a node_modules for the project, and prefers that project's packages and .npmrc.
  mkdirSync(join(home, 'node_modules'), PRIVATE_FOLDER);
  const result = await run(withArgs(npx, ...NPX_ARGS), {
    cwd: home,
    env,
    signal,
    timeoutMs: NPX_TIMEOUT_MS,
  });
  signal?.throwIfAborted();
  const folder = result.stdout.toString().trim().split('\n').at(-1)?.split(delimiter)[0];
  const launcher = result.code === 0 && folder && join(folder, 'codex');
  const command = launcher && findCommand(launcher, env);
  if (!command)
    throw unavailable(CODEX, `npx did not provide @openai/codex. It ${describeRun(result)}`);
  npxLaunchers.set(home, launcher);
  return command;
}

function fromNpx(home: string, env: Env, signal?: AbortSignal): Promise<Command> {
  const installing = npxQueue.then(() => installWithNpx(home, env, signal));
  npxQueue = installing.catch(() => {});
  return signal ? orAbort(installing, signal) : installing;
}

/** The first Codex that really starts and is new enough, or else an older one. Its command includes `codexArgs`, and works from any folder. */
export async function locateCodex(
  settings: Settings,
  env: Env,
  signal?: AbortSignal,
): Promise<LocatedCodex> {
  const verify = async (found: Command, foundBy: string): Promise<LocatedCodex> => {
    const command = withArgs(preferNative(found), ...settings.codexArgs);
    const version = await versionOf(CODEX, command, env, signal);
    return { command, version, hasMcpServer: hasMcpServer(version), foundBy };
  };
  if (settings.codexCommand)
    return verify(configuredCommand(CODEX, settings.codexCommand, env), 'setting');

  let tooOld: LocatedCodex | undefined;
  const attempts = [
    ...[...commandsOnPath('codex', env)].map((command) => () => verify(command, 'PATH')),
    ...desktopCommands(env).map((command) => () => verify(command, 'Codex Desktop')),
    ...(settings.disableNpx
      ? []
      : [async () => tooOld ?? verify(await fromNpx(settings.home, env, signal), 'npx')]),
  ];
  const faults = ['No working Codex CLI was found on PATH or in Codex Desktop.'];
  for (const attempt of attempts) {
    try {
      const found = await attempt();
      if (!isTooOld(found.version)) return found;
      tooOld ??= found;
    } catch (error) {
      if (signal?.aborted || !(error instanceof BridgeError)) throw error;
      faults.push(error.message);
    }
  }
  if (tooOld) return tooOld;
  throw unavailable(CODEX, faults.join('\n'));
}
