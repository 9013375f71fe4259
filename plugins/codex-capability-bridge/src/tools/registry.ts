import { FLAGS, resolveSettings, type Settings, textLayer } from '../base/config.ts';
import { freeTextTool } from './cc-bridge/free-text.ts';
import { handoffTools } from './cc-bridge/handoffs.ts';
import { statusLineTool } from './cc-bridge/status.ts';
import { CAPABILITY_TOOLS } from './core/capabilities.ts';
import { delegationTools } from './core/delegation.ts';
import { TASK_TOOLS } from './core/tasks.ts';
import { infoTools } from './safe-agent/info.ts';
import { runTools } from './safe-agent/runs.ts';
import type { Flags } from './settings.ts';
import type { Tool } from './tool.ts';

export type Selection = Pick<Settings, 'agents' | 'tools'>;

const AGENTS = ['codex', 'claude'] as const;

export const ALL_TOOLS: Tool[] = [
  ...CAPABILITY_TOOLS,
  ...AGENTS.flatMap(delegationTools),
  ...TASK_TOOLS,
  ...AGENTS.flatMap((agent) => [freeTextTool(agent), ...handoffTools(agent), statusLineTool(agent)]),
  ...AGENTS.flatMap((agent) => [...infoTools(agent), ...runTools(agent)]),
];

/** Of two tools with one name, the later is served: safe-agent's status tools can carry cc-bridge's line too. */
export function toolsFor({ agents, tools }: Selection): Tool[] {
  const chosen = ALL_TOOLS.filter(
    ({ toolset, agent }) => tools.includes(toolset) && (!agent || agents.includes(agent)),
  );
  return [...new Map(chosen.map((tool) => [tool.name, tool])).values()];
}

/** Only config.json and the flags choose tools. With a damaged file some are still listed, so that a call can say so. */
export function selectionFor(flags: Flags): Selection {
  try {
    return resolveSettings(process.env, [textLayer(FLAGS, flags)]);
  } catch {
    return { agents: ['codex'], tools: ['core'], ...textLayer(FLAGS, flags) };
  }
}
