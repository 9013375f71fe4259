import type { Turn } from '../../agents/agent.ts';
import { openSandboxRunner, type SandboxRunner } from '../../agents/codex/sandbox-runner.ts';
import { claudeEnv, codexEnv } from '../../agents/environment.ts';
import { hasKind, type Warning } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { MIB } from '../../base/limits.ts';
import { run, withArgs } from '../../base/process.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import { redact } from '../../base/redact.ts';
import { cutMiddle } from '../../base/text.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { createGrantedPaths } from '../../workspace/placeholders.ts';
import { inlineChecksRefused, type PlannedCheck } from '../plan/inputs.ts';
import type { Plan } from '../plan/plan.ts';
import type { RunningTask } from '../run/running-task.ts';

const CHECK_TIMEOUT_MS = 10 * 60_000;
/** Codex ends a check at its deadline. This is for a Codex that does not. */
const SLACK_MS = 15_000;
const OUTPUT_CHARS = 6000;
const [TIMED_OUT, NOT_FOUND] = [124, 127];

export interface CheckRound {
  results: CheckResult[];
  /** Why the checks had no loopback, where they had none. */
  limitation?: string;
  warnings: Warning[];
}

/** Holds the first and the last MiB of an output. */
class OutputEnds {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private bytes = 0;
  private tailBytes = 0;

  add(chunk: Buffer): void {
    const isHead = this.bytes < MIB;
    this.bytes += chunk.length;
    (isHead ? this.head : this.tail).push(chunk);
    if (!isHead) this.tailBytes += chunk.length;
    while (this.tail.length > 1 && this.tailBytes > MIB)
      this.tailBytes -= this.tail.shift()?.length ?? 0;
  }

  text(): string {
    return Buffer.concat([...this.head, ...this.tail]).toString();
  }
}

/** A check is the project's code, and gets neither agent's keys. */
function checkEnv({ chain, taskId }: Turn): Record<string, string | undefined> {
  const [forCodex, forClaude] = [codexEnv(), claudeEnv()];
  const shared = Object.entries(forCodex).filter(([name]) => name in forClaude);
  return { ...Object.fromEntries(shared), ...chain, [TASK_TAG]: taskId };
}

function bareRunner(turn: Turn, task: RunningTask): SandboxRunner {
  return {
    close: async () => {},
    async run([file = '', ...args], timeoutMs, onOutput) {
      const { signal, onSpawn } = task;
      const ended = await run(
        { file, args },
        { cwd: turn.access.cwd, env: checkEnv(turn), timeoutMs, signal, onSpawn, onOutput },
      );
      signal.throwIfAborted();
      onOutput(Buffer.from(ended.stderr + (ended.startError?.message ?? '')));
      return ended.stoppedBy ? TIMED_OUT : (ended.code ?? 1);
    },
  };
}

/** Codex's sandbox. Where there is none, only checks that the user has named may run. */
export async function openRunner(
  plan: Plan,
  turn: Turn,
  task: RunningTask,
): Promise<{ runner: SandboxRunner; warnings: Warning[] }> {
  let reason = '"unsandboxed" is set';
  task.enterPhase('checks', 4 * SLACK_MS);
  try {
    // A read-only caller has no temp folder to pass on.
    const withTemp = turn.access.writable.length > 0 || !plan.inherited.limit;
    const options = { signal: task.signal, onSpawn: task.onSpawn, env: checkEnv(turn), withTemp };
    if (!turn.settings.unsandboxed) {
      return {
        runner: await openSandboxRunner(turn.settings, turn.taskId, turn.access, options),
        warnings: [],
      };
    }
  } catch (error) {
    if (!hasKind(error, 'agent_unavailable')) throw error;
    reason = `there is none here: ${error.message.replace(/\.$/, '')}`;
  }
  if (plan.checks.some(({ id }) => !id)) throw inlineChecksRefused(reason);
  return {
    runner: bareRunner(turn, task),
    warnings: [
      {
        code: 'checks_unsandboxed',
        message: `The checks ran outside Codex's sandbox, as ${reason}.`,
      },
    ],
  };
}

async function runOne(
  check: PlannedCheck,
  runner: SandboxRunner,
  turn: Turn,
  task: RunningTask,
): Promise<CheckResult> {
  const { checkTimeoutMs = CHECK_TIMEOUT_MS, redactEmails } = turn.settings;
  const [program = '', ...args] = check.command;
  task.enterPhase('checks', checkTimeoutMs + SLACK_MS);
  task.report(`Running the check ${check.command.join(' ')}`);
  const found = findCommand(program, process.env, turn.access.cwd);
  if (!found) {
    const hint = /\s/.test(program)
      ? ' A check is argv, not a shell line: write ["npm","test"].'
      : '';
    return {
      ...check,
      passed: false,
      exitCode: NOT_FOUND,
      output: `The program "${program}" was not found.${hint}`,
    };
  }
  const output = new OutputEnds();
  const command = withArgs(found, ...args);
  const startedAt = performance.now();
  const exitCode = await runner.run([command.file, ...command.args], checkTimeoutMs, (chunk) =>
    output.add(chunk),
  );
  const isLate = exitCode === TIMED_OUT && performance.now() - startedAt >= checkTimeoutMs;
  const ending = isLate
    ? `\nThe check was stopped after ${checkTimeoutMs / 1000} s ("checkTimeoutMs").`
    : '';
  return {
    ...check,
    passed: exitCode === 0,
    exitCode,
    output: cutMiddle(redact(output.text(), redactEmails), OUTPUT_CHARS) + ending,
  };
}

export async function runChecks(plan: Plan, turn: Turn, task: RunningTask): Promise<CheckRound> {
  createGrantedPaths(turn.access.writable.filter(({ isFile }) => !isFile));
  const { runner, warnings } = await openRunner(plan, turn, task);
  try {
    const results: CheckResult[] = [];
    for (const check of plan.checks) results.push(await runOne(check, runner, turn, task));
    return { results, limitation: runner.limitation, warnings };
  } finally {
    await runner.close();
  }
}
