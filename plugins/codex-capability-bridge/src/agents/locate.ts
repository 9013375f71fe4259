import type { Env } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import { findCommand, unquote } from '../base/executables.ts';
import { THIS_MACHINE } from '../base/machine.ts';
import type { Next } from '../base/next.ts';
import { type Command, describeExit, type RunResult, run, withArgs } from '../base/process.ts';
import { redact } from '../base/redact.ts';

/** How one agent's CLI is recognised, and what to do when it is not found. */
export interface Cli {
  name: string;
  /** Matches what `--version` prints. Its first group is the version. */
  versionPattern: RegExp;
  next: Next;
}

export interface Located {
  command: Command;
  foundBy: string;
}

const VERSION_TIMEOUT_MS = 20_000;
/** A version manager's shim stays the same while the program behind it changes, so an answer also ages. */
const VERSION_KEPT_MS = 60_000;

const versions = new Map<string, { stamp: string; version: string; until: number }>();

export function unavailable(cli: Cli, message: string): BridgeError {
  return new BridgeError('agent_unavailable', message, cli.next);
}

/** The command that the user named. A wrong one is an error: another program in its place would be a surprise. */
export function configuredCommand(cli: Cli, value: string, env: Env): Command {
  const command = findCommand(unquote(value.trim()), env);
  if (command) return command;
  throw unavailable(
    cli,
    `The ${cli.name} command is set to "${value}", which is neither the absolute path of a program nor a name on PATH.`,
  );
}

/** Why a helper run gave no answer, as the end of a sentence. */
export function describeRun(result: RunResult): string {
  if (result.stoppedBy === 'timeout') return 'did not answer in time';
  const output = redact(result.stderr.trim() || result.stdout.toString().trim()).slice(0, 600);
  return `${describeExit(result)}${output ? `: ${output}` : '.'}`;
}

/** Proves that `command` starts and is that CLI. The answer is kept until one of its files changes. */
export async function versionOf(
  cli: Cli,
  command: Command,
  env: Env,
  signal?: AbortSignal,
): Promise<string> {
  const words = [command.file, ...command.args];
  const key = JSON.stringify([cli.name, words]);
  const stamp = JSON.stringify(words.map(THIS_MACHINE.file));
  const known = versions.get(key);
  if (known?.stamp === stamp && Date.now() < known.until) return known.version;

  const options = { env, signal, timeoutMs: VERSION_TIMEOUT_MS, maxBytes: 100_000 };
  const result = await run(withArgs(command, '--version'), options);
  signal?.throwIfAborted();
  const version = cli.versionPattern.exec(result.stdout.toString())?.[1];
  if (result.code !== 0 || !version) {
    throw unavailable(
      cli,
      `"${words.join(' ')} --version" gave no ${cli.name} version. It ${describeRun(result)}`,
    );
  }
  versions.set(key, { stamp, version, until: Date.now() + VERSION_KEPT_MS });
  return version;
}
