import { AGENTS } from '../../../agents/registry.ts';
import type { AgentName } from '../../../base/product.ts';
import { object } from '../../../base/schema.ts';
import { type CliStatus, cliStatus, loginStatus } from '../../../doctor/agent-status.ts';
import type { Caller } from '../../../kinds/request.ts';
import { describeFailure, describeFault } from '../../compat-settings/foreign.ts';
import { defineTool, type Tool } from '../../tool.ts';
import { TOOLSET } from './base-request.ts';

export async function statusLine(
  agent: AgentName,
  cli: CliStatus,
  caller: Caller,
): Promise<string> {
  const sentences = [`${AGENTS[agent].label} CLI`];
  if (cli.command) {
    const login = await loginStatus(agent, caller);
    sentences.push(`found at ${cli.command.file}, version ${cli.version}. Login: ${login}.`);
    if (login === 'logged out') sentences.push(`Run "${AGENTS[agent].loginCommand}".`);
  } else sentences.push(`not found. ${describeFault(cli.fault, caller)}`);
  sentences.push(...caller.settings.warnings.map(({ message }) => `Warning: ${message}`));
  return sentences.join(' ').replace(/\s*\n\s*/g, ' ');
}

export function statusLineTool(agent: AgentName): Tool {
  return defineTool({
    name: `${agent}_status`,
    toolset: TOOLSET,
    agent,
    effect: 'read',
    isFree: true,
    description: `Tell in one line whether the ${AGENTS[agent].label} CLI is there and logged in. Spends no usage.`,
    input: object({}),
    run: async (_args, caller) => ({
      line: await statusLine(agent, await cliStatus(agent, caller), caller),
    }),
    present: (outcome, args) => ({
      text: (outcome.line as string | undefined) ?? describeFailure(outcome),
      isError: !args,
    }),
  });
}
