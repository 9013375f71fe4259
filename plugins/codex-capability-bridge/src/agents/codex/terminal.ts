// A thread in Codex's own terminal.

import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Settings, settingPath } from '../../base/config.ts';
import { findCommand, unquote } from '../../base/executables.ts';
import { redact } from '../../base/redact.ts';
import type { Program } from '../../base/shell-line.ts';
import { settlesWithin } from '../../base/time.ts';
import type { Connection } from './connection.ts';
import { desktopCommands } from './installs.ts';
import { READ_ONLY } from './profile.ts';

const RELEASE_MS = 500;

/** As `locateCodex` looks, but it starts nothing. */
function wordsFor({ codexCommand }: Settings): string[] {
  if (!codexCommand && findCommand('codex', process.env)) return ['codex'];
  const command = codexCommand
    ? findCommand(unquote(codexCommand.trim()), process.env)
    : desktopCommands(process.env)[0];
  return command ? [command.file, ...command.args] : ['npx', '@openai/codex'];
}

export function codexProgram(settings?: Settings): Program {
  const home = settingPath(process.env.CODEX_HOME);
  const isOwnHome = home && home !== join(homedir(), '.codex');
  const ownArgs = settings?.codexArgs.map((word) => redact(word)) ?? [];
  return {
    words: settings ? [...wordsFor(settings), ...ownArgs] : ['codex'],
    env: isOwnHome ? { CODEX_HOME: home } : {},
  };
}

/**
 * These flags open a thread that was never released, as after a crash. With `-c`, Codex also runs
 * without its daemon, which would hold the thread for a minute after the user has quit.
 */
export function codexResumeArgs(threadId: string): string[] {
  const permissions = ['-c', `default_permissions=${READ_ONLY}`, '-a', 'on-request'];
  return ['resume', threadId, '-C', '.', ...permissions];
}

/** A thread remembers its last profile, and no other Codex opens it while that is a task's own. */
export async function releaseThread(codex: Connection, threadId: string): Promise<void> {
  const settings = { threadId, permissions: READ_ONLY, approvalPolicy: 'on-request' };
  await settlesWithin(codex.requestAfterAbort('thread/settings/update', settings), RELEASE_MS);
}
