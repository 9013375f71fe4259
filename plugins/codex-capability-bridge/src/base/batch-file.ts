// Starts a batch file such as gradlew.bat. Only cmd.exe can, and it must not act on the arguments.

import type { Env } from './config.ts';
import { invalid } from './errors.ts';
import { systemProgram } from './machine.ts';
import type { Command } from './process.ts';

/** The line travels in a variable, so nothing on the way quotes it by rules that cmd.exe lacks. */
const LINE_VARIABLE = 'CODEX_BRIDGE_BATCH_LINE';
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
  // No quoting protects it, and what a batch file hands on may be expanded again.
  if (word.includes('%')) return 'cmd.exe may take "%" for the start of a variable';
  if (word.includes('!') && DELAYS_EXPANSION.test(script))
    return 'it turns on delayed expansion, which acts on "!"';
  if (word.includes('^') && CALLS_WITH_ARGUMENTS.test(script))
    return 'it passes its arguments to "call", which doubles each "^"';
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
    args: ['/d', '/e:on', '/v:off', '/s', '/c', `%${LINE_VARIABLE}%`],
    env: { [LINE_VARIABLE]: line },
  };
}
