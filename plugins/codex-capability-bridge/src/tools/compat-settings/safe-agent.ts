import { basename, resolve } from 'node:path';
import { type Env, parseFrom, setValue } from '../../base/config.ts';
import { textLayer } from '../../base/config-text.ts';
import { invalid } from '../../base/errors.ts';
import { readUserJson, targetStats } from '../../base/files.ts';
import { LIMITS } from '../../base/limits.ts';
import { AGENT_NAMES, type AgentName } from '../../base/product.ts';
import {
  choice,
  flag,
  type Infer,
  list,
  number,
  object,
  optional,
  withDefault,
  word,
} from '../../base/schema.ts';
import { SANDBOXES } from '../options.ts';
import { type ForeignLayer, settingsDiffer } from './foreign.ts';

export const APPROVAL_POLICIES = ['untrusted', 'on-failure', 'on-request', 'never'] as const;

const name = optional(word({ allowBlank: true }));
const names = withDefault(list(word()), []);
const seconds = number({ min: 1, max: Math.floor(LIMITS.timerMs / 1000) });
const characters = number({ min: 1, whole: true });
const permissionMode = choice(
  'default',
  'plan',
  'acceptEdits',
  'dontAsk',
  'auto',
  'bypassPermissions',
);

const TIMEOUTS = { reviewDefaultSeconds: 300, taskDefaultSeconds: 900, maxSeconds: 1200 };
const OUTPUT = { defaultMaxChars: 262_144, maxChars: 524_288 };

export const OWN_KEYS = {
  codex: {
    codexBin: name,
    allowedSandboxModes: withDefault(list(choice(...SANDBOXES)), [...SANDBOXES]),
    defaultReviewSandbox: withDefault(choice(...SANDBOXES), 'read-only'),
    defaultTaskSandbox: withDefault(choice(...SANDBOXES), 'workspace-write'),
    allowedApprovalPolicies: withDefault(list(choice(...APPROVAL_POLICIES)), [
      ...APPROVAL_POLICIES,
    ]),
    defaultApprovalPolicy: withDefault(choice(...APPROVAL_POLICIES), 'never'),
    allowDangerFullAccess: withDefault(flag(), false),
  },
  claude: {
    claudeBin: name,
    defaultFallbackModel: name,
    allowedEfforts: names,
    reviewPermissionMode: withDefault(permissionMode, 'default'),
    taskPermissionMode: withDefault(permissionMode, 'default'),
    envPassthroughAllowlist: names,
  },
};

const fileSchema = object({
  allowedRoots: optional(list(word())),
  defaultModel: name,
  allowedModels: names,
  timeouts: withDefault(
    object({
      reviewDefaultSeconds: withDefault(seconds, TIMEOUTS.reviewDefaultSeconds),
      taskDefaultSeconds: withDefault(seconds, TIMEOUTS.taskDefaultSeconds),
      maxSeconds: withDefault(seconds, TIMEOUTS.maxSeconds),
    }),
    TIMEOUTS,
  ),
  output: withDefault(
    object({
      defaultMaxChars: withDefault(characters, OUTPUT.defaultMaxChars),
      maxChars: withDefault(characters, OUTPUT.maxChars),
    }),
    OUTPUT,
  ),
  redactTokens: withDefault(flag(), true),
  redactEmails: withDefault(flag(), false),
  ...OWN_KEYS.codex,
  ...OWN_KEYS.claude,
});

export type SafeConfig = Infer<typeof fileSchema>;

/** Each of their files is for one agent, which shows in its keys or else in its name. */
function ownerOf(path: string, stored: object): AgentName | undefined {
  const byKeys = AGENT_NAMES.filter((agent) =>
    Object.keys(stored).some((key) => key in OWN_KEYS[agent]),
  );
  const owners =
    byKeys.length > 0
      ? byKeys
      : AGENT_NAMES.filter((agent) => basename(path).startsWith(`${agent}-mcp.`));
  return owners.length === 1 ? owners[0] : undefined;
}

/** The file that `--config` names, with its defaults. One agent's models are not put on the other. */
export function readSafeConfig(flagValue: string | undefined, agent?: AgentName): SafeConfig {
  if (!flagValue || !setValue(flagValue)) return fileSchema.parse({}, '');
  const path = resolve(flagValue);
  const stored = targetStats(path)?.isFile() && readUserJson(path);
  if (!stored) {
    const next =
      'Give --config the absolute path of your codex-mcp.config.json or claude-mcp.config.json.';
    throw invalid(`--config: ${path} is empty, or is not an existing file.`, next);
  }
  const config = parseFrom(path, () => fileSchema.parse(stored, ''));
  const isOthers = (ownerOf(path, stored) ?? agent) !== agent;
  return agent && isOthers ? { ...config, defaultModel: undefined, allowedModels: [] } : config;
}

/** Other programs use the names CODEX_BIN and CLAUDE_BIN too, so they count only where a flag asks for safe-agent. */
export function safeAgentLayer(flags: Env, env: Env): ForeignLayer {
  if (!setValue(flags['--config']) && !flags['--tools']?.includes('safe-agent'))
    return { layer: {}, warnings: [] };
  const config = readSafeConfig(flags['--config']);
  const {
    allowedRoots,
    redactEmails,
    reviewPermissionMode,
    taskPermissionMode,
    defaultReviewSandbox,
  } = config;
  const commands = textLayer(
    { codexCommand: ['codexBin', 'CODEX_BIN'], claudeCommand: ['claudeBin', 'CLAUDE_BIN'] },
    { ...env, codexBin: config.codexBin, claudeBin: config.claudeBin },
  );
  const messages = [
    !config.redactTokens && '"redactTokens": false is not followed. Secrets are always masked.',
    defaultReviewSandbox !== 'read-only' &&
      `"defaultReviewSandbox": "${defaultReviewSandbox}" is not followed. A review cannot write.`,
    !['default', 'plan'].includes(reviewPermissionMode) &&
      `"reviewPermissionMode": "${reviewPermissionMode}" is not followed. A review cannot write.`,
    ['auto', 'bypassPermissions'].includes(taskPermissionMode) &&
      `"taskPermissionMode": "${taskPermissionMode}" is not followed. Claude may edit "cwd", runs commands only in its sandbox, and is refused the rest.`,
  ];
  return {
    layer: {
      ...commands,
      ...(allowedRoots && { allowedRoots }),
      ...(redactEmails && { redactEmails }),
    },
    warnings: settingsDiffer(...messages),
  };
}
