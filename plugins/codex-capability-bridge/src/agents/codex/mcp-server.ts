import { dirname } from 'node:path';
import { BridgeError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import type { JsonObject } from '../../base/schema.ts';
import { paragraphs } from '../../base/text.ts';
import type { Skill, Turn, TurnControl } from '../agent.ts';
import type { Connection } from './connection.ts';
import { turnFailure } from './failures.ts';
import { McpEvents } from './mcp-events.ts';
import type { Profile } from './profile.ts';
import { Reporter } from './reporter.ts';
import { awaitSubAgents, findThreadFile } from './sub-agent-files.ts';
import { ToolCalls } from './tool-calls.ts';

/** By name, mcp-server could pick another skill of the same name, or none. So the text itself goes along. */
function skillText({ name, path }: Skill): string {
  const text = readText(path);
  if (text === undefined) {
    throw new BridgeError(
      'not_found',
      `The skill's file is gone: ${path}`,
      'Search for the capability again.',
    );
  }
  return `<skill>\n<name>${name}</name>\n<path>${path}</path>\nIts files are in ${dirname(path)}.\n${text}\n</skill>`;
}

function firstCall(turn: Turn, profile: Profile, config: JsonObject): JsonObject {
  const { access, model, effort, tuning } = turn;
  const permissions = {
    default_permissions: profile.name,
    permissions: profile.definition && { [profile.name]: profile.definition },
  };
  return {
    cwd: access.cwd,
    model,
    'approval-policy': tuning.approvalPolicy ?? 'on-request',
    sandbox: access.isSandboxed ? undefined : 'danger-full-access',
    config: {
      ...config,
      ...profile.config,
      ...(access.isSandboxed && permissions),
      approvals_reviewer: 'user',
      model_reasoning_effort: effort,
    },
  };
}

/** A turn has either ended, well or badly, or is stuck at a question that cannot be answered. */
interface McpTurnEnd {
  failure?: BridgeError;
  stuckAt?: string;
}

/** `config` is for a new thread. A turn with a `threadId` needs the process that holds it. */
export async function runOverMcpServer(
  codex: Connection,
  turn: Turn,
  profile: Profile,
  config: JsonObject,
  control: TurnControl,
): Promise<McpTurnEnd> {
  const prompt = paragraphs([turn.skill && skillText(turn.skill), turn.notes, turn.task]);
  const call = turn.threadId
    ? { name: 'codex-reply', arguments: { threadId: turn.threadId, prompt } }
    : { name: 'codex', arguments: { ...firstCall(turn, profile, config), prompt } };
  control.enterPhase('snapshot');
  await codex.whileOpen(control.ready);
  control.enterPhase('turn');
  const reporter = new Reporter(control.emit, turn);
  const calls = new ToolCalls(control.emit);
  if (turn.threadId) calls.follow(findThreadFile(turn.settings.codexHome, turn.threadId));
  const events = new McpEvents(
    reporter,
    control,
    calls,
    turn.access.isSandboxed ? profile.name : undefined,
  );
  const result = await codex.listening(events, () =>
    Promise.race([codex.request('tools/call', call), events.stuck]).finally(() => calls.stop()),
  );
  if (typeof result === 'string') return { stuckAt: result };
  if (!result.isError) {
    await awaitSubAgents(codex, turn.settings.codexHome, events.subAgents, reporter);
    return { failure: reporter.hookFailure };
  }
  const reason = result.content?.[0]?.text ?? 'It gave no reason.';
  return { failure: events.failure ?? turnFailure(reason, undefined) };
}
