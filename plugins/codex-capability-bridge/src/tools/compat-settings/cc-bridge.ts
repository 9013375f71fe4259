import { type Env, parseFrom, setValue } from '../../base/config.ts';
import { textLayer } from '../../base/config-text.ts';
import type { AgentName } from '../../base/product.ts';
import { choice, number, type Schema } from '../../base/schema.ts';
import { SANDBOXES } from '../options.ts';
import { type ForeignLayer, settingsDiffer } from './foreign.ts';

const PREFIX = 'CC_BRIDGE_';

/** The variables that are one of our settings under another name. */
const SETTINGS = {
  codexCommand: ['CC_BRIDGE_CODEX_PATH'],
  claudeCommand: ['CC_BRIDGE_CLAUDE_PATH'],
  allowedRoots: ['CC_BRIDGE_ALLOWED_ROOTS'],
  maxBackgroundTasks: ['CC_BRIDGE_MAX_ASYNC_HANDOFFS'],
  auditLog: ['CC_BRIDGE_AUDIT_LOG'],
  'policy.writablePaths': ['CC_BRIDGE_POLICY_WRITABLE_PATHS'],
  'policy.readonly': ['CC_BRIDGE_POLICY_READONLY'],
  'policy.allowNetwork': ['CC_BRIDGE_POLICY_ALLOW_NETWORK'],
  'policy.requireApproval': ['CC_BRIDGE_POLICY_REQUIRE_APPROVAL'],
  'policy.maxDepth': ['CC_BRIDGE_POLICY_MAX_DEPTH'],
};

/** Read below, or by git, the trace and the chain. */
const OTHERS = [
  ...[
    'TIMEOUT',
    'MAX_OUTPUT',
    'CODEX_MODEL',
    'CLAUDE_MODEL',
    'CODEX_SANDBOX',
    'CLAUDE_PERMISSION',
    'LEGACY_TOOLS',
  ],
  ...['INJECT_CONTEXT', 'ENV_PASSTHROUGH', 'GIT_PATH', 'DEBUG', 'CHAIN_DEPTH', 'CHAIN_SCOPE'],
];
export const CC_BRIDGE_VARIABLES = [
  ...Object.values(SETTINGS).flat(),
  ...OTHERS.map((suffix) => PREFIX + suffix),
];
export const USUAL_REPORT_CHARS = 4000;

const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

/** The variables that only cc-bridge's own tools obey. */
interface ToolVariables {
  timeoutSeconds?: number;
  maxOutputChars: number;
  models: Record<AgentName, string | undefined>;
  hasFreeTextTools: boolean;
  listsRoots: boolean;
}

function read<T>(
  env: Env,
  suffix: string,
  schema: Schema<T>,
  convert: (text: string) => unknown = String,
) {
  const text = setValue(env[PREFIX + suffix])?.trim();
  return text === undefined
    ? undefined
    : parseFrom(PREFIX + suffix, () => schema.parse(convert(text), ''));
}

function readSwitch(env: Env, suffix: string): boolean | undefined {
  const value = read(env, suffix, choice(...ON, ...OFF), (text) => text.toLowerCase());
  return value === undefined ? undefined : ON.includes(value);
}

function readCount(env: Env, suffix: string): number | undefined {
  return read(env, suffix, number({ min: 1, whole: true }), (text) =>
    /^\d+$/.test(text) ? Number(text) : text,
  );
}

export function toolVariables(env: Env): ToolVariables {
  return {
    timeoutSeconds: readCount(env, 'TIMEOUT'),
    maxOutputChars: readCount(env, 'MAX_OUTPUT') ?? USUAL_REPORT_CHARS,
    models: {
      codex: setValue(env.CC_BRIDGE_CODEX_MODEL)?.trim(),
      claude: setValue(env.CC_BRIDGE_CLAUDE_MODEL)?.trim(),
    },
    hasFreeTextTools: readSwitch(env, 'LEGACY_TOOLS') ?? true,
    listsRoots: !!setValue(env.CC_BRIDGE_ALLOWED_ROOTS),
  };
}

export function ccBridgeLayer(env: Env, agent?: AgentName): ForeignLayer {
  const names = Object.keys(env).filter((name) => name.startsWith(PREFIX) && setValue(env[name]));
  if (names.length === 0) return { layer: {}, warnings: [] };
  const layer = textLayer(SETTINGS, env);
  const sandbox = read(env, 'CODEX_SANDBOX', choice(...SANDBOXES));
  const modes = choice('plan', 'acceptEdits', 'default', 'dontAsk', 'auto', 'bypassPermissions');
  const permission = read(env, 'CLAUDE_PERMISSION', modes);
  const onlyReads = { codex: sandbox === 'read-only', claude: permission === 'plan' };
  const messages = [
    sandbox === 'danger-full-access' &&
      'CC_BRIDGE_CODEX_SANDBOX=danger-full-access is not followed. Codex stays in its sandbox, and writes only what a task is granted.',
    permission &&
      !['plan', 'acceptEdits'].includes(permission) &&
      `CC_BRIDGE_CLAUDE_PERMISSION=${permission} is not followed. Claude may edit what a task is granted, runs commands only in its sandbox, and is refused the rest.`,
    readSwitch(env, 'INJECT_CONTEXT') &&
      'CC_BRIDGE_INJECT_CONTEXT is not followed. No file is pasted into the prompt; the agent reads the project itself.',
    names.includes('CC_BRIDGE_ENV_PASSTHROUGH') &&
      "CC_BRIDGE_ENV_PASSTHROUGH has no effect. An agent gets all of the bridge's variables but the other agent's credentials.",
    ...names
      .filter((name) => !CC_BRIDGE_VARIABLES.includes(name))
      .map((name) => `${name} is not a variable of cc-bridge, and is ignored. Check its spelling.`),
  ];
  return {
    layer:
      agent && onlyReads[agent] ? { ...layer, policy: { ...layer.policy, readonly: true } } : layer,
    warnings: settingsDiffer(...messages),
  };
}
