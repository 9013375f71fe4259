import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Env, setValue } from '../../base/config.ts';
import { readUserJson } from '../../base/files.ts';
import { type Command, run, withArgs } from '../../base/process.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import type { Billing } from '../../tasks/result.ts';

const CLOUD_SWITCHES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

/** What Claude's login may need from the environment. Codex passes an MCP server only the variables that are named. */
export const CLAUDE_LOGIN_VARIABLES = [
  ...['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS', 'ANTHROPIC_MODEL'],
  ...['CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC', ...CLOUD_SWITCHES],
  ...[
    'AWS_PROFILE',
    'AWS_REGION',
    'AWS_ACCESS_KEY_ID',
    'AWS_SECRET_ACCESS_KEY',
    'AWS_SESSION_TOKEN',
    'AWS_BEARER_TOKEN_BEDROCK',
  ],
  ...['ANTHROPIC_VERTEX_PROJECT_ID', 'CLOUD_ML_REGION', 'GOOGLE_APPLICATION_CREDENTIALS'],
  ...['ANTHROPIC_FOUNDRY_RESOURCE', 'ANTHROPIC_FOUNDRY_API_KEY'],
  ...['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS'],
];

/** The keys of the user's settings that choose a login or a model. */
const CARRIED_KEYS = [
  'env',
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'model',
  'effortLevel',
  'modelOverrides',
];

export interface UserSettings {
  carried: JsonObject;
  /** The user's deny rules, which can only narrow a grant. */
  deny: unknown[];
}

/** `--restricted` ignores the user's settings along with the repository's, so these are handed back to it. */
export function readUserSettings(env: Env): UserSettings {
  const stored = readUserJson(join(setValue(env.CLAUDE_CONFIG_DIR) ?? join(homedir(), '.claude'), 'settings.json'));
  const settings = isObject(stored) ? stored : {};
  const deny = isObject(settings.permissions) ? settings.permissions.deny : undefined;
  return {
    carried: Object.fromEntries(Object.entries(settings).filter(([key]) => CARRIED_KEYS.includes(key))),
    deny: Array.isArray(deny) ? deny : [],
  };
}

/** Who pays. A key in the environment wins over a subscription. */
export function billingOf(env: Env, { carried }: UserSettings): Billing {
  const effective = { ...env, ...(carried.env as Env | undefined) };
  const isOn = (name: string): boolean => !/^(0|false|)$/i.test(String(effective[name] ?? ''));
  if ([...CLOUD_SWITCHES, 'ANTHROPIC_AUTH_TOKEN'].some(isOn)) return 'other';
  return isOn('ANTHROPIC_API_KEY') || carried.apiKeyHelper ? 'api-key' : 'subscription';
}

/** Spends no usage, and so cannot tell whether a key is valid. */
export async function claudeLogin(command: Command, env: Env): Promise<{ loggedIn: boolean; billing: Billing }> {
  // From the home folder, so that no repository's settings count.
  const { code } = await run(withArgs(command, 'auth', 'status'), { cwd: env.HOME ?? homedir(), env });
  return { loggedIn: code === 0, billing: billingOf(env, readUserSettings(env)) };
}
