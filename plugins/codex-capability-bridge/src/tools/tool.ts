import type { Flags, Settings } from '../base/config.ts';
import { AGENT_NAMES, type AgentName } from '../base/product.ts';
import type { JsonObject, Schema } from '../base/schema.ts';
import type { Caller } from '../kinds/request.ts';
import type { TaskResult } from '../tasks/result.ts';

type Toolset = Settings['tools'][number];

/**
 * What a tool answers, in words: a task's result, or data of its own. A refusal is always a failed
 * task result.
 */
export type Outcome = Partial<Omit<TaskResult, 'next'>> & { next?: string } & JsonObject;

export interface Reply {
  text: string;
  structured?: JsonObject;
  isError: boolean;
}

export interface Tool<Args = unknown> {
  name: string;
  toolset: Toolset;
  /** The tool is served only where the bridge may call this agent. */
  agent?: AgentName;
  /** `control` changes the bridge's own tasks, but no file. */
  effect: 'read' | 'control' | 'write';
  /** It never sets a model to work. Left out, the tool is taken to spend usage. */
  isFree?: boolean;
  /** Over MCP, its result carries previews of a finished task's images. */
  showsImages?: boolean;
  /** It only stops a task, so faulty settings do not refuse it. */
  onlyStops?: boolean;
  description: string;
  input: Schema<Args>;
  /** Translates the arguments and calls the domain. It holds no policy. */
  run(args: Args, caller: Caller, flags: Flags): Promise<object>;
  /** Turns the masked outcome into another interface's shape. `args` and `caller` are absent after an early refusal. */
  present?(outcome: Outcome, args?: Args, caller?: Caller): Reply;
}

export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool;
}

/** Whether Claude Code may call it with no prompt. */
export function runsUnasked({ effect, isFree }: Tool): boolean {
  return effect !== 'write' && !!isFree;
}

/** Claude Code offers "don't ask again" for a label of up to 47 characters. The plugin's name takes 39. */
const TITLE_CHARS = 8;

/** The verb of its name, for a tool that is asked about. */
export function titleOf(tool: Tool): string | undefined {
  if (runsUnasked(tool)) return undefined;
  const isAgent = (word: string): boolean => AGENT_NAMES.some((agent) => agent === word);
  const verb = tool.name.split('_').find((word) => !isAgent(word)) ?? tool.name;
  return verb.slice(0, TITLE_CHARS);
}
