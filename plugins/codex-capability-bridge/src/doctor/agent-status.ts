// Whether an agent's CLI is there and logged in. It spends no usage.
import { homedir } from 'node:os';
import { claudeVersion, locateClaude } from '../agents/claude/locate.ts';
import { claudeLogin } from '../agents/claude/login.ts';
import { locateCodex } from '../agents/codex/locate.ts';
import { readLogin, withAppServer } from '../agents/codex/questions.ts';
import { claudeEnv, codexEnv } from '../agents/environment.ts';
import type { AgentName } from '../base/config.ts';
import { toBridgeError } from '../base/errors.ts';
import { type Command, type RunResult, run, withArgs } from '../base/process.ts';
import type { Caller } from '../delegation/request.ts';

type FoundCli = { command: Command; version: string; fault?: undefined };
export type CliStatus = FoundCli | { command?: undefined; version?: undefined; fault: string };
type LoginStatus = 'ready' | 'unconfirmed' | 'logged out';

const ENVIRONMENTS = { codex: codexEnv, claude: claudeEnv };

export async function cliStatus(agent: AgentName, { settings, host }: Caller): Promise<CliStatus> {
  const env = ENVIRONMENTS[agent]();
  try {
    if (agent === 'codex') return await locateCodex(settings, env, host.signal);
    const { command } = locateClaude(settings, env);
    return { command, version: await claudeVersion(command, env, host.signal) };
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return { fault: `${message} ${next}` };
  }
}

/** A fresh `--version`, with all that it printed. */
export async function runVersion(
  agent: AgentName,
  found: FoundCli,
  { host }: Caller,
): Promise<Command & RunResult> {
  const command = withArgs(found.command, '--version');
  return {
    ...command,
    ...(await run(command, { env: ENVIRONMENTS[agent](), signal: host.signal })),
  };
}

export async function loginStatus(
  agent: AgentName,
  found: FoundCli,
  { settings, host }: Caller,
): Promise<LoginStatus> {
  try {
    if (agent === 'claude')
      return (await claudeLogin(found.command, claudeEnv())).loggedIn ? 'ready' : 'logged out';
    const login = await withAppServer(settings, homedir(), host.signal, (codex) =>
      readLogin(codex, false),
    );
    return login.isMissing ? 'logged out' : login.billing ? 'ready' : 'unconfirmed';
  } catch {
    return 'unconfirmed';
  }
}
