import type { Terms } from '../../agents/agent.ts';
import { checkEnv, openSandboxRunner, type SandboxRunner } from '../../agents/check-sandbox.ts';
import { hasKind } from '../../base/errors.ts';
import { findCommand } from '../../base/executables.ts';
import { MIB } from '../../base/limits.ts';
import { run, withArgs } from '../../base/process.ts';
import { redact } from '../../base/redact.ts';
import { cutMiddle } from '../../base/text.ts';
import type { CheckResult } from '../../tasks/result.ts';
import { createGrantedPaths } from '../../workspace/placeholders.ts';
import type { Plan } from '../plan/shape.ts';
import type { RunningTask } from '../run/running-task.ts';
import { inlineChecksRefused, type PlannedCheck } from './resolve.ts';

const CHECK_TIMEOUT_MS = 10 * 60_000;
/** Codex ends a check at its deadline. This is for a Codex that does not. */
const SLACK_MS = 15_000;
const OUTPUT_CHARS = 6000;
const TIMED_OUT = 124;
const NOT_FOUND = 127;

export interface CheckRun {
  plan: Plan;
  terms: Terms;
  task: RunningTask;
}

export interface CheckRound {
  results: CheckResult[];
  /** Why the checks had no loopback, where they had none. */
  limitation?: string;
  /** A check names a program that is not on PATH. */
  lacksProgram: boolean;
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

function bareRunner(terms: Terms, task: RunningTask): SandboxRunner {
  return {
    close: async () => {},
    async run([file = '', ...args], timeoutMs, onOutput) {
      const { signal, onSpawn } = task;
      const ended = await run(
        { file, args },
        { cwd: terms.access.cwd, env: checkEnv(terms), timeoutMs, signal, onSpawn, onOutput },
      );
      signal.throwIfAborted();
      onOutput(Buffer.from(ended.stderr + (ended.startError?.message ?? '')));
      return ended.stoppedBy ? TIMED_OUT : (ended.code ?? 1);
    },
  };
}

/** Codex's sandbox. Where there is none, only checks that the user has named may run. */
async function openRunner({ plan, terms, task }: CheckRun): Promise<SandboxRunner> {
  let reason = '"unsandboxed" is set';
  task.enterPhase('checks', 4 * SLACK_MS);
  try {
    // A read-only caller has no temp folder to pass on.
    const withTemp = terms.access.writable.length > 0 || !plan.inherited.limit;
    const options = { signal: task.signal, onSpawn: task.onSpawn, env: checkEnv(terms), withTemp };
    if (!terms.settings.unsandboxed) {
      return await openSandboxRunner(terms.settings, terms.taskId, terms.access, options);
    }
  } catch (error) {
    if (!hasKind(error, 'agent_unavailable')) throw error;
    reason = `there is none here: ${error.message.replace(/\.$/, '')}`;
  }
  if (plan.checks.some(({ id }) => !id)) throw inlineChecksRefused(reason);
  task.warn('checks_unsandboxed', `The checks ran outside Codex's sandbox, as ${reason}.`);
  return bareRunner(terms, task);
}

async function runOne(
  check: PlannedCheck,
  runner: SandboxRunner,
  terms: Terms,
  task: RunningTask,
): Promise<CheckResult> {
  const { checkTimeoutMs = CHECK_TIMEOUT_MS, redactEmails } = terms.settings;
  const [program = '', ...args] = check.command;
  task.enterPhase('checks', checkTimeoutMs + SLACK_MS);
  task.report(`Running the check ${check.command.join(' ')}`);
  const found = findCommand(program, process.env, terms.access.cwd);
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

/** Fails where inline checks could not run, before the turn has cost anything. */
export async function proveCheckSandbox(run: CheckRun): Promise<void> {
  const access = { ...run.terms.access, writable: [] };
  const runner = await openRunner({ ...run, terms: { ...run.terms, access } });
  await runner.close();
}

export async function runChecks(run: CheckRun): Promise<CheckRound> {
  const { plan, terms, task } = run;
  createGrantedPaths(terms.access.writable.filter(({ isFile }) => !isFile));
  const runner = await openRunner(run);
  const results: CheckResult[] = [];
  try {
    for (const check of plan.checks) results.push(await runOne(check, runner, terms, task));
  } finally {
    await runner.close();
  }
  const { limitation } = runner;
  task.append({ type: 'checks', checks: results });
  if (limitation) task.warn('checks_no_loopback', `Checks had no loopback, because ${limitation}.`);
  const isMissing = (program = ''): boolean =>
    !/[\\/]/.test(program) && !findCommand(program, process.env);
  return {
    results,
    limitation,
    lacksProgram: plan.checks.some(({ command }) => isMissing(command[0])),
  };
}
