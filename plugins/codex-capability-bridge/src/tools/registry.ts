import { FLAGS, type Settings, textLayer } from '../base/config.ts';
import { CAPABILITY_TOOLS } from './core/capabilities.ts';
import { delegationTools } from './core/delegation.ts';
import { TASK_TOOLS } from './core/tasks.ts';
import { type Flags, loadSettings } from './settings.ts';
import type { Tool } from './tool.ts';

export type Selection = Pick<Settings, 'agents' | 'tools'>;

export const ALL_TOOLS: Tool[] = [
  ...CAPABILITY_TOOLS,
  ...delegationTools('codex'),
  ...delegationTools('claude'),
  ...TASK_TOOLS,
];

export function toolsFor({ agents, tools }: Selection): Tool[] {
  return ALL_TOOLS.filter(({ toolset, agent }) => tools.includes(toolset) && (!agent || agents.includes(agent)));
}

/** With damaged settings the tools are still listed, so that a call can tell what is wrong. */
export function selectionFor(flags: Flags): Selection {
  try {
    return loadSettings(flags);
  } catch {
    return { agents: ['codex'], tools: ['core'], ...textLayer(FLAGS, flags) };
  }
}
