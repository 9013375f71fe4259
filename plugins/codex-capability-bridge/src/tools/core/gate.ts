import { AGENT_NAMES } from '../../base/product.ts';
import { choice, object, word } from '../../base/schema.ts';
import { endTurn } from '../../delegation/gate/gate.ts';
import { defineTool } from '../tool.ts';

/** No host is served this tool: only a Stop hook calls it. */
export const GATE_TOOL = defineTool({
  name: 'review_gate',
  toolset: 'core',
  effect: 'read',
  description: "Review what a host's turn has changed.",
  input: object({ sessionId: word(), reviewer: choice(...AGENT_NAMES) }),
  run: ({ sessionId, reviewer }, caller) => endTurn(sessionId, reviewer, caller),
});
