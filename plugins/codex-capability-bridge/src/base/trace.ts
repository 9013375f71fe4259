import { setValue } from './config.ts';
import { redact } from './redact.ts';

const isOn = !/^(0|false|no|off)$/i.test(
  setValue(process.env.CODEX_BRIDGE_DEBUG) ?? setValue(process.env.CC_BRIDGE_DEBUG) ?? '0',
);

/** Writes to stderr under CODEX_BRIDGE_DEBUG. Stdout belongs to the protocol. */
export function trace(...parts: unknown[]): void {
  if (!isOn) return;
  const words = parts.map((part) => (part instanceof Error ? part.stack : String(part)));
  process.stderr.write(
    `[codex-bridge ${Math.round(performance.now())}ms] ${redact(words.join(' '), true)}\n`,
  );
}
