// The settings that come as text: in variables, and in the flags of the server.

import { delimiter } from 'node:path';
import { type Env, parseFrom, setValue } from './config.ts';
import { type Config, configSchema, policySchema } from './config-schema.ts';
import { invalid } from './errors.ts';
import { parseOrUndefined, type Schema } from './schema.ts';

/** The variables for each setting, strongest first. */
export const VARIABLES: Record<string, string[]> = {
  codexCommand: ['CODEX_BRIDGE_CODEX_COMMAND', 'CODEX_CLI_PATH'],
  codexArgs: ['CODEX_BRIDGE_CODEX_ARGS_JSON'],
  disableNpx: ['CODEX_BRIDGE_DISABLE_NPX'],
  claudeCommand: ['CODEX_BRIDGE_CLAUDE_COMMAND'],
  projectDir: ['CODEX_BRIDGE_PROJECT_DIR'],
  allowedRoots: ['CODEX_BRIDGE_ALLOWED_ROOTS'],
  timeoutMs: ['CODEX_BRIDGE_TIMEOUT_MS'],
  transport: ['CODEX_BRIDGE_TRANSPORT'],
  allowUnsafe: ['CODEX_BRIDGE_ALLOW_UNSAFE'],
  auditLog: ['CODEX_BRIDGE_AUDIT_LOG'],
  'policy.writablePaths': ['CODEX_BRIDGE_POLICY_WRITABLE_PATHS'],
  'policy.readonly': ['CODEX_BRIDGE_POLICY_READONLY'],
  'policy.allowNetwork': ['CODEX_BRIDGE_POLICY_ALLOW_NETWORK'],
  'policy.requireApproval': ['CODEX_BRIDGE_POLICY_REQUIRE_APPROVAL'],
  'policy.maxDepth': ['CODEX_BRIDGE_POLICY_MAX_DEPTH'],
};

export const FLAGS: Record<string, string[]> = {
  agents: ['--agents'],
  tools: ['--tools'],
  waitSeconds: ['--wait'],
  projectDir: ['--project-dir'],
};

function fromText(type: unknown, name: string, text: string): unknown {
  if (name.endsWith('_JSON')) {
    const value = parseOrUndefined(text);
    if (value === undefined)
      throw invalid('It is not valid JSON.', 'Set it to a list such as ["-c","key=value"].');
    return value;
  }
  const trimmed = text.trim();
  if (type === 'array') {
    const parts = trimmed.split(name.startsWith('--') ? ',' : delimiter);
    return parts.map((part) => part.trim()).filter(Boolean);
  }
  if (type === 'boolean' && /^(1|true|yes|on)$/i.test(trimmed)) return true;
  if (type === 'boolean' && /^(0|false|no|off)$/i.test(trimmed)) return false;
  return (type === 'integer' || type === 'number') && !Number.isNaN(Number(trimmed))
    ? Number(trimmed)
    : trimmed;
}

/** Reads the settings that `names` maps to variables or flags in `values`. */
export function textLayer(names: Record<string, string[]>, values: Env): Config {
  let layer: Config = {};
  for (const [key, candidates] of Object.entries(names)) {
    const name = candidates.find((candidate) => setValue(values[candidate]));
    if (!name) continue;
    // config.json is shared by all hosts, and one that can wait must be able to lift its limit.
    if (name === '--wait' && values[name] === 'none') {
      layer = { ...layer, waitSeconds: undefined };
      continue;
    }
    const [outer = key, inner] = key.split('.');
    const parent: Schema<unknown> = inner ? policySchema : configSchema;
    const type = (parent.json.properties as Record<string, { type: string }>)[inner ?? outer]?.type;
    const parsed = parseFrom(name, () => {
      const value = fromText(type, name, values[name] ?? '');
      return configSchema.parse({ [outer]: inner ? { [inner]: value } : value }, '');
    });
    layer = { ...layer, ...parsed, policy: { ...layer.policy, ...parsed.policy } };
  }
  return layer;
}
