import type { AgentName } from '../../../base/config.ts';
import { object } from '../../../base/schema.ts';
import type { Caller } from '../../../delegation/request.ts';
import { type CliStatus, cliStatus, loginStatus } from '../../../doctor/agent-status.ts';
import { defineTool, type Tool } from '../../tool.ts';
import { AGENT_LABELS, describeFailure } from '../foreign.ts';
import { TOOLSET } from './base-request.ts';

const LOGIN_COMMANDS = { codex: 'codex login', claude: 'claude auth login' };

export async function statusLine(
  agent: AgentName,
  cli: CliStatus,
  caller: Caller,
): Promise<string> {
  const sentences = [`${AGENT_LABELS[agent]} CLI`];
  if (cli.command) {
    const login = await loginStatus(agent, cli, caller);
    sentences.push(`found at ${cli.command.file}, version ${cli.version}. Login: ${login}.`);
    if (login === 'logged out') sentences.push(`Run "${LOGIN_COMMANDS[agent]}".`);
  } else sentences.push(`not found. ${cli.fault}`);
  sentences.push(...caller.settings.warnings.map(({ message }) => `Warning: ${message}`));
  return sentences.join(' ').replace(/\s*\n\s*/g, ' ');
}

export function statusLineTool(agent: AgentName): Tool {
  return defineTool({
    name: `${agent}_status`,
    toolset: TOOLSET,
    agent,
    effect: 'read',
    description: `Tell in one line whether the ${AGENT_LABELS[agent]} CLI is there and logged in. Spends no usage.`,
    input: object({}),
    run: async (_args, caller) => ({
      line: await statusLine(agent, await cliStatus(agent, caller), caller),
    }),
    present: (outcome, args, caller) => ({
      text: (outcome.line as string | undefined) ?? describeFailure(outcome, caller),
      isError: !args,
    }),
  });
}
