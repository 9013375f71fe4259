import { type Flags, resolveSettings, type Settings } from '../base/config.ts';
import { FLAGS, textLayer } from '../base/config-text.ts';
import { withShortNames } from './short-names.ts';
import type { Tool } from './tool.ts';

export type Selection = Pick<Settings, 'agents' | 'tools' | 'shortToolNames'>;

/** `text`, with each tool under the name by which it is listed. */
export function asListed(text: string, { shortToolNames }: Selection): string {
  return shortToolNames ? withShortNames(text) : text;
}

/** Of two tools with one name, the later is served: safe-agent's status tools can carry cc-bridge's line too. */
export function served(all: Tool[], { agents, tools }: Selection): Tool[] {
  const chosen = all.filter(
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
