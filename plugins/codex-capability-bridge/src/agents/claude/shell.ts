import { join } from 'node:path';
import { type Access, coversWholeFolder, writablePathsOf } from '../../access/access.ts';
import type { Env } from '../../base/config.ts';
import { findCommand } from '../../base/executables.ts';
import { isInsideAny } from '../../base/paths.ts';
import { describeExit, run, withArgs } from '../../base/process.ts';
import { oneLine } from '../../base/text.ts';

/** Claude's sandbox makes these, empty, so as to mount over them. */
export const CLAUDE_STAND_INS = [
  ...['.bashrc', '.bash_profile', '.zshrc', '.zprofile', '.profile'],
  ...['.gitconfig', '.gitmodules', '.ripgreprc', '.idea', '.vscode', '.claude/.cc-writes'],
];

/** The paths in the grant that its sandbox closes, whether or not they exist. */
export function closedByShell({ cwd, writable, readOnly }: Access): string[] {
  const granted = writablePathsOf({ writable });
  return [
    ...CLAUDE_STAND_INS.map((name) => join(cwd, name)),
    ...readOnly.filter((path) => isInsideAny(granted, path)),
  ];
}

/** Why Claude's sandbox cannot start on this machine, if it cannot. */
export async function sandboxObstacle(env: Env, signal?: AbortSignal): Promise<string | undefined> {
  if (process.platform === 'win32') return 'it has no sandbox on Windows';
  if (process.platform !== 'linux') return undefined;
  const bwrap = findCommand('bwrap', env);
  if (!bwrap || !findCommand('socat', env))
    return 'its sandbox needs bwrap (bubblewrap) and socat on PATH';
  // Claude Code only looks for the program. Where namespaces are denied, each command would fail after it is paid for.
  const probe = await run(withArgs(bwrap, '--unshare-net', '--ro-bind', '/', '/', 'true'), {
    env,
    signal,
  });
  if (probe.code === 0) return undefined;
  return `its sandbox cannot start here (${oneLine(probe.stderr, 200) || `bwrap ${describeExit(probe)}`})`;
}

/** Why a task gets no shell, if it gets none. The sandbox opens all of the working folder, and edit rules bind no shell. */
export async function shellObstacle(
  access: Access,
  env: Env,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (access.writable.length === 0) return 'the task is read-only';
  // On Windows a wider grant would not help.
  if (!coversWholeFolder(access) && process.platform !== 'win32')
    return 'its sandbox cannot be limited to less than the whole folder';
  return sandboxObstacle(env, signal);
}
