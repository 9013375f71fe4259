// Runs a task's checks once, at one site.

import { join } from 'node:path';
import { type Access, onlyReading } from '../../access/access.ts';
import { deniedToChecks } from '../../access/denials/committed.ts';
import { createScratch } from '../../access/scratch/variables.ts';
import type { Supervisor } from '../../agents/agent.ts';
import { openSandboxRunner, type SandboxRunner } from '../../agents/check-sandbox.ts';
import type { Env, Settings } from '../../base/config.ts';
import { hasKind, type Warning } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { run } from '../../base/process.ts';
import { listSome } from '../../base/text.ts';
import { waits } from '../../base/waits.ts';
import { withLoans } from '../../checkout/loans.ts';
import { createGrantedPaths } from '../../checkout/placeholders.ts';
import { inMirror, mirrorVariables } from '../../checkout/variables.ts';
import { commandOf, environmentsOf, notFound } from '../../plan/check-program.ts';
import {
  checksGap,
  inlineChecksRefused,
  isConfined,
  type PlannedCheck,
  setupRefused,
} from '../../plan/checks.ts';
import { commandEnvOf } from '../../plan/shape.ts';
import type { Store } from '../../tasks/store.ts';
import { seedBuildFolders } from './cmake.ts';
import { countsIn } from './counts.ts';
import { denialsBehind } from './denied-reads.ts';
import type { CheckOutcome, CheckRound } from './outcome.ts';
import { digest, OutputBuffer } from './output.ts';
import { refusalsIn } from './refusals.ts';
import type { Site } from './site.ts';

const CHECK_TIMEOUT_MS = 10 * 60_000;
/** Codex ends a check at its deadline. This is for a Codex that does not. */
const SLACK_MS = 15_000;
const TIMED_OUT = 124;
const NOT_FOUND = 127;

/** What checks need of whoever runs them. */
interface CheckControl
  extends Pick<Supervisor, 'signal' | 'onSpawn' | 'enterPhase' | 'acceptUnenforced'> {
  report(what: string): void;
  warn(code: Warning['code'], message: string): void;
  mask(output: string): string;
}

/** Some checks, and all that they run under. They need no agent. */
export interface CheckRun {
  /** Names their scratch, and tags their processes. */
  id: string;
  checks: PlannedCheck[];
  settings: Settings;
  store: Store;
  access: Access;
  projectRoot: string;
  /** The same in the user's folder. */
  usersProject: string;
  /** Where the work lies in one. */
  worktreeId?: string;
  env: Env;
  hasSharedTemp: boolean;
  mayGetNetwork?: boolean;
  /** The task is meant to change what its tests expect. */
  changesTests?: boolean;
  /** The files that the work has deleted. What was built of them is not lent to a copy. */
  deleted?: string[];
  control: CheckControl;
}

/** Ends what the checks have left running. */
export type Sweep = () => Promise<void>;

/** Nothing that a further run warns of is about the work. */
export function quietly(run: CheckRun): CheckRun {
  return { ...run, control: { ...run.control, warn() {} } };
}

/** What leads the checks, and the Python environments that they name, into a copy. */
function siteVariables(checks: PlannedCheck[], { access, mirrored }: Site): Record<string, string> {
  if (!mirrored) return {};
  const environments = checks.flatMap(({ command }) => environmentsOf(command, access.cwd));
  return mirrorVariables(mirrored, environments);
}

function bareRunner({ checks, control, env: shared }: CheckRun, site: Site): SandboxRunner {
  const env = { ...shared, ...siteVariables(checks, site) };
  return {
    close: async () => {},
    async run(command, timeoutMs, onOutput) {
      const { signal, onSpawn } = control;
      const ended = await run(command, {
        cwd: command.cwd ?? site.access.cwd,
        env: { ...env, ...command.env },
        timeoutMs,
        signal,
        onSpawn,
        onOutput,
      });
      signal.throwIfAborted();
      onOutput(Buffer.from(ended.stderr + (ended.startError?.message ?? '')));
      return ended.stoppedBy ? TIMED_OUT : (ended.code ?? 1);
    },
  };
}

/** Codex's sandbox. Where there is none, only checks that the user has named may run. */
async function openSandbox(
  { id, checks, settings, env, hasSharedTemp, control }: CheckRun,
  site: Site,
): Promise<SandboxRunner | undefined> {
  const denied = deniedToChecks(site.access.denied);
  let reason = '"unsandboxed" is set';
  control.enterPhase('checks', 2 * waits().startupMs);
  try {
    const options = {
      signal: control.signal,
      onSpawn: control.onSpawn,
      acceptUnenforced: control.acceptUnenforced,
      env,
      commandEnv: commandEnvOf({ ...site.access, isSandboxed: true }, siteVariables(checks, site)),
      withTemp: hasSharedTemp,
    };
    const access = { ...site.access, denied };
    if (!settings.unsandboxed) return await openSandboxRunner(settings, id, access, options);
  } catch (error) {
    if (!hasKind(error, 'agent_unavailable')) throw error;
    reason = `there is none here: ${error.message.replace(/\.$/, '')}`;
  }
  if (checks.some((check) => !check.id)) throw inlineChecksRefused(reason);
  // With "unsandboxed", the plan has asked already.
  if (denied.length > 0 && !settings.unsandboxed) {
    await control.acceptUnenforced(checksGap(denied, reason));
  }
  control.warn('checks_unsandboxed', `The checks ran outside the sandbox, as ${reason}.`);
  return undefined;
}

/** Fails where inline checks could not run, before the turn has cost anything. */
export async function proveCheckSandbox(checkRun: CheckRun): Promise<void> {
  const access = { ...onlyReading(checkRun.access), network: checkRun.access.network };
  const sandbox = await openSandbox(checkRun, { access });
  await sandbox?.close();
}

/** Gives the exit code, and the output masked but whole. */
async function runOne(
  check: PlannedCheck,
  runner: SandboxRunner,
  site: Site,
  { settings, control }: CheckRun,
  activity: string,
): Promise<{ exitCode: number; output: string }> {
  const { checkTimeoutMs = CHECK_TIMEOUT_MS } = settings;
  const { access, mirrored } = site;
  control.enterPhase('checks', Math.min(checkTimeoutMs + SLACK_MS, LIMITS.timerMs));
  control.report(`${activity} ${check.command.join(' ')}`);
  const cwd = join(access.cwd, check.folder ?? '.');
  const argv = mirrored ? check.command.map((word) => inMirror(mirrored, word)) : check.command;
  const command = commandOf(
    argv,
    { ...process.env, ...(mirrored && mirrorVariables(mirrored)) },
    cwd,
  );
  if (!command) return { exitCode: NOT_FOUND, output: notFound(check.command[0] ?? '') };
  const buffer = new OutputBuffer();
  const startedAt = performance.now();
  const exitCode = await runner.run({ ...command, cwd }, checkTimeoutMs, (chunk) =>
    buffer.add(chunk),
  );
  const isLate = exitCode === TIMED_OUT && performance.now() - startedAt >= checkTimeoutMs;
  const ending = isLate
    ? `\nThe check was stopped after ${checkTimeoutMs / 1000} s ("checkTimeoutMs").`
    : '';
  return { exitCode, output: control.mask(buffer.text()) + ending };
}

/** With no `sandbox`, the check runs bare, and nothing can have been refused. */
async function outcomeOfRun(
  check: PlannedCheck,
  sandbox: SandboxRunner | undefined,
  site: Site,
  checkRun: CheckRun,
  activity = 'Running the check',
): Promise<CheckOutcome> {
  const runner = sandbox ?? bareRunner(checkRun, site);
  const { exitCode, output } = await runOne(check, runner, site, checkRun, activity);
  const result = { ...check, passed: exitCode === 0, exitCode, output: digest(output) };
  const plain: CheckOutcome = { check, result, refusals: [], counts: countsIn(output) };
  if (!sandbox) return { ...plain, result: { ...result, sandboxed: false } };
  if (result.passed) return plain;
  return {
    ...plain,
    refusals: refusalsIn(output, site, sandbox),
    suspects: denialsBehind(output, site),
  };
}

/** One that fails shows in the check that needs its folder. */
async function setUpBuildFolders(
  run: CheckRun,
  site: Site,
  sandbox?: SandboxRunner,
): Promise<void> {
  if (!site.mirrored) return;
  const commands = run.checks.map(({ command }) => command);
  for (const command of seedBuildFolders(site.mirrored, site.access, commands))
    await runOne({ command }, sandbox ?? bareRunner(run, site), site, run, 'Setting up with');
}

/** Readies a new copy for an agent. Gives the first of `commands` that fails. */
export async function runSetup(
  run: CheckRun,
  site: Site,
  commands: string[][],
): Promise<CheckOutcome | undefined> {
  createScratch(site.access);
  const checks = commands.map((command) => ({ command }));
  const sandbox = await openSandbox({ ...quietly(run), checks: [] }, site);
  if (!sandbox && commands.length > 0) throw setupRefused('there is none here');
  if (!sandbox) return undefined;
  try {
    await setUpBuildFolders(run, site, sandbox);
    for (const check of checks) {
      const outcome = await outcomeOfRun(check, sandbox, site, run, 'Setting up with');
      if (!outcome.result.passed) return outcome;
    }
    return undefined;
  } finally {
    await sandbox.close();
  }
}

export async function runChecks(checkRun: CheckRun, site: Site): Promise<CheckRound> {
  const { checks, control } = checkRun;
  const { access, mirrored, loans } = site;
  createGrantedPaths(access.writable.filter(({ isFile }) => !isFile));
  createScratch(access);
  const sandbox = checks.some(isConfined) ? await openSandbox(checkRun, site) : undefined;
  const outcomes: CheckOutcome[] = [];
  try {
    await setUpBuildFolders(checkRun, site, sandbox);
    for (const check of checks) {
      const confining = isConfined(check) ? sandbox : undefined;
      const runIt = (): Promise<CheckOutcome> => outcomeOfRun(check, confining, site, checkRun);
      outcomes.push(
        await (confining && mirrored && loans ? withLoans(mirrored, loans, runIt) : runIt()),
      );
    }
  } finally {
    await sandbox?.close();
  }
  const exempt = checks.filter((check) => !isConfined(check)).map(({ id }) => `"${id}"`);
  if (exempt.length > 0) {
    const message = `${listSome(exempt)} ran with no sandbox, as config.json says.`;
    control.warn('checks_unsandboxed', message);
  }
  const { limitation, hidden } = sandbox ?? {};
  return { outcomes, limitation, hidden };
}
