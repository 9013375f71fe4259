import { isDeepStrictEqual } from 'node:util';
import { type DenialGap, type DeniedPath, ruleTexts } from '../access/denials/rules.ts';
import { configFileIn, type Settings } from '../base/config.ts';
import { type BridgeError, denied, invalid } from '../base/errors.ts';
import { advise, DOCTOR, option } from '../base/next.ts';
import { listSome } from '../base/text.ts';
import type { TaskRequest } from '../kinds/request.ts';

export interface PlannedCheck {
  id?: string;
  command: string[];
  /** False only where the user's own config says so. */
  sandboxed?: boolean;
  /** From the working folder, for the check of a task that had another one. */
  folder?: string;
}

export function isConfined({ sandboxed }: PlannedCheck): boolean {
  return sandboxed !== false;
}

type CheckTerms = Pick<TaskRequest, 'checks' | 'checkIds' | 'repairRounds'>;

/** A follow-up keeps its thread's checks, unless it gives either list. */
export function checkTermsOf(request: TaskRequest, earlier: CheckTerms = {}): CheckTerms {
  const { checks, checkIds } = request.checks || request.checkIds ? request : earlier;
  const hasChecks = !!checks?.length || !!checkIds?.length;
  return {
    checks,
    checkIds,
    repairRounds: request.repairRounds ?? (hasChecks ? earlier.repairRounds : undefined),
  };
}

export function resolveChecks(
  { checks = [], checkIds = [], repairRounds }: CheckTerms,
  settings: Settings,
): PlannedCheck[] {
  const named = checkIds.map((id): PlannedCheck => {
    const check = Object.hasOwn(settings.checks, id) && settings.checks[id];
    if (Array.isArray(check)) return { id, command: check };
    if (check)
      return { id, command: check.command, ...(check.sandbox === false && { sandboxed: false }) };
    const known = listSome(Object.keys(settings.checks)) || 'none';
    throw invalid(
      `There is no check named "${id}". The named checks are: ${known}.`,
      `The user can define it under "checks" in ${configFileIn(settings.home)}.`,
    );
  });
  if (checks.some(([program]) => !program?.trim())) {
    throw invalid('A check has no program.', 'Give each check as argv, such as ["npm","test"].');
  }
  if (checks.length > 0 && settings.unsandboxed) throw inlineChecksRefused('"unsandboxed" is set');
  if (repairRounds && checks.length + named.length === 0) {
    throw invalid(
      '"repairRounds" has nothing to repair.',
      'Add "checks" or "checkIds", or leave it out.',
    );
  }
  return [...checks.map((command) => ({ command })), ...named];
}

export function inlineChecksRefused(reason: string): BridgeError {
  return denied(
    `Inline "checks" run only inside Codex's sandbox, and ${reason}.`,
    advise`Use ${option('checkIds')}, which the user names in the bridge's config.json, or run ${DOCTOR}.`,
  );
}

/** For named checks that would run with no sandbox. */
export function checksGap(paths: DeniedPath[], reason: string): DenialGap {
  return {
    message: `The checks could read what ${listSome(ruleTexts(paths))} denies. They need Codex's sandbox, and ${reason}.`,
    cure: 'Install Codex, or mend its sandbox as doctor says.',
  };
}

/** The commands for a new worktree. A thread keeps them for its next one. */
export function resolveSetup(
  request: TaskRequest,
  earlier: Pick<TaskRequest, 'setup'> = {},
  { isolation, taskId }: { isolation?: { id: string }; taskId: string },
  settings: Settings,
): string[][] {
  const setup = request.setup ?? earlier.setup ?? [];
  if (setup.length === 0) return [];
  if (isolation?.id !== taskId) {
    if (isDeepStrictEqual(setup, earlier.setup)) return [];
    const cure = isolation
      ? 'Have the agent run them, or start a new task.'
      : advise`Add ${option('isolate')}, or run them yourself.`;
    throw invalid('"setup" runs only in a new worktree, and this turn gets none.', cure);
  }
  if (setup.some(([program]) => !program?.trim()))
    throw invalid(
      'A command of "setup" has no program.',
      'Give each as argv, such as ["npm","ci"].',
    );
  if (settings.unsandboxed) throw setupRefused('"unsandboxed" is set');
  return setup;
}

export function setupRefused(reason: string): BridgeError {
  return denied(
    `"setup" runs only inside Codex's sandbox, and ${reason}.`,
    advise`Leave it out, or run ${DOCTOR}.`,
  );
}
