import { AGENTS } from '../../../agents/registry.ts';
import { denied } from '../../../base/errors.ts';
import type { AgentName } from '../../../base/product.ts';
import { redact } from '../../../base/redact.ts';
import { flag, number, object, optional, withDefault, word } from '../../../base/schema.ts';
import { oneLine } from '../../../base/text.ts';
import { trace } from '../../../base/trace.ts';
import { settle } from '../../../jobs/settle/task.ts';
import { submit } from '../../../jobs/submit.ts';
import type { Caller } from '../../../kinds/request.ts';
import type { TaskResult } from '../../../tasks/result.ts';
import { toolVariables, USUAL_REPORT_CHARS } from '../../compat-settings/cc-bridge.ts';
import { clamp } from '../../compat-settings/foreign.ts';
import { taskText } from '../../options.ts';
import { defineTool, type Tool } from '../../tool.ts';
import {
  baseRequest,
  continueSession,
  placeOf,
  projectDir,
  REPORT_CHARS,
  TIMEOUT,
  TOOLSET,
} from './base-request.ts';
import { report } from './report.ts';

const NAMES = { codex: 'codex_execute', claude: 'claude_analyze' };

/** As in cc-bridge, a branch that this call made and left empty goes again. */
async function withoutEmptyBranch(result: TaskResult, caller: Caller): Promise<TaskResult> {
  const { taskId, branch, status, changedFiles } = result;
  if (!taskId || !branch?.endsWith(taskId) || status !== 'completed' || changedFiles?.length !== 0)
    return result;
  const discarded = await settle(caller, taskId, 'discard').catch((error) =>
    trace('discard', error),
  );
  return discarded ? { ...result, branch: undefined } : result;
}

export function freeTextTool(agent: AgentName): Tool {
  return defineTool({
    name: NAMES[agent],
    toolset: TOOLSET,
    agent,
    effect: 'write',
    description: `Have ${AGENTS[agent].label} do a task in a project, and get a text report. It may edit the project, within the user's policy.`,
    input: object({
      task: taskText,
      project_dir: projectDir,
      continue_session: continueSession,
      dry_run: withDefault(flag(), false, 'Run the model read-only. This spends usage.'),
      git_mode: withDefault(
        word({ allowBlank: true }),
        'off',
        '"safe" works on a branch, in a worktree of its own.',
      ),
      timeout_seconds: optional(number(), 'Clamped to 10–1800. Default: 300.'),
    }),
    async run(args, caller) {
      const { hasFreeTextTools, timeoutSeconds, maxOutputChars } = toolVariables(process.env);
      if (!hasFreeTextTools)
        throw denied('CC_BRIDGE_LEGACY_TOOLS is off.', `Use ${agent}_handoff.`);
      const place = await placeOf(args.project_dir, caller);
      const request = baseRequest(agent, place, args.continue_session, caller);
      if (!['safe', 'off', ''].includes(args.git_mode)) {
        const message = `git_mode "${oneLine(args.git_mode, 40)}" counts as "off". Only "safe" isolates the work.`;
        request.warnings.push({ code: 'not_isolated', message });
      }

      const wanted = args.timeout_seconds ?? timeoutSeconds;
      const usual = caller.settings.timeoutMs ? undefined : TIMEOUT.usual;
      const result = await submit(
        {
          ...request,
          task: args.task,
          notes: args.dry_run ? 'This is a dry run: say what you would change.' : undefined,
          writablePaths: args.dry_run ? [] : ['.'],
          // These tools have no argument for the scope.
          readsIfDenied: true,
          isolate: (args.git_mode === 'safe' && !args.dry_run) || undefined,
          timeoutSeconds: wanted === undefined ? usual : clamp(wanted, TIMEOUT.min, TIMEOUT.max),
        },
        caller,
      );
      return { ...(await withoutEmptyBranch(result, caller)), maxChars: maxOutputChars };
    },
    present(outcome, args, caller) {
      const mask = (text: string): string => redact(text, caller?.settings.redactEmails);
      const cwd = outcome.cwd ?? mask(args?.project_dir ?? '');
      const maxChars = Math.max(
        (outcome.maxChars as number | undefined) ?? USUAL_REPORT_CHARS,
        REPORT_CHARS.min,
      );
      const terms = { agent, title: args && oneLine(mask(args.task), 120), maxChars };
      return { text: report({ ...outcome, cwd }, terms, caller), isError: !args };
    },
  });
}
