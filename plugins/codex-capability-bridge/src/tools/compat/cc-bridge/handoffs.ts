import { AGENTS } from '../../../agents/registry.ts';
import type { Flags } from '../../../base/config.ts';
import type { AgentName } from '../../../base/product.ts';
import { object } from '../../../base/schema.ts';
import { cancelTask, openTask, resultOf } from '../../../jobs/query/tasks.ts';
import { submit } from '../../../jobs/submit.ts';
import type { Caller, TaskRequest } from '../../../kinds/request.ts';
import type { TaskResult } from '../../../tasks/result.ts';
import { jsonReply } from '../../compat-settings/foreign.ts';
import { taskId } from '../../options.ts';
import { defineTool, type Outcome, type Reply, type Tool } from '../../tool.ts';
import { continueSession, placeOf, projectDir, TOOLSET } from './base-request.ts';
import { type Contract, contractSchema, requestFor } from './contract.ts';
import { submitWithFallback } from './fallback.ts';
import { handoffResult, noteOn, stateOf, withFacts } from './handoff-result.ts';

interface Handoff {
  request: Contract;
  project_dir?: string;
  continue_session?: boolean;
  background?: boolean;
}

async function handOff(
  agent: AgentName,
  args: Handoff,
  caller: Caller,
  flags: Flags,
): Promise<TaskResult> {
  const place = await placeOf(args.project_dir, caller);
  const requestOf = (chosen: AgentName): TaskRequest => ({
    ...requestFor(chosen, args.request, place, !!args.continue_session, caller),
    background: args.background,
  });
  const submitted = args.request.allow_fallback
    ? submitWithFallback(agent, requestOf, caller, flags)
    : submit(requestOf(agent), caller);
  return withFacts(await submitted, caller);
}

/** Without a task, the id was wrong or its record could not be read. */
function jobState(outcome: Outcome): { state: string; note: string } {
  return { state: outcome.taskId ? stateOf(outcome) : 'unknown', note: noteOn(outcome) };
}

function startReply(outcome: Outcome, args?: unknown): Reply {
  const { taskId: id, status, warnings = [] } = outcome;
  const note = noteOn(outcome);
  if (status !== 'running')
    return jsonReply({ handoff_id: id, state: id ? stateOf(outcome) : 'failed', note }, !args);
  return jsonReply({ handoff_id: id, state: 'running', ...(warnings.length > 0 && { note }) });
}

export function handoffTools(agent: AgentName): Tool[] {
  const shared = { toolset: TOOLSET, agent } as const;
  const byId = object({ handoff_id: taskId });
  return [
    defineTool({
      ...shared,
      name: `${agent}_handoff`,
      effect: 'write',
      description: `Hand ${AGENTS[agent].label} a task under a contract. Its sandbox holds it to the scope, and the bridge measures the changed files and runs the checks.`,
      input: object({
        request: contractSchema,
        project_dir: projectDir,
        continue_session: continueSession,
      }),
      run: (args, caller, flags) => handOff(agent, args, caller, flags),
      present: (outcome, args, caller) =>
        outcome.status === 'running'
          ? jsonReply({ handoff_id: outcome.taskId, ...jobState(outcome) })
          : jsonReply(handoffResult(outcome, agent, caller), !args),
    }),
    defineTool<Handoff>({
      ...shared,
      name: `${agent}_handoff_async`,
      effect: 'write',
      description: `As ${agent}_handoff, but it returns a handoff_id at once. The task outlives this session.`,
      input: object({ request: contractSchema, project_dir: projectDir }),
      run: (args, caller, flags) => handOff(agent, { ...args, background: true }, caller, flags),
      present: startReply,
    }),
    defineTool({
      ...shared,
      name: `${agent}_handoff_status`,
      effect: 'read',
      isFree: true,
      description: "Get a handoff's state and latest activity.",
      input: byId,
      async run({ handoff_id: id }, caller) {
        const record = await openTask(caller, id);
        const { lastActivity, durationMs = 0 } = record.result;
        const updatedAt =
          lastActivity?.at ?? new Date(Date.parse(record.createdAt) + durationMs).toISOString();
        return { ...record.result, updatedAt };
      },
      present: (outcome, args) =>
        jsonReply({ ...jobState(outcome), updated_at: outcome.updatedAt ?? null }, !args),
    }),
    defineTool({
      ...shared,
      name: `${agent}_handoff_result`,
      effect: 'read',
      isFree: true,
      description: "Get a handoff's result, or its state while it has none.",
      input: byId,
      run: async ({ handoff_id: id }, caller) =>
        withFacts(resultOf(caller.store, await openTask(caller, id)), caller),
      present(outcome, args, caller) {
        const job = jobState(outcome);
        const hasResult = !['unknown', 'running', 'interrupted'].includes(job.state);
        return jsonReply(hasResult ? handoffResult(outcome, agent, caller) : job, !args);
      },
    }),
    defineTool({
      ...shared,
      name: `${agent}_handoff_cancel`,
      effect: 'control',
      isFree: true,
      onlyStops: true,
      description:
        'Stop a running handoff. What it has done is kept. One that has ended keeps its state.',
      input: byId,
      run: ({ handoff_id: id }, caller) => cancelTask(caller, id),
      present: (outcome, args) =>
        jsonReply({ handoff_id: outcome.taskId, ...jobState(outcome) }, !args),
    }),
  ];
}
