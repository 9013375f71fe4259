import type { Flags, Settings } from '../base/config.ts';
import type { AgentName } from '../base/product.ts';
import type { JsonObject, Schema } from '../base/schema.ts';
import type { Caller } from '../delegation/request.ts';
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
