// Finds a check's program as the user's shell would.

import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Env } from '../../base/config.ts';
import { invalid } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { THIS_MACHINE, variable } from '../../base/machine.ts';
import { isInside } from '../../base/paths.ts';
import { type Command, withArgs } from '../../base/process.ts';
import { type Access, mayWrite } from '../../workspace/access.ts';
import type { PlannedCheck } from './resolve.ts';

/** Where a shell in `cwd` would look. Unlike an agent's CLI, a check may be the project's own. */
function placesOf(program: string, env: Env, cwd: string): string[] {
  if (/[\\/]/.test(program)) return [resolve(cwd, program)];
  const folders = variable(env, 'PATH', THIS_MACHINE)?.split(delimiter) ?? [];
  return folders.map((folder) => resolve(cwd, folder, program));
}

export function commandOf(
  [program = '', ...args]: string[],
  env: Env,
  cwd: string,
): Command | undefined {
  if (process.platform !== 'win32') {
    const isProgram = (path: string): boolean =>
      !!THIS_MACHINE.file(path) && THIS_MACHINE.isExecutable(path);
    const path = placesOf(program, env, cwd).find(isProgram);
    // The shell reads no word of the check. It sets PWD, and runs a script that has no "#!" line.
    if (path) return { file: '/bin/sh', args: ['-c', 'exec "$0" "$@"', path, ...args] };
  }
  const found = findCommand(program, env, cwd);
  return found && withArgs(found, ...args);
}

/** The Python environment that a check's program belongs to, if it belongs to one. */
export function environmentsOf([program = '']: string[], cwd: string): string[] {
  const path = placesOf(program, process.env, cwd).find((place) => existsSync(place));
  const folder = path && resolve(path, '..', '..');
  const isEnvironment =
    folder && ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(folder, name)));
  return isEnvironment ? [folder] : [];
}

export function notFound(program: string): string {
  const hint = /\s/.test(program)
    ? ' A check is argv, not a shell line: write ["npm","test"].'
    : '';
  return `The program "${program}" was not found.${hint}`;
}

/** Refuses a check that cannot start, unless the task or an earlier check could make its program. */
export function refuseUnrunnable(checks: PlannedCheck[], access: Access): void {
  const { cwd, reach = cwd } = access;
  for (const [index, { command }] of checks.entries()) {
    if (commandOf(command, process.env, cwd)) continue;
    const [program = ''] = command;
    const words = program.trim().split(/\s+/);
    const isShellLine =
      words.length > 1 && (!/[\\/]/.test(words[0] ?? '') || commandOf(words, process.env, cwd));
    const couldBeMade = (path: string): boolean =>
      mayWrite(access, path) || (index > 0 && isInside(reach, path));
    if (!isShellLine && placesOf(program, process.env, cwd).some(couldBeMade)) continue;
    const next = isShellLine
      ? `Give each word by itself: ${JSON.stringify([...words, ...command.slice(1)])}.`
      : "Correct its name, or give its path. It is looked for on the bridge's own PATH.";
    throw invalid(notFound(program), next);
  }
}
