import { isAbsolute } from 'node:path';
import { invalid, warningIf } from '../../../base/errors.ts';
import type { AgentName } from '../../../base/product.ts';
import { flag, optional, withDefault, word } from '../../../base/schema.ts';
import type { Caller, TaskRequest } from '../../../kinds/request.ts';
import { newestFirst } from '../../../tasks/record.ts';
import type { Store } from '../../../tasks/store.ts';
import { toolVariables } from '../../compat-settings/cc-bridge.ts';

export const TOOLSET = 'cc-bridge';
export const TIMEOUT = { min: 10, max: 1800, usual: 300 };
export const REPORT_CHARS = { min: 500, max: 50_000 };

// As in cc-bridge, the schema lets it be left out and the handler does not.
export const projectDir = optional(
  word({ allowBlank: true }),
  'Required: the absolute path of the project folder.',
);
export const continueSession = withDefault(
  flag(),
  false,
  "Continue this agent's last session in this folder.",
);

export interface Place {
  cwd: string;
  projectRoot: string;
}

export async function placeOf(folder: string | undefined, caller: Caller): Promise<Place> {
  if (!folder || !isAbsolute(folder)) {
    throw invalid(
      folder?.trim()
        ? `"project_dir" must be an absolute path, not "${folder}".`
        : '"project_dir" is required.',
      'Give the absolute path of the project folder.',
    );
  }
  if (toolVariables(process.env).listsRoots)
    await caller.roots.requireListed(folder, 'CC_BRIDGE_ALLOWED_ROOTS');
  return caller.roots.workingFolder(folder);
}

function lastSession(agent: AgentName, cwd: string, store: Store): string | undefined {
  return store
    .ids()
    .flatMap((taskId) => store.tryRead(taskId) ?? [])
    .filter((record) => record.cwd === cwd && record.callerData?.toolset === TOOLSET)
    .filter(
      ({ result }) => result.agent === agent && result.threadId && result.status !== 'running',
    )
    .sort(newestFirst)[0]?.result.threadId;
}

/** What the free-text tools and the handoffs ask for alike. */
export function baseRequest(
  agent: AgentName,
  { cwd }: Place,
  continues: boolean,
  { store }: Caller,
): Omit<TaskRequest, 'task'> & Required<Pick<TaskRequest, 'warnings' | 'callerData'>> {
  const threadId = continues ? lastSession(agent, cwd, store) : undefined;
  const message = 'There was no session to continue in this folder, so a new one began.';
  return {
    agent,
    cwd,
    threadId,
    model: toolVariables(process.env).models[agent],
    network: false,
    warnings: warningIf(continues && !threadId, 'new_session', message),
    callerData: { toolset: TOOLSET },
  };
}
