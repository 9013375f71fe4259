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

const KEEP_MS = 5 * 60_000;
const GO_ON =
  'The connection was renewed while your last tool call waited for an answer. Make that call again, and finish the task.';

interface Kept {
  codex: Connection;
  threadId: string;
  /** The task whose tag the process carries. */
  startedBy: string;
  terms: string;
  /** Whether the first turn checked for the image tool. */
  hasImageTool: boolean;
  timer: NodeJS.Timeout;
  facts: JsonObject;
}

/** `codex-reply` works only in the process of the first turn, so a forced mcp-server keeps its last one. */
let kept: Kept | undefined;

/** What `codex-reply` cannot change. */
function termsOf({ access, model, effort }: Turn): string {
  return JSON.stringify([
    access.cwd,
    access.writable,
    access.network,
    access.isSandboxed,
    model,
    effort,
  ]);
}

/** What in this turn mcp-server cannot do, if anything. */
export function beyondMcpServer(turn: Turn): string | undefined {
  if (turn.images.length > 0) return 'it takes no reference images';
  if (turn.outputSchema) return 'it takes no output schema';
  if (turn.tuning.approvalPolicy === 'untrusted') return 'it lacks that approval policy';
  if (!turn.threadId) return undefined;
  if (kept?.threadId !== turn.threadId || !kept.codex.isOpen)
    return 'the process that held this thread has ended';
  if (turn.needsImageTool && !kept.hasImageTool)
    return 'a follow-up cannot check for the image tool';
  return kept.terms === termsOf(turn)
    ? undefined
    : 'a follow-up cannot change the grant, the model or the effort';
}

export function keepsProcessOf(taskId: string): boolean {
  return kept?.startedBy === taskId;
}

export async function releaseKeptProcess(): Promise<void> {
  await takeKept()?.codex.close();
}

function takeKept(): typeof kept {
  const taken = kept;
  clearTimeout(taken?.timer);
  kept = undefined;
  return taken;
}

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
    permissions: { [profile.name]: profile.definition },
  };
  return {
    cwd: access.cwd,
    model,
    'approval-policy': tuning.approvalPolicy ?? 'on-request',
    sandbox: access.isSandboxed ? undefined : 'danger-full-access',
    config: {
      ...config,
      ...(access.isSandboxed && permissions),
      approvals_reviewer: 'user',
      model_reasoning_effort: effort,
    },
  };
}

interface CallResult {
  isError?: boolean;
  content?: { text?: string }[];
}

/**
 * `start` gives a fresh process and the thread's config; a follow-up does not call it.
 * `handOver` runs the rest of the turn over app-server, when Codex asks what mcp-server cannot relay.
 */
export async function runOverMcpServer(
  start: () => Promise<{ codex: Connection; config: JsonObject }>,
  turn: Turn,
  profile: Profile,
  control: TurnControl,
  handOver: (rest: Turn) => Promise<void>,
): Promise<void> {
  const { log } = control;
  const prompt = paragraphs([turn.skill && skillText(turn.skill), turn.notes, turn.task]);
  const earlier = turn.threadId ? takeKept() : undefined;
  const { codex, config } = earlier ? { codex: earlier.codex, config: {} } : await start();
  const call = earlier
    ? { name: 'codex-reply', arguments: { threadId: turn.threadId, prompt } }
    : { name: 'codex', arguments: { ...firstCall(turn, profile, config), prompt } };
  const events = new McpEvents(turn.access.cwd, control);
  const isForced = turn.settings.transport === 'mcp-server';
  let hasAnswered = false;
  let question: string;
  try {
    if (earlier) control.onSpawn(codex.child.process.pid as number);
    Object.assign(log, earlier?.facts);
    Object.assign(codex, { handlers: events, signal: control.signal });
    control.enterPhase('snapshot');
    await codex.whileOpen(control.ready);
    control.enterPhase('turn');
    const result = await Promise.race([
      codex.request<CallResult>('tools/call', call),
      events.stuck,
    ]);
    if (typeof result !== 'string') {
      hasAnswered = true;
      if (!result.isError) return;
      throw (
        events.failure ?? turnFailure(result.content?.[0]?.text ?? 'It gave no reason.', undefined)
      );
    }
    question = result;
  } finally {
    const { threadId, model, billing } = log;
    if (hasAnswered && threadId && isForced) {
      void releaseKeptProcess();
      kept = {
        codex,
        threadId,
        startedBy: earlier?.startedBy ?? turn.taskId,
        terms: termsOf(turn),
        hasImageTool: earlier?.hasImageTool ?? turn.needsImageTool,
        facts: { threadId, model, billing },
        timer: setTimeout(releaseKeptProcess, KEEP_MS),
      };
    } else {
      // In the middle of a call it does not exit when stdin closes.
      await codex.close(hasAnswered ? undefined : 0);
    }
  }
  if (!isForced)
    return handOver({ ...turn, threadId: log.threadId, task: GO_ON, skill: undefined });
  throw new BridgeError(
    'approval_required',
    `Codex asked a question that mcp-server cannot relay: ${question}`,
    'Set "transport" (CODEX_BRIDGE_TRANSPORT) to "auto", then continue the thread.',
  );
}
