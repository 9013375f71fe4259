import type { JsonObject } from '../base/schema.ts';
import type { Shown } from '../rpc/mcp-server.ts';
import type { Outcome } from '../tools/tool.ts';
import type { Manual, Values } from './flags.ts';
import type { TerminalClient } from './terminal-client.ts';

export type Call = [tool: string, args: JsonObject, shown?: Shown[]];

/** A command is a translation of its command line into one call of a core tool. */
export interface CliCommand extends Manual {
  /** Undefined where the person, when asked, did not want the call. */
  toCall(
    values: Values,
    words: string[],
    agent: string,
    session: TerminalClient,
  ): Promise<Call | undefined>;
  /** The task that the call names is followed to its end. */
  follows?: boolean;
  /** For a command that reached its task, and does not fail just because the task did. */
  exitCode?(outcome: Outcome, values: Values): number;
}

/** What is no number stays text, so that the tool's own error names it. */
export function numeric(value: Values[string]): unknown {
  return typeof value === 'string' && value.trim() && !Number.isNaN(Number(value))
    ? Number(value)
    : value;
}
