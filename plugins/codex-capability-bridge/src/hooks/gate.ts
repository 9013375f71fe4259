// The review gate's two hooks, in Claude Code and in Codex. Each is told who the author is.

import { existsSync } from 'node:fs';
import { shutDownAgents } from '../agents/registry.ts';
import { sessionProject } from '../base/claude-code.ts';
import { bridgeHome, type Flags, isGateOn, readConfigFile } from '../base/config.ts';
import { unlessThrows } from '../base/errors.ts';
import { AGENT_NAMES, type AgentName } from '../base/product.ts';
import { redactDeep } from '../base/redact.ts';
import { choice } from '../base/schema.ts';
import { beginTurn, type GateResult } from '../jobs/gate/gate.ts';
import { callerFor } from '../kinds/request.ts';
import type { Host } from '../rpc/mcp-server.ts';
import { serverVariables } from '../setup/codex-hooks.ts';
import { failedWith } from '../tasks/result.ts';
import { userStore } from '../tasks/store.ts';
import { GATE_TOOL } from '../tools/core/gate.ts';
import { dispatch } from '../tools/dispatch.ts';
import { loadSettings } from '../tools/settings.ts';
import { terminalVoice } from '../tools/wording/worded.ts';
import { forAuthor, forPerson } from './gate-wording.ts';
import { type Answer, type Hook, type HookEvent, hookHost } from './hook.ts';

interface Author {
  reviewer: AgentName;
  project(event: HookEvent): string | undefined;
  /** What the host gives to the bridge's server, and not to a hook. */
  variables(): Record<string, string>;
  /** What makes the host go on with its turn. */
  sendBack(reason: string): object;
}

const AUTHORS: Record<AgentName, Author> = {
  claude: {
    reviewer: 'codex',
    project: sessionProject,
    variables: () => ({}),
    // A block would be shown as a problem of the hook's.
    sendBack: (additionalContext) => ({
      hookSpecificOutput: { hookEventName: 'Stop', additionalContext },
    }),
  },
  codex: {
    reviewer: 'claude',
    project: ({ cwd }) => cwd,
    variables: () => serverVariables(loadSettings({})),
    sendBack: (reason) => ({ decision: 'block', reason }),
  },
};

function authorOf([name]: string[]): Author {
  return AUTHORS[choice(...AGENT_NAMES).parse(name, 'author')];
}

function flagsFor(event: HookEvent, { project }: Author): Flags {
  return { '--project-dir': project(event), '--tools': 'core' };
}

/** In Codex, a session is the thread, by which a delegated task is known. */
function gateHost(event: HookEvent): Host {
  return { ...hookHost(event), meta: { threadId: event.session_id } };
}

/** A config.json that cannot be read says nothing of the gate, and every call names that fault. */
function isOn(): boolean {
  return isGateOn(unlessThrows(() => readConfigFile(bridgeHome(process.env))) ?? {});
}

function answer(result: GateResult, author: Author): Answer | undefined {
  const systemMessage = forPerson(result, author.reviewer);
  if (!systemMessage) return undefined;
  const sendBack = result.blocking && author.sendBack(forAuthor(result, author.reviewer));
  return { output: { systemMessage, ...sendBack } };
}

export const gateStart: Hook = async (event, args) => {
  const { session_id: sessionId, cwd } = event;
  if (!sessionId || event.agent_id || !isOn()) return undefined;
  const author = authorOf(args);
  try {
    const caller = callerFor(loadSettings(flagsFor(event, author)), gateHost(event));
    await beginTurn({ sessionId, turnId: event.prompt_id ?? event.turn_id, cwd }, caller);
    return undefined;
  } catch (error) {
    return answer(redactDeep(failedWith(error)), author);
  }
};

export const gateStop: Hook = async (event, args) => {
  const { session_id: sessionId, cwd, stop_hook_active: isContinued } = event;
  if (!sessionId || !existsSync(userStore().gateFile(sessionId))) return undefined;
  const author = authorOf(args);
  const hasBackgroundTasks = !!event.background_tasks?.length;
  Object.assign(process.env, unlessThrows(author.variables));
  const { outcome } = await dispatch(
    GATE_TOOL.name,
    { sessionId, cwd, isContinued, hasBackgroundTasks, author: args[0], reviewer: author.reviewer },
    flagsFor(event, author),
    gateHost(event),
    terminalVoice,
    [GATE_TOOL],
  );
  await shutDownAgents();
  return answer(outcome as GateResult, author);
};
