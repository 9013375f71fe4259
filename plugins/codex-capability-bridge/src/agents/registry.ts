import type { AgentName } from '../base/product.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Agent, CallingAgent } from './agent.ts';
import { claudeAgent } from './claude/agent.ts';
import { codexAgent } from './codex/agent.ts';

export const AGENTS: Record<AgentName, Agent> = { codex: codexAgent, claude: claudeAgent };

export async function shutDownAgents(): Promise<void> {
  await Promise.all(Object.values(AGENTS).map((agent) => agent.shutDown?.()));
}

/** What a call's metadata tells of the agents that may have made it. */
export function callersIn(meta: JsonObject): CallingAgent[] {
  return Object.values(AGENTS).flatMap((agent) => agent.asCaller?.(meta) ?? []);
}
