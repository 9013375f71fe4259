import { AGENT_NAMES } from '../../base/product.ts';
import { choice, flag, object, optional, word } from '../../base/schema.ts';
import { endTurn } from '../../jobs/gate/gate.ts';
import { defineTool } from '../tool.ts';

/** No host is served this tool: only a Stop hook calls it. */
export const GATE_TOOL = defineTool({
  name: 'review_gate',
  toolset: 'core',
  effect: 'read',
  description: "Review what a host's turn has changed.",
  input: object({
    sessionId: word(),
    cwd: optional(word()),
    isContinued: optional(flag()),
    hasBackgroundTasks: optional(flag()),
    author: choice(...AGENT_NAMES),
    reviewer: choice(...AGENT_NAMES),
  }),
  run: ({ reviewer, ...turn }, caller) => endTurn(turn, reviewer, caller),
});
