import { AGENTS } from '../../../agents/registry.ts';
import type { Flags } from '../../../base/config.ts';
import type { Warning } from '../../../base/errors.ts';
import type { AgentName } from '../../../base/product.ts';
import { resultOf, waitFor } from '../../../jobs/query/tasks.ts';
import { submit } from '../../../jobs/submit.ts';
import type { Caller, TaskRequest } from '../../../kinds/request.ts';
import { failedWith, type TaskResult, withWarning } from '../../../tasks/result.ts';
import { OTHER_AGENT } from '../../compat-settings/foreign.ts';
import { loadSettings } from '../../settings.ts';

const LOOK_AGAIN_MS = 100;

/** A task in a worker, once its agent has opened a thread or failed to. The start-up deadlines bound this wait. */
async function pastStart(result: TaskResult, { store, host }: Caller): Promise<TaskResult> {
  let latest = result;
  while (latest.taskId && latest.status === 'running' && !latest.threadId && !host.signal.aborted) {
    latest = resultOf(store, await waitFor(store, latest.taskId, LOOK_AGAIN_MS, host));
  }
  return latest;
}

function neverStarted(
  request: TaskRequest,
  { failure, threadId, usage, answer, changedFiles }: TaskResult,
): boolean {
  const didWork = threadId !== request.threadId || usage || answer || changedFiles?.length;
  return failure?.kind === 'agent_unavailable' && !didWork;
}

/** Submits the task to `agent`. Only if that never started, submits it to the other one, which is authorised afresh. */
export async function submitWithFallback(
  agent: AgentName,
  requestFor: (agent: AgentName) => TaskRequest,
  caller: Caller,
  flags: Flags,
): Promise<TaskResult> {
  const request = requestFor(agent);
  const first = await pastStart(await submit(request, caller), caller);
  if (!neverStarted(request, first)) return first;

  const other = OTHER_AGENT[agent];
  if (!caller.settings.agents.includes(other)) {
    const message = `No fallback: this bridge may not call ${AGENTS[other].label}. The user can start it with --agents codex,claude.`;
    return withWarning(first, { code: 'fallback', message });
  }
  const message = `Fallback to ${AGENTS[other].label}, because ${AGENTS[agent].label} never started: ${first.failure?.message}`;
  const second = requestFor(other);
  const warnings: Warning[] = [{ code: 'fallback', message }, ...(second.warnings ?? [])];
  return submit({ ...second, warnings }, { ...caller, settings: loadSettings(flags, other) }).catch(
    (error) => {
      caller.host.signal.throwIfAborted();
      return { ...failedWith(error), warnings };
    },
  );
}
