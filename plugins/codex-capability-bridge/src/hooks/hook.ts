import { STOP_SIGNALS } from '../base/process.ts';
import { identify, isAlive, type ProcessId } from '../base/process-tree.ts';
import type { JsonObject } from '../base/schema.ts';
import { sleep } from '../base/time.ts';
import { CANCELLED, type Host } from '../rpc/mcp-server.ts';

const POLL_MS = 250;

/** What a host writes to a hook's stdin. Each kind of event has some of these. */
export interface HookEvent {
  hook_event_name?: string;
  transcript_path?: string;
  /** Of SessionStart: `startup` or `resume`. */
  source?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: JsonObject;
  tool_response?: unknown;
  /** Of a call that has failed, in place of its response. */
  error?: string;
  /** Of UserPromptExpansion: the slash command that the user typed. */
  command_name?: string;
  /** What follows its name. */
  command_args?: string;
  cwd?: string;
  session_id?: string;
  /** What Claude Code and Codex call the turn that a prompt starts. */
  prompt_id?: string;
  turn_id?: string;
  /** Only in the events of a sub-agent, which has its parent's `session_id`. */
  agent_id?: string;
  /** Of Stop: a hook has made this turn go on. */
  stop_hook_active?: boolean;
  /** Of Stop: the commands and sub-agents that still run. */
  background_tasks?: unknown[];
}

/** JSON for Claude Code, or words that wake Claude. */
export type Answer = { output: JsonObject } | { wake: string };

export type Hook = (
  event: HookEvent,
  args: string[],
) => Promise<Answer | undefined> | Answer | undefined;

/** Claude reads it with its next prompt, and is not woken. */
export function asContext({ hook_event_name: hookEventName }: HookEvent, text: string): Answer {
  return { output: { hookSpecificOutput: { hookEventName, additionalContext: text } } };
}

/** The host of a hook's own call. Escape, or the end of the session, stops it with a signal. */
export function hookHost({ transcript_path }: HookEvent): Host {
  const stopper = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopper.abort(CANCELLED));
  return {
    signal: stopper.signal,
    meta: {},
    transcript: transcript_path,
    roots: async () => [],
    progress() {},
  };
}

// Read at once: after Claude Code has ended, the parent is another process.
// On Windows, a shell that started the hook stays in between.
const PARENT_PID = (process.platform === 'win32' && Number(process.env.CLAUDE_PID)) || process.ppid;
let claudeCode: ProcessId | undefined;

/** The Claude Code that started this hook. */
export function claudeCodeProcess(): ProcessId {
  claudeCode ??= identify(PARENT_PID);
  return claudeCode;
}

/** Pauses between two looks. Throws once Claude Code is gone, since a killed one stops no hook. */
export async function pause(): Promise<void> {
  const parent = claudeCodeProcess();
  await sleep(POLL_MS);
  if (!isAlive(parent)) throw new Error('Claude Code has ended.');
}
