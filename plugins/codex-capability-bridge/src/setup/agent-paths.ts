import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { locateClaude } from '../agents/claude/locate.ts';
import { locateCodex } from '../agents/codex/locate.ts';
import type { Located } from '../agents/locate.ts';
import type { Env, Settings } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import type { AgentName } from '../base/product.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { lastingPath } from './lasting-paths.ts';

export const COMMAND_VARIABLES = {
  codex: 'CODEX_BRIDGE_CODEX_COMMAND',
  claude: 'CODEX_BRIDGE_CLAUDE_COMMAND',
};

/** Setup never falls back to npx: that is a download, into a folder that must not be registered. */
export async function findAgent(agent: AgentName, settings: Settings, env: Env): Promise<Located> {
  return agent === 'claude'
    ? locateClaude(settings, env)
    : locateCodex({ ...settings, disableNpx: true }, env);
}

/** For the agent that a host will call. It can be installed later, so its absence is only a note. */
export async function findOrNote(
  agent: AgentName,
  settings: Settings,
  env: Env,
): Promise<Located | undefined> {
  try {
    return await findAgent(agent, settings, env);
  } catch (error) {
    if (!(error instanceof BridgeError)) throw error;
    console.log(`Note: ${error.message} ${terminalVoice(error.next)}`);
    return undefined;
  }
}

/** An entry's variables, with the agent's absolute path where it has a lasting one, and without one that is gone. */
export function withAgentPath(
  variables: Record<string, string>,
  agent: AgentName,
  located: Located | undefined,
  env: Env,
): Record<string, string> {
  const { [COMMAND_VARIABLES[agent]]: old, ...others } = variables;
  // Codex Desktop moves its CLI with each update, and the bridge finds it there with no PATH.
  const command = located?.foundBy === 'Codex Desktop' ? undefined : located?.command;
  const program = command?.file === process.execPath ? command.args[0] : command?.file;
  const found = program && isAbsolute(program) ? lastingPath(program, env, agent) : undefined;
  const path = found ?? (old && existsSync(old) ? old : undefined);
  return path ? { ...others, [COMMAND_VARIABLES[agent]]: path } : others;
}
