// Checks run in Codex's sandbox, whichever agent did the work.

import type { Env } from '../base/config.ts';
import { TASK_TAG } from '../base/process-tree.ts';
import type { Terms } from './agent.ts';
import { keylessEnv } from './environment.ts';

export { openSandboxRunner, PIPES_BLOCKED, type SandboxRunner } from './codex/sandbox-runner.ts';

export function checkEnv({ chain, taskId }: Pick<Terms, 'chain' | 'taskId'>): Env {
  return { ...keylessEnv(), ...chain, [TASK_TAG]: taskId };
}
