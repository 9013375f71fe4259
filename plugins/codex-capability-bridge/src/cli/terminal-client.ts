import type { Flags } from '../base/config.ts';
import { inWords } from '../base/next.ts';
import type { JsonObject } from '../base/schema.ts';
import type { Shown } from '../rpc/mcp-server.ts';
import { dispatch } from '../tools/dispatch.ts';
import type { Outcome } from '../tools/tool.ts';
import { forPerson } from '../tools/wording/for-terminal.ts';
import { modelVoice, terminalVoice, type Voice } from '../tools/wording/worded.ts';
import type { Values } from './flags.ts';
import { type TerminalHost, terminalHost } from './host.ts';

/** One command's way to the tools, and to the person who typed it. */
export interface TerminalClient {
  host: TerminalHost;
  call(tool: string, args: JsonObject, shown?: Shown[]): Promise<Outcome>;
}

/** JSON has the same words as a model gets. */
export function voiceFor(asJson: unknown): Voice {
  if (asJson) return modelVoice(true);
  return process.stderr.isTTY ? (next) => inWords(next, forPerson) : terminalVoice;
}

/** The command line is the user's own, so every core tool is open to it, and it waits for as long as a task takes. */
export function flagsFor(values: Values): Flags {
  return {
    '--project-dir': values['project-dir'] as string | undefined,
    '--tools': 'core',
    '--agents': 'codex,claude',
    '--wait': 'none',
  };
}

export function openTerminalClient(values: Values): TerminalClient {
  const flags = flagsFor(values);
  const host = terminalHost();
  const voice = voiceFor(values.json);
  return {
    host,
    call: async (tool, args, shown) =>
      (await dispatch(tool, args, flags, { ...host, shown }, voice)).outcome,
  };
}
