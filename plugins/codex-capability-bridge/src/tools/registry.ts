import { AGENT_NAMES } from '../base/product.ts';
import { freeTextTool } from './compat/cc-bridge/free-text.ts';
import { handoffTools } from './compat/cc-bridge/handoffs.ts';
import { statusLineTool } from './compat/cc-bridge/status.ts';
import { infoTools } from './compat/safe-agent/info.ts';
import { runTools } from './compat/safe-agent/runs.ts';
import { CAPABILITY_TOOLS } from './core/capabilities.ts';
import { delegationTools } from './core/delegation.ts';
import { RACE_TOOL } from './core/race.ts';
import { TASK_TOOLS } from './core/tasks.ts';
import type { Tool } from './tool.ts';

export const ALL_TOOLS: Tool[] = [
  ...CAPABILITY_TOOLS,
  ...AGENT_NAMES.flatMap(delegationTools),
  RACE_TOOL,
  ...TASK_TOOLS,
  ...AGENT_NAMES.flatMap((agent) => [
    freeTextTool(agent),
    ...handoffTools(agent),
    statusLineTool(agent),
  ]),
  ...AGENT_NAMES.flatMap((agent) => [...infoTools(agent), ...runTools(agent)]),
];
