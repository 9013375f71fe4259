import { join } from 'node:path';
import type { Env, Settings } from '../../base/config.ts';
import { commandAt, findCommand } from '../../base/executables.ts';
import { homeFolder, THIS_MACHINE } from '../../base/machine.ts';
import { advise, DOCTOR } from '../../base/next.ts';
import type { Command } from '../../base/process.ts';
import { type Cli, configuredCommand, type Located, unavailable, versionOf } from '../locate.ts';

const CLAUDE: Cli = {
  name: 'Claude Code',
  versionPattern: /^(\d+\.\d+\.\d+\S*) \(Claude Code\)/m,
  next: advise`Install Claude Code, or set CODEX_BRIDGE_CLAUDE_COMMAND to its absolute path. Then run ${DOCTOR}.`,
};

/** Starts nothing, so that a task begins as quickly as `claude -p` itself. */
export function locateClaude(settings: Settings, env: Env): Located {
  if (settings.claudeCommand) {
    return { command: configuredCommand(CLAUDE, settings.claudeCommand, env), foundBy: 'setting' };
  }
  const onPath = findCommand('claude', env);
  if (onPath) return { command: onPath, foundBy: 'PATH' };
  // Desktop hosts give their servers a short PATH, without the native installer's folder.
  const home = homeFolder(env, THIS_MACHINE);
  const installed = home && commandAt(join(home, '.local', 'bin', 'claude'));
  if (installed) return { command: installed, foundBy: 'native installer' };
  throw unavailable(CLAUDE, 'Claude Code was not found on PATH or in ~/.local/bin.');
}

export function claudeVersion(command: Command, env: Env, signal?: AbortSignal): Promise<string> {
  return versionOf(CLAUDE, command, env, signal);
}
