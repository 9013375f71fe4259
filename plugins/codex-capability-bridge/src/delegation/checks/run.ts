// Runs a task's checks once, at one site.

import type { Terms } from '../../agents/agent.ts';
import { checkEnv, openSandboxRunner, type SandboxRunner } from '../../agents/check-sandbox.ts';
import { hasKind } from '../../base/errors.ts';
import { run } from '../../base/process.ts';
import { listSome } from '../../base/text.ts';
import type { CheckResult } from '../../tasks/result.ts';
import type { Store } from '../../tasks/store.ts';
import { inMirror, mirrorVariables } from '../../workspace/mirror-variables.ts';
import { createGrantedPaths } from '../../workspace/placeholders.ts';
import { createScratch } from '../../workspace/scratch/variables.ts';
import { commandEnvOf, type Plan } from '../plan/shape.ts';
import type { RunningTask } from '../run/running-task.ts';
import { digest, OutputBuffer } from './output.ts';
import { commandOf, notFound } from './program.ts';
import { mayLackRoom, type Refusal, refusalsIn } from './refusals.ts';
import { inlineChecksRefused, type PlannedCheck } from './resolve.ts';
import type { Site } from './site.ts';

const CHECK_TIMEOUT_MS = 10 * 60_000;
/** Codex ends a check at its deadline. This is for a Codex that does not. */
const SLACK_MS = 15_000;
const TIMED_OUT = 124;
const NOT_FOUND = 127;

export interface CheckRun {
  plan: Plan;
  terms: Terms;
  task: Pick<
    RunningTask,
    'signal' | 'onSpawn' | 'enterPhase' | 'append' | 'report' | 'warn' | 'recorder'
  >;
  store: Store;
}

export interface CheckRound {
  results: CheckResult[];
  /** What the sandbox refused to each failed check that it can be blamed for. */
  refusals: Refusal[];
  /** Whether a failed check may have needed to write more of the project. */
  lacksRoom: boolean;
  /** Why the checks had no loopback, where they had none. */
  limitation?: string;
}

function bareRunner({ terms, task }: CheckRun, site: Site): SandboxRunner {
  const env = { ...checkEnv(terms), ...(site.mirrored && mirrorVariables(site.mirrored)) };
  return {
    close: async () => {},
    async run([file = '', ...args], timeoutMs, onOutput) {
      const { signal, onSpawn } = task;
      const ended = await run(
        { file, args },
        { cwd: site.access.cwd, env, timeoutMs, signal, onSpawn, onOutput },
      );
      signal.throwIfAborted();
      onOutput(Buffer.from(ended.stderr + (ended.startError?.message ?? '')));
      return ended.stoppedBy ? TIMED_OUT : (ended.code ?? 1);
    },
  };
}

/** Codex's sandbox. Where there is none, only checks that the user has named may run. */
async function openSandbox(
  { plan, terms, task }: CheckRun,
  site: Site,
): Promise<SandboxRunner | undefined> {
  let reason = '"unsandboxed" is set';
  task.enterPhase('checks', 4 * SLACK_MS);
  try {
    const options = {
      signal: task.signal,
      onSpawn: task.onSpawn,
      env: checkEnv(terms),
      commandEnv: commandEnvOf({ ...site.access, isSandboxed: true }, site.mirrored),
      // A read-only caller has no shared temp folder to pass on.
      withTemp: terms.access.writable.length > 0 || !plan.inherited.limit,
    };
    if (!terms.settings.unsandboxed)
      return await openSandboxRunner(terms.settings, terms.taskId, site.access, options);
  } catch (error) {
    if (!hasKind(error, 'agent_unavailable')) throw error;
    reason = `there is none here: ${error.message.replace(/\.$/, '')}`;
  }
  if (plan.checks.some(({ id }) => !id)) throw inlineChecksRefused(reason);
  task.warn('checks_unsandboxed', `The checks ran outside Codex's sandbox, as ${reason}.`);
  return undefined;
}

/** Fails where inline checks could not run, before the turn has cost anything. */
export async function proveCheckSandbox(checks: CheckRun): Promise<void> {
  const access = { ...checks.terms.access, writable: [], scratch: undefined };
  const sandbox = await openSandbox(checks, { access });
  await sandbox?.close();
}

/** Gives the exit code, and the output masked but whole. */
async function runOne(
  check: PlannedCheck,
  runner: SandboxRunner,
  site: Site,
  { terms, task }: CheckRun,
): Promise<{ exitCode: number; output: string }> {
  const { checkTimeoutMs = CHECK_TIMEOUT_MS } = terms.settings;
  const { access, mirrored } = site;
  task.enterPhase('checks', checkTimeoutMs + SLACK_MS);
  task.report(`Running the check ${check.command.join(' ')}`);
  const argv = mirrored ? check.command.map((word) => inMirror(mirrored, word)) : check.command;
  const command = commandOf(
    argv,
    { ...process.env, ...(mirrored && mirrorVariables(mirrored)) },
    access.cwd,
  );
  if (!command) return { exitCode: NOT_FOUND, output: notFound(check.command[0] ?? '') };
  const buffer = new OutputBuffer();
  const startedAt = performance.now();
  const exitCode = await runner.run([command.file, ...command.args], checkTimeoutMs, (chunk) =>
    buffer.add(chunk),
  );
  const isLate = exitCode === TIMED_OUT && performance.now() - startedAt >= checkTimeoutMs;
  const ending = isLate
    ? `\nThe check was stopped after ${checkTimeoutMs / 1000} s ("checkTimeoutMs").`
    : '';
  return { exitCode, output: task.recorder.maskCheckOutput(buffer.text()) + ending };
}

export async function runChecks(checks: CheckRun, site: Site): Promise<CheckRound> {
  const { plan, task } = checks;
  const { access } = site;
  createGrantedPaths(access.writable.filter(({ isFile }) => !isFile));
  createScratch(access);
  const sandbox = plan.checks.some(({ sandboxed }) => sandboxed !== false)
    ? await openSandbox(checks, site)
    : undefined;
  for (const { code, message } of sandbox?.warnings ?? []) task.warn(code, message);
  const round: CheckRound = {
    results: [],
    refusals: [],
    lacksRoom: false,
    limitation: sandbox?.limitation,
  };
  try {
    for (const check of plan.checks) {
      const confined = check.sandboxed === false ? undefined : sandbox;
      const { exitCode, output } = await runOne(
        check,
        confined ?? bareRunner(checks, site),
        site,
        checks,
      );
      const passed = exitCode === 0;
      round.results.push({
        ...check,
        passed,
        exitCode,
        output: digest(output),
        ...(!confined && { sandboxed: false }),
      });
      if (passed || !confined) continue;
      round.refusals.push(...refusalsIn(output, access, round.limitation));
      round.lacksRoom ||= mayLackRoom(output);
    }
  } finally {
    await sandbox?.close();
  }
  const exempt = plan.checks
    .filter(({ sandboxed }) => sandboxed === false)
    .map(({ id }) => `"${id}"`);
  if (exempt.length > 0)
    task.warn(
      'checks_unsandboxed',
      `${listSome(exempt)} ran with no sandbox, as config.json says.`,
    );
  return round;
}
