import type { Access } from '../../access/access.ts';
import type { CommandWithEnv } from '../../base/batch-file.ts';
import type { Env, Settings } from '../../base/config.ts';
import { BridgeError } from '../../base/errors.ts';
import { withArgs } from '../../base/process.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import type { Supervisor } from '../agent.ts';
import { codexEnv } from '../environment.ts';
import { Connection, type ConnectOptions } from './connection.ts';
import { sandboxUnavailable } from './failures.ts';
import { gapOf, type Hiding, hidingsOf } from './hiding.ts';
import { locateCodex, refuseIfTooOld } from './locate.ts';
import { makePlaceholders, type Profile, profileArgs, profileFor } from './profile.ts';
import { readConfig, sandboxArgs, sandboxFault } from './questions.ts';
import { inCmd, WIDER_SANDBOX_FIX, windowsSandboxIn } from './windows-sandbox.ts';

/** Runs commands inside Codex's sandbox, with no thread and no model. */
export interface SandboxRunner {
  /** Why commands get no loopback and no pipes to child processes, where that is so. */
  limitation?: string;
  /** Whether Node cannot start a child with pipes in it. */
  blocksPipes?: boolean;
  /** The paths of `access.hidden` that it does hide. */
  hidden?: string[];
  /** Gives the exit code, which is 124 past `timeoutMs`. */
  run(
    command: CommandWithEnv & { cwd?: string },
    timeoutMs: number,
    onOutput: (chunk: Buffer) => void,
  ): Promise<number>;
  close(): Promise<void>;
}

/** What `blocksPipes` means for a check. */
export const PIPES_BLOCKED = {
  reason: `Codex's "unelevated" Windows sandbox does not let Node start a child process with pipes, as most test runners do.`,
  cure: 'Or they can start "codex" in a terminal and set up its "elevated" sandbox, which needs an administrator.',
};

const PROXY_MARK = 'CODEX_NETWORK_PROXY_ACTIVE';

function allowsAHost(network: unknown): boolean {
  return (
    isObject(network) &&
    isObject(network.domains) &&
    Object.values(network.domains).includes('allow')
  );
}

/** The proxy that gives a private loopback fails open, so it is used only when it is seen to be on and to allow nothing. */
async function loopbackObstacle(
  codex: Connection,
  cwd: string,
  profile: string,
): Promise<string | undefined> {
  const config = await readConfig(codex, cwd);
  if (
    allowsAHost(config.features?.network_proxy) ||
    allowsAHost(config.permissions?.[profile]?.network)
  ) {
    return "Codex's config allows outside hosts in features.network_proxy.domains, which would open them to the check";
  }
  const command =
    process.platform === 'win32' ? inCmd('echo', `%${PROXY_MARK}%`) : ['printenv', PROXY_MARK];
  const reply = await codex.ask('command/exec', { command, cwd, permissionProfile: profile });
  return reply?.stdout.trim() === '1' ? undefined : "Codex's network proxy does not start here";
}

interface Choice extends Hiding {
  plain: Profile;
  withLoopback: Profile;
}

async function firstThatStarts(
  codex: Connection,
  cwd: string,
  choices: Choice[],
  needsProxy: boolean,
): Promise<{ permissionProfile: string; limitation?: string; choice: Choice; fault?: string }> {
  let fault: string | undefined;
  for (const choice of choices) {
    const { plain, withLoopback } = choice;
    const limitation = needsProxy
      ? await loopbackObstacle(codex, cwd, withLoopback.name)
      : undefined;
    if (needsProxy && !limitation) return { permissionProfile: withLoopback.name, choice, fault };
    const found = await sandboxFault(codex, cwd, plain.name);
    if (!found) return { permissionProfile: plain.name, limitation, choice, fault };
    fault = found;
  }
  // Not `sandboxUnavailable`: a grant that Codex chokes on is no reason to run named checks with no sandbox.
  throw new BridgeError(
    'check_failed',
    `The checks did not run, as Codex's sandbox does not start under this grant: ${fault}`,
    process.platform === 'win32'
      ? WIDER_SANDBOX_FIX
      : 'Run the checks yourself, or grant other paths.',
  );
}

export async function openSandboxRunner(
  settings: Settings,
  id: string,
  access: Access,
  options: Pick<ConnectOptions, 'signal' | 'onSpawn' | 'env'> &
    Pick<Supervisor, 'acceptUnenforced'> & {
      commandEnv: Env;
      withTemp: boolean;
    },
): Promise<SandboxRunner> {
  const { cwd } = access;
  const { withTemp } = options;
  const { command, version, hasMcpServer } = await locateCodex(
    settings,
    codexEnv(),
    options.signal,
  );
  refuseIfTooOld(version);
  makePlaceholders(access);
  const choices = hidingsOf(access, hasMcpServer).map((hiding, index) => ({
    ...hiding,
    plain: profileFor(`${id}-check-${index}`, hiding.access, { withTemp }),
    withLoopback: profileFor(`${id}-loopback-${index}`, hiding.access, {
      withTemp,
      withLoopback: true,
    }),
  }));
  const profiles = choices.flatMap(({ plain, withLoopback }) => [plain, withLoopback]);
  const proxy = access.network ? [] : ['-c', 'features.network_proxy=true'];
  const sandbox = await sandboxArgs(settings, cwd, options.signal);
  const start = withArgs(command, 'app-server', ...sandbox, ...profileArgs(...profiles), ...proxy);
  const codex = await Connection.open(start, 'app-server', { ...options, cwd, homes: settings });
  const refuseIfNoSandbox = async (): Promise<void> => {
    const fault = await sandboxFault(codex, cwd);
    if (fault) throw sandboxUnavailable(fault);
  };
  try {
    // There, a command would set up a missing sandbox. Elsewhere this is asked only to explain a failure.
    if (process.platform === 'win32') await refuseIfNoSandbox();
    // That sandbox has no proxy, and leaves loopback open without one.
    const isUnelevated =
      process.platform === 'win32' &&
      windowsSandboxIn(await readConfig(codex, cwd)) === 'unelevated';
    const needsProxy = !access.network && !isUnelevated;
    const started = await firstThatStarts(codex, cwd, choices, needsProxy).catch(async (error) => {
      await refuseIfNoSandbox();
      throw error;
    });
    const { permissionProfile, limitation, choice } = started;
    if (choice.exposed.length > 0)
      await options.acceptUnenforced(gapOf(choice.exposed, started.fault));
    let count = 0;
    return {
      limitation,
      blocksPipes: isUnelevated,
      hidden: choice.access.hidden,
      close: () => codex.close(),
      async run({ file, args, env: own, cwd: ownCwd }, timeoutMs, onOutput) {
        const processId = `check-${++count}`;
        const notification = (method: string, params: JsonObject): void => {
          if (method === 'command/exec/outputDelta' && params.processId === processId) {
            onOutput(Buffer.from(String(params.deltaBase64), 'base64'));
          }
        };
        // Windows' sandbox cannot stream, and keeps the first MiB instead.
        const streaming =
          process.platform === 'win32'
            ? {}
            : { processId, streamStdoutStderr: true, disableOutputCap: true };
        // Given here, the variables are not filtered by the user's settings for Codex's commands.
        const env = { ...options.env, ...options.commandEnv, ...own };
        const argv = [file, ...args];
        const params = {
          command: argv,
          env,
          cwd: ownCwd ?? cwd,
          permissionProfile,
          timeoutMs,
          ...streaming,
        };
        const reply = await codex.listening({ notification }, () =>
          codex.request('command/exec', params),
        );
        onOutput(Buffer.from(reply.stdout + reply.stderr));
        return reply.exitCode;
      },
    };
  } catch (error) {
    await codex.close();
    throw error;
  }
}
