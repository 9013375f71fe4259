// Starts a batch file such as gradlew.bat. Only cmd.exe can, and it must not act on the arguments.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from './config.ts';
import { invalid } from './errors.ts';
import { systemProgram } from './machine.ts';
import type { Command } from './process.ts';

/**
 * The line travels in a variable, so no program on the way quotes it by rules that cmd.exe does not
 * know. A one-line batch file, the launcher, expands it exactly once, so a "%" in it stays text.
 */
const LINE_VARIABLE = 'CODEX_BRIDGE_BATCH_LINE';
const LAUNCHER_VARIABLE = 'CODEX_BRIDGE_BATCH_LAUNCHER';
/** cmd.exe takes 8,191 characters, and the batch file adds its own. */
const MAX_LINE_CHARS = 8000;
/** Left bare, since a batch file may compare "%1" with a word. */
const PLAIN_WORD = /^[\w.:/\\@+-]+$/;

const DELAYS_EXPANSION = /\benabledelayedexpansion\b/i;
const CALLS_WITH_ARGUMENTS = /^(?!\s*@?(rem\b|::)).*\bcall\b.*%(\*|~?[a-z]*[1-9])/im;

export interface CommandWithEnv extends Command {
  /** Variables that it must be started with. */
  env?: Env;
}

/** A doubled quote leaves cmd.exe inside the quotes, and a program reads it as one. */
function quote(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  const withBackslashes = word.replace(/\\+/g, (run, at: number) =>
    (word[at + run.length] ?? '"') === '"' ? run + run : run,
  );
  return `"${withBackslashes.replaceAll('"', '""')}"`;
}

/** Why the batch file with the text `script` would not get `word` as it is. */
function obstacleTo(word: string, script: string): string | undefined {
  if (/[\0\r\n]/.test(word)) return 'cmd.exe ends a command at a line break';
  if (word.includes('!') && DELAYS_EXPANSION.test(script))
    return 'it turns on delayed expansion, which acts on "!"';
  if (/[%^]/.test(word) && CALLS_WITH_ARGUMENTS.test(script))
    return 'it passes its arguments to "call", which acts on "%" and "^"';
  return undefined;
}

/** Throws where an argument cannot stay text. `script` is the text of the file at `path`. */
export function batchCommand(
  path: string,
  script: string,
  args: string[],
  env: Env,
): CommandWithEnv {
  const next =
    'Put that argument in a file or a script, or name the program that the batch file starts.';
  for (const word of args) {
    const obstacle = obstacleTo(word, script);
    if (!obstacle) continue;
    throw invalid(`${path} cannot be given ${JSON.stringify(word)}: ${obstacle}.`, next);
  }
  const line = [`"${path}"`, ...args.map(quote)].join(' ');
  if (line.length > MAX_LINE_CHARS) {
    const message = `The command for ${path} has ${line.length} characters; a batch file's limit is ${MAX_LINE_CHARS}.`;
    throw invalid(message, next);
  }
  return {
    file: systemProgram('cmd.exe', env),
    args: ['/d', '/e:on', '/v:off', '/s', '/c', `%${LAUNCHER_VARIABLE}%`],
    env: { [LINE_VARIABLE]: line },
  };
}

/** Makes a batch file's command ready to start, with its launcher in `folder`. Any other needs none. */
export function withLauncher(command: CommandWithEnv, folder: string): CommandWithEnv {
  if (!command.env?.[LINE_VARIABLE]) return command;
  const launcher = join(folder, 'launcher.cmd');
  writeFileSync(launcher, `@%${LINE_VARIABLE}%\r\n`);
  return { ...command, env: { ...command.env, [LAUNCHER_VARIABLE]: `"${launcher}"` } };
}
