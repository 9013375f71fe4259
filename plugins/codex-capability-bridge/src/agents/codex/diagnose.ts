import type { Settings } from '../../base/config.ts';
import { hasKind } from '../../base/errors.ts';
import { actionsIn } from '../../base/next.ts';
import { withArgs } from '../../base/process.ts';
import { waits } from '../../base/waits.ts';
import { IMAGE_SKILL } from '../agent.ts';
import { describeAllowance } from '../allowance.ts';
import { type Diagnosis, diagnose, ok } from '../diagnosis.ts';
import { codexEnv } from '../environment.ts';
import { allowanceIn } from './allowance.ts';
import { Connection } from './connection.ts';
import { CODEX_LOGGED_OUT } from './failures.ts';
import { locateCodex, refuseIfTooOld } from './locate.ts';
import type { CodexConfig } from './protocol.ts';
import {
  idleThread,
  imageToolObstacle,
  listSkills,
  readConfig,
  readLogin,
  sandboxArgs,
  sandboxFault,
  withAppServer,
} from './questions.ts';
import { isSandboxManaged } from './sandbox-choice.ts';
import { missingProviderKey, providerKeyFix } from './user-config.ts';
import { WINDOWS_SANDBOX_FIX, windowsSandboxIn } from './windows-sandbox.ts';

const SANDBOX_FIXES: Partial<Record<NodeJS.Platform, string>> = {
  win32: WINDOWS_SANDBOX_FIX,
  darwin:
    'On macOS, one sandbox cannot start inside another. Start the bridge outside any sandbox, and update Codex.',
  linux:
    'On Linux, install bubblewrap and allow unprivileged user namespaces (on Ubuntu 24.04, through AppArmor).',
};
const SANDBOX_FIX = `${SANDBOX_FIXES[process.platform] ?? 'Codex has no sandbox for this system.'} As a last resort, set "unsandboxed": true in the bridge's config.json.`;

const START_FIX =
  'Correct what the message names. Else see whether "codex" starts in a terminal, and update or reinstall it.';

async function describeSandbox(
  codex: Connection,
  cwd: string,
  isBridgesChoice: boolean,
): Promise<string> {
  if (process.platform !== 'win32') return 'A command ran inside it.';
  const name = windowsSandboxIn(await readConfig(codex, cwd));
  const ran = `A command ran inside the ${name ? `"${name}" ` : ''}Windows sandbox`;
  return isBridgesChoice
    ? `${ran}. Codex's config names none, so the bridge uses this one for its own tasks.`
    : `${ran}, which Codex's config names.`;
}

function askCodex(
  settings: Settings,
  codex: Connection,
  cwd: string,
  isBridgesChoice: boolean,
): Promise<Diagnosis[]> {
  const login = readLogin(codex, true);
  return Promise.all([
    diagnose('Login', async () => {
      const { isMissing, billing, plan } = await login;
      if (isMissing) return { status: 'fail', ...CODEX_LOGGED_OUT };
      const key = missingProviderKey(await readConfig(codex, cwd), settings.codexHome, codexEnv());
      if (key) {
        const detail = `Codex's provider needs the variable ${key}, which does not reach Codex here.`;
        return { status: 'fail', detail, fix: providerKeyFix(key, settings.codexHome) };
      }
      const kinds = {
        subscription: `ChatGPT${plan ? ` (${plan})` : ''}`,
        'api-key': 'An API key',
        other: 'A provider that needs no OpenAI login',
      };
      return billing
        ? ok(`${kinds[billing]}. No model call was made to try it.`)
        : { status: 'warn', detail: 'Codex did not say.', fix: 'Run "codex login status".' };
    }),
    diagnose('Sandbox', async () => {
      const fault = await sandboxFault(codex, cwd);
      if (!fault && (await isSandboxManaged(codex))) {
        return {
          status: 'warn',
          detail:
            "A managed policy limits Codex's sandboxes. Read-only tasks run; it may refuse write tasks and checks.",
          fix: 'Only an administrator can change allowed_permission_profiles or allowed_sandbox_modes in requirements.toml.',
        };
      }
      if (!settings.unsandboxed) {
        return fault
          ? { status: 'fail', detail: `It cannot start: ${fault}`, fix: SANDBOX_FIX }
          : ok(await describeSandbox(codex, cwd, isBridgesChoice));
      }
      return {
        status: 'warn',
        detail: `"unsandboxed" is set, so no grant is enforced. The sandbox ${fault ? 'cannot start' : 'works'}.`,
        fix: fault ? SANDBOX_FIX : 'Remove that setting.',
      };
    }),
    diagnose('ImageGen', async () => {
      const { skills } = await listSkills(codex, cwd);
      if (!skills.some(({ name, enabled }) => name === IMAGE_SKILL && enabled)) {
        return {
          status: 'warn',
          detail: 'The skill is missing or disabled.',
          fix: "Update Codex, and look for it under [[skills.config]] in Codex's config.toml.",
        };
      }
      const obstacle = await imageToolObstacle(
        codex,
        await login,
        (await readConfig(codex, cwd)).model,
      );
      if (obstacle) {
        return {
          status: 'warn',
          detail: `The skill is there, but the image tool is not: ${obstacle.reason}.`,
          fix: obstacle.fix,
        };
      }
      return ok(
        'The skill is there, and the login, feature and model allow the tool. No image was made, so that is untried.',
      );
    }),
  ]);
}

/** Only a ChatGPT login has one. */
async function diagnoseAllowance(codex: Connection): Promise<Diagnosis[]> {
  const allowance = allowanceIn(
    (await codex.ask('account/rateLimits/read', undefined))?.rateLimits,
  );
  if (!allowance) return [];
  const found = { name: 'Allowance', detail: describeAllowance(allowance) };
  if (allowance.usedPercent < 100) return [{ ...found, status: 'ok' }];
  return [{ ...found, status: 'warn', fix: 'Wait until it resets, or add credits.' }];
}

/** No thread opens while a required server is dead. Opening one spends no usage. */
async function diagnoseServers(
  codex: Connection,
  config: CodexConfig,
  cwd: string,
): Promise<Diagnosis[]> {
  const servers = Object.values(config.mcp_servers ?? {});
  if (!servers.some(({ required, enabled }) => required && enabled !== false)) return [];
  const name = 'MCP servers';

  try {
    await codex.request('thread/start', { ...idleThread(cwd), ephemeral: true });
    return [{ name, ...ok('Those that Codex requires have started.') }];
  } catch (error) {
    if (!hasKind(error, 'agent_error')) throw error;
    const fix = 'Repair that server, or remove its "required = true" in Codex\'s config.toml.';
    return [{ name, status: 'fail', detail: error.message, fix }];
  }
}

export async function diagnoseCodex(
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const env = codexEnv();
  const skipped = (...names: string[]): Diagnosis[] =>
    names.map((name) => ({
      name,
      status: 'skip',
      detail: 'Not checked, as Codex does not answer.',
    }));
  const cli = await diagnose('Codex CLI', async () => {
    const { command, version, foundBy } = await locateCodex(settings, env, signal);
    if (!settings.unsandboxed) refuseIfTooOld(version);
    return ok(`${version}, ${command.file} (${foundBy})`);
  });
  if (cli.status === 'fail') return [cli, ...skipped('Transport', 'Login', 'Sandbox', 'ImageGen')];

  let answers = skipped('Login', 'Sandbox', 'ImageGen');
  const transport = await diagnose('Transport', async () => {
    const { command, version, hasMcpServer } = await locateCodex(settings, env, signal);
    const sandbox = await sandboxArgs(settings, cwd, signal);
    const askAll = async (codex: Connection): Promise<Diagnosis[]> => {
      const config = await readConfig(codex, cwd);
      const [usual, allowance] = await Promise.all([
        askCodex(settings, codex, cwd, sandbox.length > 0),
        diagnoseAllowance(codex),
      ]);
      const isHealthy = usual.every(({ status }) => status !== 'fail');
      return [
        ...usual,
        ...allowance,
        ...(isHealthy ? await diagnoseServers(codex, config, cwd) : []),
      ];
    };
    answers = await withAppServer(settings, cwd, signal, askAll, sandbox);
    if (settings.transport === 'mcp-server' && !hasMcpServer) {
      return {
        status: 'fail',
        detail: `It is set to mcp-server, which Codex ${version} no longer has.`,
        fix: 'Set "transport" to "auto".',
      };
    }
    if (!hasMcpServer || settings.transport === 'app-server')
      return ok('app-server answered the handshake.');
    const options = { cwd, env, homes: settings, signal: AbortSignal.timeout(waits().startupMs) };
    const mcpServer = await Connection.open(withArgs(command, 'mcp-server'), 'mcp-server', options);
    await mcpServer.close();
    return ok('mcp-server and app-server answered the handshake.');
  });
  // A task's next step for a crash is to run doctor, which is no help here.
  if (actionsIn(transport.fix).some(({ action }) => action === 'doctor')) transport.fix = START_FIX;
  return [cli, transport, ...answers];
}
