// A thread in Claude Code's own terminal.

import { join, resolve } from 'node:path';
import { type Env, type Settings, setValue } from '../../base/config.ts';
import { BridgeError, unlessThrows } from '../../base/errors.ts';
import { namesIn, readText } from '../../base/files.ts';
import { isAlive } from '../../base/process-tree.ts';
import type { Program } from '../../base/shell-line.ts';
import { locateClaude } from './locate.ts';
import { claudeHome } from './settings-files.ts';

/** What each running Claude Code notes about itself. */
interface LiveSession {
  pid: number;
  sessionId: string;
  procStart?: string;
}

export function claudeProgram(settings?: Settings): Program {
  const home = setValue(process.env.CLAUDE_CONFIG_DIR);
  const found = settings && unlessThrows(() => locateClaude(settings, process.env));
  const isOffPath = found && found.foundBy !== 'PATH';
  return {
    words: isOffPath ? [found.command.file, ...found.command.args] : ['claude'],
    env: home ? { CLAUDE_CONFIG_DIR: resolve(home) } : {},
  };
}

/** Claude Code locks no thread. With two writers, the turns of one would be lost to the other. */
export function refuseIfOpen(threadId: string, env: Env): void {
  const folder = join(claudeHome(env), 'sessions');
  for (const name of namesIn(folder).filter((each) => /^\d+\.json$/.test(each))) {
    const live = unlessThrows((): LiveSession => JSON.parse(readText(join(folder, name)) ?? ''));
    if (live?.sessionId !== threadId) continue;
    // Only on Linux is its start time known to be spelt as the bridge spells it.
    const started = process.platform === 'linux' ? live.procStart : undefined;
    if (!isAlive({ pid: live.pid, started })) continue;
    throw new BridgeError(
      'project_busy',
      `Another Claude Code has this thread open: process ${live.pid}.`,
      'Close the thread there, then try again.',
    );
  }
}
