// Finds a check's program as the user's shell would.

import { existsSync } from 'node:fs';
import { delimiter, join, resolve, win32 } from 'node:path';
import { type Access, mayWrite } from '../access/access.ts';
import { batchCommand, type CommandWithEnv } from '../base/batch-file.ts';
import type { Env } from '../base/config.ts';
import { invalid } from '../base/errors.ts';
import { batchFileAt, commandAt, findCommand, foldersOnPath } from '../base/executables.ts';
import { type Machine, THIS_MACHINE, variable } from '../base/machine.ts';
import { isInside } from '../base/paths.ts';
import { withArgs } from '../base/process.ts';
import { typedWord } from '../base/shell-line.ts';

/** Where a shell in `cwd` would look. Unlike an agent's CLI, a check may be the project's own. */
function placesOf(program: string, env: Env, cwd: string): string[] {
  if (/[\\/]/.test(program)) return [resolve(cwd, program)];
  const folders = variable(env, 'PATH', THIS_MACHINE)?.split(delimiter) ?? [];
  return folders.map((folder) => resolve(cwd, folder, program));
}

/** A package manager's shim is looked through, for speed. The project's own batch file is run whole. */
export function commandOnWindows(
  [program = '', ...args]: string[],
  env: Env,
  cwd: string,
  machine: Machine = THIS_MACHINE,
): CommandWithEnv | undefined {
  const isPath = /[\\/]/.test(program);
  const folders = isPath ? [cwd] : foldersOnPath(env, machine);
  for (const place of folders.map((folder) => win32.resolve(folder, program))) {
    const batch = batchFileAt(place, machine);
    const isOwnBatch = batch && isPath && !batch.includes('\\node_modules\\');
    const direct = isOwnBatch ? undefined : commandAt(place, machine);
    if (direct) return withArgs(direct, ...args);
    if (batch) return batchCommand(batch, machine.read(batch) ?? '', args, env);
  }
  return undefined;
}

function executableOf(program: string, env: Env, cwd: string): string | undefined {
  const isProgram = (path: string): boolean =>
    !!THIS_MACHINE.file(path) && THIS_MACHINE.isExecutable(path);
  return placesOf(program, env, cwd).find(isProgram);
}

export function commandOf(argv: string[], env: Env, cwd: string): CommandWithEnv | undefined {
  if (process.platform === 'win32') return commandOnWindows(argv, env, cwd);
  const [program = '', ...args] = argv;
  const path = executableOf(program, env, cwd);
  // The shell reads no word of the check. It sets PWD, and runs a script that has no "#!" line.
  if (path) return { file: '/bin/sh', args: ['-c', 'exec "$0" "$@"', path, ...args] };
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

const SHELL_SYNTAX = /[|&;<>()$`"'*?]|^\w+=|^(cd|export|source|\.) /;

const OPERATOR = /^(&&?|\|\|?|;)(?:\s+|$)(.*)/s;
const SHELL_START = /^(\w+=|cd |export |source |\. |\()/;

function lineOf([program = '', ...args]: string[]): string {
  const quoted = args.map((word) =>
    /\s/.test(word) && !OPERATOR.test(word) ? typedWord(word) : word,
  );
  return [program.trim(), ...quoted].join(' ');
}

function shellAdvice(command: string[]): string {
  const shell = process.platform === 'win32' ? ['cmd', '/c'] : ['sh', '-c'];
  return `Give the line to a shell: ${JSON.stringify([...shell, lineOf(command)])}.`;
}

function adviceOn(command: string[], cwd: string): string {
  const [program = '', ...args] = command;
  const words = [...program.trim().split(/\s+/), ...args];
  const isRunnable = !!commandOf(words, process.env, cwd);
  const needsShell = isRunnable ? SHELL_SYNTAX.test(program) : SHELL_START.test(lineOf(command));
  if (needsShell) return shellAdvice(command);
  if (isRunnable) return `Give each word by itself: ${JSON.stringify(words)}.`;
  return "Correct its name, or give its path. It is looked for on the bridge's own PATH.";
}

function startsCommand(text: string, cwd: string): boolean {
  const [program] = text.split(/\s/);
  if (!program) return false;
  if (SHELL_START.test(`${text} `)) return true;
  return process.platform === 'win32'
    ? !!commandOnWindows([program], process.env, cwd)
    : !!executableOf(program, process.env, cwd);
}

/** What follows the ";" of find, or a pattern for grep, is an option or a file. Any other word may be a misspelt command. */
function isOperand(word: string, cwd: string): boolean {
  const isKnown = word === '' || /^[-)!]/.test(word) || existsSync(resolve(cwd, word));
  return isKnown && !startsCommand(word, cwd);
}

/** With no shell, what follows an operator would never run, and the first command's pass would stand for all. */
function refuseIfChained(command: string[], cwd: string): void {
  for (const [index, word] of command.entries()) {
    const [, operator, rest] = OPERATOR.exec(word) ?? [];
    if (!operator) continue;
    const isText = rest ? !startsCommand(rest, cwd) : isOperand(command[index + 1] ?? '', cwd);
    if (isText) continue;
    throw invalid(
      `No shell runs ${JSON.stringify(command)}, so "${operator}" would be a plain argument.`,
      shellAdvice(command),
    );
  }
}

/** Refuses a check that cannot start, unless the task or an earlier check could make its program. */
export function refuseUnrunnable(checks: { command: string[] }[], access: Access): void {
  const { cwd, reach = cwd } = access;
  for (const [index, { command }] of checks.entries()) {
    refuseIfChained(command, cwd);
    if (commandOf(command, process.env, cwd)) continue;
    const [program = ''] = command;
    const words = program.trim().split(/\s+/);
    const isShellLine =
      words.length > 1 && (!/[\\/]/.test(words[0] ?? '') || commandOf(words, process.env, cwd));
    const couldBeMade = (path: string): boolean =>
      mayWrite(access, path) || (index > 0 && isInside(reach, path));
    if (!isShellLine && placesOf(program, process.env, cwd).some(couldBeMade)) continue;
    throw invalid(notFound(program), adviceOn(command, cwd));
  }
}
