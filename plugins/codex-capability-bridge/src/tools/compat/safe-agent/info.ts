import { AGENTS } from '../../../agents/registry.ts';
import { type AgentName, NAME, VERSION } from '../../../base/product.ts';
import { type JsonObject, object } from '../../../base/schema.ts';
import { type CliStatus, cliStatus, runVersion } from '../../../doctor/agent-status.ts';
import type { Caller } from '../../../kinds/request.ts';
import { describeFault, OTHER_AGENT } from '../../compat-settings/foreign.ts';
import { OWN_KEYS } from '../../compat-settings/safe-agent.ts';
import { defineTool, type Tool } from '../../tool.ts';
import { statusLine } from '../cc-bridge/status.ts';
import { type Context, contextOf, presentBody, TOOLSET } from './context.ts';

async function versionCheck(agent: AgentName, cli: CliStatus, caller: Caller): Promise<JsonObject> {
  const ran = cli.command && (await runVersion(agent, cli, caller));
  return {
    command: ran?.file ?? null,
    args: ran?.args ?? ['--version'],
    cwd: process.cwd(),
    exitCode: ran?.code ?? null,
    signal: ran?.signal ?? null,
    timedOut: ran?.stoppedBy === 'timeout',
    stdout: ran?.stdout.toString() ?? '',
    stderr: cli.fault ? describeFault(cli.fault, caller) : ran?.stderr,
    stdoutTruncated: false,
    stderrTruncated: false,
  };
}

export function infoTools(agent: AgentName): Tool[] {
  const infoTool = (
    suffix: string,
    description: string,
    describe: (
      cli: CliStatus,
      found: JsonObject,
      context: Context,
      caller: Caller,
    ) => Promise<object> | object,
  ): Tool =>
    defineTool({
      name: `${agent}_${suffix}`,
      toolset: TOOLSET,
      agent,
      effect: 'read',
      isFree: true,
      description,
      input: object({}),
      async run(_args, caller, flags) {
        const context = contextOf(agent, caller, flags);
        const cli = await cliStatus(agent, caller);
        const found = { path: cli.command?.file ?? null, version: cli.version ?? null };
        const body = {
          server: { name: NAME, version: VERSION },
          ...(await describe(cli, found, context, caller)),
        };
        return { body, warnings: [...caller.settings.warnings, ...context.warnings] };
      },
      present: presentBody,
    });
  const othersKeys = OWN_KEYS[OTHER_AGENT[agent]];
  return [
    infoTool(
      'status',
      `Tell whether the ${AGENTS[agent].label} CLI starts, its version, and the allowed roots. Spends no usage.`,
      async (cli, found, { config }, caller) => ({
        summary: caller.settings.tools.includes('cc-bridge')
          ? await statusLine(agent, cli, caller)
          : undefined,
        [agent]: { ...found, available: !cli.fault, check: await versionCheck(agent, cli, caller) },
        allowedRoots: config.allowedRoots,
      }),
    ),
    infoTool(
      'config',
      'Show the settings that are in force for these tools.',
      (_cli, found, { config }) => ({
        config: Object.fromEntries(Object.entries(config).filter(([key]) => !(key in othersKeys))),
        [agent]: found,
      }),
    ),
  ];
}
