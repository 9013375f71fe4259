// On Windows, Codex has a sandbox only once its user has chosen one. Until then it runs commands
// bare, whatever the profile says.

import { BridgeError } from '../../base/errors.ts';
import { systemProgram } from '../../base/machine.ts';
import type { Connection } from './connection.ts';
import type { CodexConfig } from './protocol.ts';

/** It needs no set-up. Given as arguments, it holds for one process and changes no setting. */
export const DEFAULT_SANDBOX_ARGS = ['-c', 'windows.sandbox="unelevated"'];

export const WINDOWS_SANDBOX_FIX =
  'Start "codex" in a terminal and set up its sandbox, which needs an administrator. Or set sandbox = "unelevated" under [windows] in Codex\'s config.toml.';

export const WIDER_SANDBOX_FIX =
  'Update Codex, as with "npm install -g @openai/codex@latest". Or start "codex" in a terminal and set up its "elevated" sandbox, which needs an administrator.';

export function grantRefused(fault: string): BridgeError {
  return new BridgeError(
    'agent_unavailable',
    `Codex's Windows sandbox cannot enforce this grant, so no turn was started: ${fault}`,
    WIDER_SANDBOX_FIX,
  );
}

/** A command of cmd.exe's own, for a probe. */
export function inCmd(...words: string[]): string[] {
  return [systemProgram('cmd.exe', process.env), '/d', '/c', ...words];
}

async function readiness(codex: Connection): Promise<string | undefined> {
  return (await codex.ask('windowsSandbox/readiness', undefined))?.status;
}

/** Two features are the older way to choose one. */
export function windowsSandboxIn({ windows, features }: CodexConfig): string | undefined {
  if (windows?.sandbox) return windows.sandbox;
  if (features?.elevated_windows_sandbox) return 'elevated';
  return features?.experimental_windows_sandbox ? 'unelevated' : undefined;
}

export async function hasNoSandboxChosen(codex: Connection, config: CodexConfig): Promise<boolean> {
  return !windowsSandboxIn(config) && (await readiness(codex)) === 'notConfigured';
}

/** Why no command may be tried: it would run bare, or start a set-up that asks for an administrator. */
export async function windowsSandboxFault(codex: Connection): Promise<string | undefined> {
  const status = await readiness(codex);
  if (status === 'ready') return undefined;
  if (status === 'updateRequired')
    return 'the "elevated" Windows sandbox is chosen, but not set up';
  return status ? 'no Windows sandbox is on' : 'this Codex does not say whether it has one';
}
