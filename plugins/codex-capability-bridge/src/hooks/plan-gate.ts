// The hook before Claude Code shows a plan.

import { shutDownAgents } from '../agents/registry.ts';
import { sessionProject } from '../base/claude-code.ts';
import { bridgeHome, readConfigFile } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import type { GateResult } from '../jobs/gate/gate.ts';
import { PLAN_GATE_TOOL } from '../tools/core/gate.ts';
import { dispatch } from '../tools/dispatch.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { aboutPlan, forAuthor } from './gate-wording.ts';
import { type Hook, hookHost } from './hook.ts';

const REVIEWER = 'codex';

export const planGate: Hook = async (event) => {
  const { session_id: sessionId, prompt_id: turnId, cwd, tool_input: input } = event;
  const { planGate: level = 'off' } =
    unlessThrows(() => readConfigFile(bridgeHome(process.env))) ?? {};
  if (!sessionId || event.agent_id || level === 'off') return undefined;
  const { outcome } = await dispatch(
    PLAN_GATE_TOOL.name,
    { sessionId, turnId, cwd, plan: input?.plan, reviewer: REVIEWER },
    { '--project-dir': sessionProject(), '--tools': 'core' },
    hookHost(event),
    terminalVoice,
    [PLAN_GATE_TOOL],
  );
  await shutDownAgents();
  const result = outcome as GateResult;
  const systemMessage = aboutPlan(result, REVIEWER);
  if (!systemMessage) return undefined;
  // The dialog shows no message of a hook's. It shows why one has asked for it, but only beside an input.
  const decision = result.blocking
    ? { permissionDecision: 'deny', permissionDecisionReason: forAuthor(result, REVIEWER, 'plan') }
    : { permissionDecision: 'ask', permissionDecisionReason: systemMessage, updatedInput: input };
  return {
    output: { systemMessage, hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } },
  };
};
