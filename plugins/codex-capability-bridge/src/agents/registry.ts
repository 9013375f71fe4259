import type { AgentName } from '../base/config.ts';
import type { Agent } from './agent.ts';
import { claudeAgent } from './claude/agent.ts';
import { codexAgent } from './codex/agent.ts';

export const AGENTS: Record<AgentName, Agent> = { codex: codexAgent, claude: claudeAgent };
