import { AGENT_NAMES } from '../../base/product.ts';
import { choice, flag, object, optional, word } from '../../base/schema.ts';
import { endTurn } from '../../jobs/gate/gate.ts';
import { judgePlan } from '../../jobs/gate/plan-gate.ts';
import { taskText } from '../options.ts';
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

/** Only the hook before a plan is shown calls this one. */
export const PLAN_GATE_TOOL = defineTool({
  name: 'plan_gate',
  toolset: 'core',
  effect: 'read',
  description: "Review a host's plan.",
  input: object({
    sessionId: word(),
    turnId: optional(word()),
    cwd: optional(word()),
    plan: taskText,
    reviewer: choice(...AGENT_NAMES),
  }),
  run: ({ reviewer, ...shown }, caller) => judgePlan(shown, reviewer, caller),
});
