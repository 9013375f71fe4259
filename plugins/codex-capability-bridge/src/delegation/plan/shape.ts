import type { Terms, TurnInput } from '../../agents/agent.ts';
import type { Warning } from '../../base/errors.ts';
import { realPath, relativePath } from '../../base/paths.ts';
import type { AgentName } from '../../base/product.ts';
import type { JsonObject } from '../../base/schema.ts';
import { paragraphs } from '../../base/text.ts';
import type { ThreadDefaults } from '../../tasks/record.ts';
import type { TaskResult } from '../../tasks/result.ts';
import type { Access } from '../../workspace/access.ts';
import type { PlannedCheck } from '../checks/resolve.ts';
import type { PlannedKind } from '../kinds/registry.ts';
import type { Isolation } from '../run/isolated-work.ts';
import { scopeNote } from './briefing.ts';
import { chainVariables, type Inherited } from './inheritance.ts';

/** An authorised task. It is plain JSON, so that a worker can be handed it. */
export interface Plan {
  agent: AgentName;
  /** The lock and the worktree can still narrow `terms.access`. */
  terms: Omit<Terms, 'chain' | 'commandEnv'>;
  /** Of the first turn. */
  input: TurnInput;
  title: string;
  /** The user's folder. The agent works in `terms.access.cwd`, which differs under isolation. */
  cwd: string;
  thread: ThreadDefaults;
  timeoutMs: number;
  /** Neither the request nor the settings chose it. */
  hasDefaultTimeout: boolean;
  isolation?: Isolation;
  checks: PlannedCheck[];
  repairRounds: number;
  kinds: PlannedKind[];
  outputPath?: string;
  hasFullAccess: boolean;
  /** Whether a request to leave the sandbox may go to the user. */
  mayAskUser: boolean;
  /** Rather than wait for the project's lock, the task gives up its grant. */
  yieldsGrant: boolean;
  inherited: Inherited;
  warnings: Warning[];
  callerData?: JsonObject;
}

/** The terms as the agent gets them, under the access that the task really has. */
export function termsOf({ terms, inherited }: Plan, access: Access = terms.access): Terms {
  const self = { home: realPath(terms.settings.home), taskId: terms.taskId };
  const notes = paragraphs([scopeNote(access), terms.notes]);
  return {
    ...terms,
    access,
    notes,
    commandEnv: {},
    chain: chainVariables(inherited, self, access),
  };
}

export function grantOf({ cwd, writable, network }: Access): TaskResult['grant'] {
  return { writablePaths: writable.map(({ path }) => relativePath(cwd, path)), network };
}

/** What is known of a task before it starts. */
export function plannedFields({ agent, cwd, terms, warnings }: Plan): Partial<TaskResult> {
  const { threadId, model, access } = terms;
  return { threadId, agent, model, cwd, grant: grantOf(access), warnings };
}
