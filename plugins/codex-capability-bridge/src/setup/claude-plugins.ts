// `claude plugin …`, on a Claude Code that answers in JSON and on one that does not yet.

import type { Env } from '../base/config.ts';
import { BridgeError } from '../base/errors.ts';
import {
  type Command,
  describeExit,
  jsonIn,
  type RunResult,
  run,
  withArgs,
} from '../base/process.ts';

/** Long enough for Claude Code to clone a marketplace. */
const COMMAND_MS = 180_000;
const ABSENT_CODES = ['not_installed', 'not_installed_at_scope', 'not_configured'];
/** The same, in the words of a Claude Code whose commands have no --json. */
const ABSENT_WORDS =
  /not found in installed plugins|is installed in \w+ scope, not|is not installed in \w+ scope|Marketplace '[^']+' (?:not found|is not declared)/;

export interface Install {
  id: string;
  version: string;
  scope: string;
  installPath: string;
  readFromFolder?: string;
  projectPath?: string;
  errors?: unknown[];
}

interface Reply {
  message?: string;
  failureCode?: string;
  replacedNotice?: string;
}

function replyIn(result: RunResult): Reply {
  return (jsonIn(result) ?? {}) as Reply;
}

function failure(args: string[], result: RunResult): BridgeError {
  const command = `"claude plugin ${args.join(' ')}"`;
  const said = replyIn(result).message ?? (result.stderr.trim() || result.stdout.toString().trim());
  const ending = result.stoppedBy ? `ran for over ${COMMAND_MS / 1000} s` : describeExit(result);
  return new BridgeError(
    'agent_error',
    `${command} ${ending}${said ? `: ${said}` : ', and gave no reason.'}`,
    said ? 'Correct what it names, and run this again.' : `See what ${command} does in a terminal.`,
  );
}

/** Runs in one folder. */
export class PluginCommands {
  private takesJson = true;

  constructor(
    private readonly claude: Command,
    private readonly cwd: string,
    private readonly env: Env,
  ) {}

  async change(args: string[]): Promise<Reply> {
    const result = await this.attempt(args);
    if (result.code !== 0) throw failure(args, result);
    return replyIn(result);
  }

  /** Answers whether there was anything to remove. */
  async remove(args: string[]): Promise<boolean> {
    const result = await this.attempt(args);
    if (result.code === 0) return true;
    const { failureCode } = replyIn(result);
    if (failureCode ? ABSENT_CODES.includes(failureCode) : ABSENT_WORDS.test(result.stderr))
      return false;
    throw failure(args, result);
  }

  /** `list` had --json long before the other commands. */
  async installsOf(pluginId: string): Promise<Install[]> {
    const args = ['list', '--json'];
    const result = await this.run(args);
    const installs = jsonIn(result);
    if (result.code !== 0 || !Array.isArray(installs)) throw failure(args, result);
    return installs.filter((install: Install) => install.id === pluginId);
  }

  private async attempt(args: string[]): Promise<RunResult> {
    if (!this.takesJson) return this.run(args);
    const result = await this.run([...args, '--json']);
    this.takesJson = !result.stderr.includes("unknown option '--json'");
    return this.takesJson ? result : this.run(args);
  }

  private run(args: string[]): Promise<RunResult> {
    const command = withArgs(this.claude, 'plugin', ...args);
    return run(command, { cwd: this.cwd, env: this.env, timeoutMs: COMMAND_MS });
  }
}
