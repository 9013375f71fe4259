// Checks run in Codex's sandbox, whichever agent did the work.

import type { Env } from '../base/config.ts';
import { TASK_TAG } from '../base/process-tree.ts';
import type { Terms } from './agent.ts';
import { AGENTS } from './registry.ts';

export { openSandboxRunner, PIPES_BLOCKED, type SandboxRunner } from './codex/sandbox-runner.ts';

/** A check is the project's code, and gets no agent's keys. */
export function checkEnv({ chain, taskId }: Pick<Terms, 'chain' | 'taskId'>): Env {
  const allowed = Object.values(AGENTS).map((agent) => agent.env());
  const shared = Object.entries(process.env).filter(([name]) =>
    allowed.every((env) => name in env),
  );
  return { ...Object.fromEntries(shared), ...chain, [TASK_TAG]: taskId };
}
