import type { AgentName } from '../base/product.ts';
import type { Agent } from './agent.ts';
import { claudeAgent } from './claude/agent.ts';
import { codexAgent } from './codex/agent.ts';

export const AGENTS: Record<AgentName, Agent> = { codex: codexAgent, claude: claudeAgent };

export async function shutDownAgents(): Promise<void> {
  await Promise.all(Object.values(AGENTS).map((agent) => agent.shutDown?.()));
}
