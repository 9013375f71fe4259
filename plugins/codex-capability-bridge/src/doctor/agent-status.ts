// Whether an agent's CLI is there and logged in. It spends no usage.

import type { InstalledCli, LoginState } from '../agents/agent.ts';
import { AGENTS } from '../agents/registry.ts';
import { toBridgeError } from '../base/errors.ts';
import { inTurn, type Next } from '../base/next.ts';
import { type Command, type RunResult, run, withArgs } from '../base/process.ts';
import type { AgentName } from '../base/product.ts';
import type { Caller } from '../kinds/request.ts';

export type CliStatus =
  | (InstalledCli & { fault?: undefined })
  | { command?: undefined; version?: undefined; fault: Next };

export async function cliStatus(agent: AgentName, { settings, host }: Caller): Promise<CliStatus> {
  try {
    return await AGENTS[agent].locate(settings, host.signal);
  } catch (error) {
    const { message, next } = toBridgeError(error);
    return { fault: inTurn(message, next) };
  }
}

/** A fresh `--version`, with all that it printed. */
export async function runVersion(
  agent: AgentName,
  cli: InstalledCli,
  { host }: Caller,
): Promise<Command & RunResult> {
  const command = withArgs(cli.command, '--version');
  return { ...command, ...(await run(command, { env: AGENTS[agent].env(), signal: host.signal })) };
}

export function loginStatus(agent: AgentName, { settings, host }: Caller): Promise<LoginState> {
  return AGENTS[agent].loginState(settings, host.signal).catch(() => 'unconfirmed');
}
