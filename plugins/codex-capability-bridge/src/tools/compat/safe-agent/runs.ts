import { AGENTS } from '../../../agents/registry.ts';
import type { Flags } from '../../../base/config.ts';
import { randomHex } from '../../../base/ids.ts';
import type { AgentName } from '../../../base/product.ts';
import type { JsonObject } from '../../../base/schema.ts';
import { listSome } from '../../../base/text.ts';
import { submit } from '../../../jobs/submit.ts';
import type { Caller } from '../../../kinds/request.ts';
import { describeChanges, describeFailure, fit, jsonReply } from '../../compat-settings/foreign.ts';
import { defineTool, type Outcome, type Reply, type Tool } from '../../tool.ts';
import { type Arguments, argumentsOf, type RunKind } from './arguments.ts';
import { allowlistOf, type Context, contextOf, presentBody, TOOLSET } from './context.ts';
import { translate } from './translate.ts';

/** What a Run needs beside the task's result. */
interface Launched {
  launch?: JsonObject;
  maxOutputChars?: number;
}

const EXIT_CODES: Record<string, number> = { completed: 0, failed: 1, interrupted: 1 };

function callerUnder({ config }: Context, caller: Caller): Caller {
  const { settings } = caller;
  // Without the core tools nobody could fetch a result later, so the call waits for it.
  const waitSeconds = settings.tools.includes('core') ? settings.waitSeconds : undefined;
  return {
    ...caller,
    settings: { ...settings, waitSeconds, allowUnsafe: config.allowDangerFullAccess },
  };
}

async function previewOrRun(
  agent: AgentName,
  kind: RunKind,
  args: Arguments,
  asker: Caller,
  flags: Flags,
) {
  const context = contextOf(agent, asker, flags);
  const caller = callerUnder(context, asker);
  if (context.hasFile)
    await caller.roots.requireListed(args.cwd, '"allowedRoots" in the --config file');
  const { request: asked, shown, maxOutputChars } = translate(agent, kind, args, context.config);
  const request = {
    ...asked,
    taskId: randomHex(12),
    warnings: [...context.warnings, ...(asked.warnings ?? [])],
  };
  const { plan = {}, ...preview } = await submit({ ...request, preview: true }, caller);
  const launch = { command: plan.command, args: plan.args, cwd: plan.cwd };
  if (!args.dryRun) return { ...(await submit(request, caller)), launch, maxOutputChars };
  const terms = {
    timeoutSeconds: request.timeoutSeconds,
    maxOutputChars,
    dryRun: true,
    allowWrites: !!args.allowWrites,
  };
  const model = preview.model ?? null;
  return {
    ...preview,
    body: { ...launch, ...terms, model, allowlist: allowlistOf(context), ...shown },
  };
}

/** The bridge's own account of a run, which stands in for the CLI's stderr. */
function remarks(outcome: Outcome): string {
  const { status, taskId, grant, changedFiles, declined = [], warnings = [] } = outcome;
  const couldWrite = status !== 'running' && !!grant?.writablePaths.length;
  return [
    outcome.failure && describeFailure(outcome),
    status === 'running' && `Task ${taskId}: ${outcome.next}`,
    status === 'cancelled' && 'The task was cancelled.',
    couldWrite && `Changed files of task ${taskId}: ${describeChanges(changedFiles)}.`,
    declined.length > 0 && `Declined: ${listSome(declined, 5)}`,
    ...warnings.map(({ message }) => `Warning: ${message}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function presentRun(outcome: Outcome & Launched, args?: Arguments): Reply {
  const { launch, maxOutputChars = 0, status = '', answer = '', failure } = outcome;
  if (!launch) return presentBody(outcome);
  const stderr = remarks(outcome);
  const timedOut = failure?.kind === 'timeout';
  const result = {
    ...launch,
    exitCode: timedOut ? null : (EXIT_CODES[status] ?? null),
    signal: null,
    timedOut,
    stdout: fit(answer, maxOutputChars),
    stderr: fit(stderr, maxOutputChars),
    stdoutTruncated: answer.length > maxOutputChars,
    stderrTruncated: stderr.length > maxOutputChars,
  };
  const error = failure && describeFailure(outcome);
  return jsonReply({ error, dryRun: false, allowWrites: args?.allowWrites, result }, !!failure);
}

/** Codex's form has no argument for this, so the call's own write flags tell. */
function kindToValidate({
  kind,
  subcommand,
  allowWrites,
  sandbox = 'read-only',
}: Arguments): RunKind {
  return (
    kind ?? (subcommand === 'exec' && (allowWrites || sandbox !== 'read-only') ? 'task' : 'review')
  );
}

export function runTools(agent: AgentName): Tool[] {
  const label = AGENTS[agent].label;
  const runTool = (kind: RunKind, effect: Tool['effect'], description: string): Tool =>
    defineTool({
      name: `${agent}_${kind}`,
      toolset: TOOLSET,
      agent,
      effect,
      description,
      input: argumentsOf(agent, kind),
      run: (args, caller, flags) => previewOrRun(agent, kind, args, caller, flags),
      present: presentRun,
    });
  return [
    defineTool<Arguments>({
      name: `${agent}_validate`,
      toolset: TOOLSET,
      agent,
      effect: 'read',
      isFree: true,
      description: `Check the arguments of a ${label} review or task, and show its command. It never runs.`,
      input: argumentsOf(agent, 'validate'),
      async run(args, caller, flags) {
        const outcome = await previewOrRun(
          agent,
          kindToValidate(args),
          { ...args, dryRun: true },
          caller,
          flags,
        );
        return { ...outcome, body: { valid: true, ...('body' in outcome && outcome.body) } };
      },
      present: presentBody,
    }),
    runTool('review', 'read', `Preview a read-only ${label} review, or run it with dryRun false.`),
    runTool(
      'task',
      'write',
      `Preview a ${label} task that may edit cwd, or run it with dryRun false and allowWrites true.`,
    ),
  ];
}
