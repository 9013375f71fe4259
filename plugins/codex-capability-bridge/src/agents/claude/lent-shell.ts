// Claude's own sandbox cannot be narrowed, so its commands run in Codex's. Claude Code first holds each against
// the user's rules, and asks for leave. The bridge then runs it, and lets Claude Code run a line that prints the result.

import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { coversWholeFolder } from '../../access/access.ts';
import type { Settings } from '../../base/config.ts';
import { denied } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { randomHex } from '../../base/ids.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import { removeFile } from '../../base/removal.ts';
import { typedWord } from '../../base/shell-line.ts';
import type { Supervisor, Terms } from '../agent.ts';
import { locateCodex } from '../codex/locate.ts';
import { openSandboxRunner, type SandboxRunner } from '../codex/sandbox-runner.ts';
import { codexEnv, keylessEnv } from '../environment.ts';
import { CLAUDE_SECRETS } from './variables.ts';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const TIMED_OUT = 124;
/** Claude Code moves a longer output into a file that the delegate cannot read. */
const KEPT_BYTES_AT_EACH_END = 14_000;
/** $1 holds the folder in which the last command ended, and $2 this command, which may be too long for an argument. */
const SCRIPT =
  'bridge_note=$1 bridge_line=$(cat "$2"); shift 2; [ -f "$bridge_note" ] && cd "$(cat "$bridge_note")"; trap \'pwd > "$bridge_note"\' EXIT; eval "$bridge_line"';

/** No task downloads a Codex only for its sandbox. */
function withInstalledCodex(settings: Settings): Settings {
  return { ...settings, disableNpx: true };
}

/** The version of the Codex whose sandbox can serve. That of Windows does not run the Bash that Claude expects. */
export async function findLender(
  settings: Settings,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (process.platform === 'win32' || settings.unsandboxed) return undefined;
  const codex = await locateCodex(withInstalledCodex(settings), codexEnv(), signal).catch(
    () => undefined,
  );
  return codex?.version;
}

function shellProgram(): string {
  const { SHELL = '' } = process.env;
  const name = ['bash', 'zsh'].includes(basename(SHELL)) ? SHELL : 'bash';
  return findCommand(name, process.env)?.file ?? '/bin/sh';
}

class BothEnds {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private leftOut = 0;

  readonly add = (chunk: Buffer): void => {
    const room = KEPT_BYTES_AT_EACH_END - this.head.length;
    this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    const rest = Buffer.concat([this.tail, chunk.subarray(room)]);
    this.tail = rest.subarray(-KEPT_BYTES_AT_EACH_END);
    this.leftOut += rest.length - this.tail.length;
  };

  get text(): string {
    const gap = this.leftOut > 0 ? `\n[… ${this.leftOut} bytes left out …]\n` : '';
    return Buffer.concat([this.head, Buffer.from(gap), this.tail]).toString();
  }
}

export class LentShell {
  private count = 0;
  /** One command at a time, as in one shell. */
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly runner: SandboxRunner,
    private readonly terms: Terms,
    private readonly supervisor: Supervisor,
  ) {}

  /** Proves the sandbox. Throws a `BridgeError` where it cannot hold all of the task's limits. */
  static async open(
    terms: Terms,
    supervisor: Supervisor,
    secretFiles: string[],
  ): Promise<LentShell> {
    const { settings, taskId, chain, tuning } = terms;
    const passedOn = Object.entries(tuning.env ?? {}).filter(
      ([name]) => !CLAUDE_SECRETS.includes(name),
    );
    const commandEnv = { ...Object.fromEntries(passedOn), ...terms.commandEnv };
    const access = { ...terms.access, hidden: secretFiles };
    const runner = await openSandboxRunner(
      withInstalledCodex(settings),
      `${taskId}-shell`,
      access,
      {
        signal: supervisor.signal,
        onSpawn: supervisor.onSpawn,
        acceptUnenforced: (gap) => Promise.reject(denied(gap.message, gap.cure)),
        env: { ...keylessEnv(), ...chain, [TASK_TAG]: taskId },
        commandEnv,
        withTemp: access.writable.length > 0,
      },
    );
    // An old Codex hides only one file. Claude's own sandbox then serves, where it can.
    if (coversWholeFolder(access) && (runner.hidden?.length ?? 0) < secretFiles.length) {
      await runner.close();
      throw denied("This Codex cannot hide Claude's login.", 'Update Codex.');
    }
    const shell = new LentShell(runner, terms, supervisor);
    removeFile(shell.folderNote);
    return shell;
  }

  private get folderNote(): string {
    return join(this.terms.access.scratch?.temp ?? '', 'claude-cwd');
  }

  /** Gives the line that stands for the command. It has only builtins, so that no program of the project's can run in it. */
  run(command: string, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<string> {
    const running = this.queue.then(async () => {
      const output = new BothEnds();
      const script = join(dirname(this.folderNote), `claude-${randomHex(12)}.sh`);
      // The folder is the task's, which may have left a link there.
      writeFileSync(script, command, { flag: 'wx' });
      const shell = {
        file: shellProgram(),
        args: ['-c', SCRIPT, 'bash', this.folderNote, script],
      };
      const limitMs = Math.ceil(Math.min(timeoutMs, this.supervisor.remainingMs() + 1000));
      const startedAt = performance.now();
      const exitCode = await this.runner.run(shell, limitMs, output.add);
      removeFile(script);
      const isLate = exitCode === TIMED_OUT && performance.now() - startedAt >= limitMs;
      const file = join(this.terms.privateFolder, `output-${++this.count}.txt`);
      writeFileSync(
        file,
        output.text + (isLate ? `\nThe command was stopped after ${limitMs / 1000} s.` : ''),
        { mode: 0o600 },
      );
      return `printf '%s' "$(< ${typedWord(file)})"; (exit ${exitCode})`;
    });
    this.queue = running.catch(() => {});
    return running;
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
