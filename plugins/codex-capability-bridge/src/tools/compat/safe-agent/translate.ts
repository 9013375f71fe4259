// From safe-agent's arguments and config to a request, through its gates.

import { denied } from '../../../base/errors.ts';
import type { AgentName } from '../../../base/product.ts';
import type { JsonObject } from '../../../base/schema.ts';
import { oneLine } from '../../../base/text.ts';
import type { TaskRequest } from '../../../kinds/request.ts';
import { clamp, settingsDiffer } from '../../compat-settings/foreign.ts';
import type { SafeConfig } from '../../compat-settings/safe-agent.ts';
import type { Arguments, RunKind } from './arguments.ts';

const REVIEW_NOTE =
  'This is a review. Report what you find, and suggest fixes without making them.';
const MIN_OUTPUT_CHARS = 1024;

interface AgentTerms {
  request: Partial<TaskRequest>;
  /** The fields that a preview has for this agent. */
  shown: JsonObject;
}

interface Translation extends AgentTerms {
  request: TaskRequest;
  maxOutputChars: number;
}

function checkListed(value: string | undefined, allowed: readonly string[], key: string): void {
  if (value === undefined || allowed.includes(value)) return;
  const choices = allowed.length > 0 ? `Use one of: ${allowed.join(', ')}.` : 'That list is empty.';
  throw denied(
    `"${oneLine(value, 200)}" is not in "${key}".`,
    `${choices} The user can change it in the config file.`,
  );
}

/** An empty list of models or efforts allows any. */
function checkIfListed(value: string | undefined, allowed: string[], key: string): void {
  if (allowed.length > 0) checkListed(value, allowed, key);
}

function checkAllowlist(env: Record<string, string>, allowlist: string[]): void {
  const unlisted = Object.keys(env).find((name) => !allowlist.includes(name));
  if (unlisted === undefined) return;
  throw denied(
    `"${oneLine(unlisted, 100)}" in env is refused: it is not in "envPassthroughAllowlist".`,
    'Leave it out, or ask the user to list it there.',
  );
}

function codexTerms(kind: RunKind, args: Arguments, config: SafeConfig): AgentTerms {
  const {
    configOverrides = {},
    approvalPolicy = config.defaultApprovalPolicy,
    subcommand = 'exec',
  } = args;
  const sandbox = args.sandbox ?? (kind === 'review' ? 'read-only' : config.defaultTaskSandbox);
  const fullAccess = sandbox === 'danger-full-access';
  if (kind === 'review' && sandbox !== 'read-only') {
    throw denied(
      `A review cannot write, so its sandbox is read-only, not ${sandbox}.`,
      'Leave "sandbox" out.',
    );
  }
  checkListed(sandbox, config.allowedSandboxModes, 'allowedSandboxModes');
  checkListed(approvalPolicy, config.allowedApprovalPolicies, 'allowedApprovalPolicies');
  if (fullAccess && !(config.allowDangerFullAccess && args.allowDangerFullAccess)) {
    throw denied(
      `danger-full-access needs "allowDangerFullAccess": true both in the config and in the call, and the ${config.allowDangerFullAccess ? 'call' : 'config'} lacks it.`,
      'Use the sandbox workspace-write, or ask the user.',
    );
  }

  const { model_reasoning_effort: effort, ...overrides } = configOverrides;
  const isRetired = approvalPolicy === 'on-failure';
  const policy = isRetired ? 'on-request' : approvalPolicy;
  return {
    request: {
      writablePaths: sandbox === 'read-only' ? [] : ['.'],
      fullAccess,
      effort: effort?.toString(),
      tuning: { approvalPolicy: policy, isPolicyAllowed: true, config: overrides },
      warnings: settingsDiffer(
        isRetired && 'Codex no longer has "on-failure", so "on-request" is used.',
      ),
    },
    shown: { sandbox, approvalPolicy: policy, subcommand, configOverrides },
  };
}

function claudeTerms(kind: RunKind, args: Arguments, config: SafeConfig): AgentTerms {
  const { effort, env = {} } = args;
  const fallbackModel = args.fallbackModel ?? (config.defaultFallbackModel || undefined);
  const systemPrompt = args.systemPrompt || undefined;
  const appendSystemPrompt = args.appendSystemPrompt || undefined;
  checkIfListed(fallbackModel, config.allowedModels, 'allowedModels');
  checkIfListed(effort, config.allowedEfforts, 'allowedEfforts');
  checkAllowlist(env, config.envPassthroughAllowlist);
  return {
    request: {
      writablePaths: kind === 'review' || config.taskPermissionMode === 'plan' ? [] : ['.'],
      effort,
      tuning: { fallbackModel, systemPrompt, appendSystemPrompt, env },
    },
    shown: {
      fallbackModel: fallbackModel ?? null,
      effort: effort ?? null,
      envKeys: Object.keys(env),
      systemPrompt: !!systemPrompt,
      appendSystemPrompt: !!appendSystemPrompt,
    },
  };
}

export function translate(
  agent: AgentName,
  kind: RunKind,
  args: Arguments,
  config: SafeConfig,
): Translation {
  if (kind === 'task' && !args.dryRun && !args.allowWrites) {
    throw denied(
      'A task runs only with "dryRun": false and "allowWrites": true.',
      `Set both, or use ${agent}_review.`,
    );
  }
  // The agent's own default could be a model that the list leaves out.
  const model = args.model ?? (config.defaultModel || config.allowedModels[0]);
  checkIfListed(model, config.allowedModels, 'allowedModels');
  const { request, shown } = (agent === 'codex' ? codexTerms : claudeTerms)(kind, args, config);
  const { timeouts, output } = config;
  return {
    request: {
      ...request,
      agent,
      task: args.prompt ?? '',
      notes: kind === 'review' ? REVIEW_NOTE : undefined,
      cwd: args.cwd,
      model,
      timeoutSeconds: clamp(
        args.timeoutSeconds ?? timeouts[`${kind}DefaultSeconds`],
        1,
        timeouts.maxSeconds,
      ),
    },
    shown,
    maxOutputChars: Math.floor(
      clamp(args.maxOutputChars ?? output.defaultMaxChars, MIN_OUTPUT_CHARS, output.maxChars),
    ),
  };
}
