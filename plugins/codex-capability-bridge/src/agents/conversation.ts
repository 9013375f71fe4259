// The conversation of an agent that calls the bridge, in one form for all agents.

import type { Settings } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import { advise, option } from '../base/next.ts';

/** Nothing in it is masked or cut yet. */
export type Content =
  /** A summary stands for all that came before a compaction. */
  | { kind: 'user' | 'assistant' | 'summary'; text: string }
  | { kind: 'tool'; name: string; input: string; output: string }
  /** These are only counted. */
  | { kind: 'thinking' | 'attachment' };

/** An id names the same entry on each reading. */
export type Entry = Content & { id: string };

/** Hands the entries to `take`, newest first, until it answers false. */
export type ConversationReader = (
  take: (entry: Entry) => boolean,
  settings: Settings,
  signal: AbortSignal,
) => Promise<void>;

export function noConversation(reason: string): BridgeError {
  return new BridgeError(
    'invalid_request',
    `There is no conversation to send: ${reason}`,
    advise`Leave ${option('conversation')} out, and put what the agent needs to know in the task.`,
  );
}
