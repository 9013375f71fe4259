import { parseFrom, setValue } from './config.ts';
import { LIMITS } from './limits.ts';
import { type Infer, number, object, parseOrUndefined, withDefault } from './schema.ts';

const milliseconds = number({ min: 1, max: LIMITS.timerMs / 4, whole: true });

const waitsSchema = object({
  /** For an agent's handshake. */
  startupMs: withDefault(milliseconds, 30_000),
  /** Between two signs of life in a silent call. Claude Code drops a call that has none. */
  heartbeatMs: withDefault(milliseconds, 20_000),
  /** For a cancelled task to end, before its worker is killed. */
  cancelMs: withDefault(milliseconds, 15_000),
  /** For another task to give up a lock. */
  lockMs: withDefault(milliseconds, 5000),
  /** For the search of the disk for what the user's rules deny. */
  searchMs: withDefault(milliseconds, 20_000),
  /** For Claude Code to write a call into its transcript. */
  transcriptMs: withDefault(milliseconds, 5000),
  /** Before an overloaded provider is tried again. It doubles each time. */
  retryMs: withDefault(milliseconds, 1000),
  /** For the page's one-time link to be opened. */
  pageLinkMs: withDefault(milliseconds, 120_000),
  /** With no page open, before the page's server ends. */
  pageIdleMs: withDefault(milliseconds, 300_000),
});

/** How long the bridge waits. A test, or a very slow machine, sets others in CODEX_BRIDGE_WAITS. */
export function waits(): Infer<typeof waitsSchema> {
  const json = setValue(process.env.CODEX_BRIDGE_WAITS) ?? '{}';
  return parseFrom('CODEX_BRIDGE_WAITS', () => waitsSchema.parse(parseOrUndefined(json), ''));
}
