import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Env, setValue } from '../../base/config.ts';
import { readUserJson } from '../../base/files.ts';
import { type Command, type RunResult, run, withArgs } from '../../base/process.ts';
import { isObject, type JsonObject } from '../../base/schema.ts';
import type { Billing } from '../../tasks/result.ts';

const CLOUD_SWITCHES = [
  'CLAUDE_CODE_USE_BEDROCK',
  'CLAUDE_CODE_USE_VERTEX',
  'CLAUDE_CODE_USE_FOUNDRY',
];

/** Kept from the commands that Claude runs, which are the project's code. */
export const CLAUDE_SECRETS = [
  ...[
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'ANTHROPIC_CUSTOM_HEADERS',
    'CLAUDE_CODE_OAUTH_TOKEN',
  ],
  ...['ANTHROPIC_FOUNDRY_API_KEY', 'AWS_BEARER_TOKEN_BEDROCK'],
];

/** What Claude's login may need from the environment. Codex passes an MCP server only the variables that are named. */
export const CLAUDE_LOGIN_VARIABLES = [
  ...CLAUDE_SECRETS,
  ...CLOUD_SWITCHES,
  ...[
    'ANTHROPIC_BASE_URL',
    'ANTHROPIC_MODEL',
    'CLAUDE_CONFIG_DIR',
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
  ],
  ...['OPUS', 'SONNET', 'HAIKU'].map((family) => `ANTHROPIC_DEFAULT_${family}_MODEL`),
  ...[
    'AWS_PROFILE',
    'AWS_REGION',
    'AWS_ACCESS_KEY_ID',
    'AWS_SECRET_ACCESS_KEY',
    'AWS_SESSION_TOKEN',
  ],
  ...[
    'ANTHROPIC_VERTEX_PROJECT_ID',
    'CLOUD_ML_REGION',
    'GOOGLE_APPLICATION_CREDENTIALS',
    'ANTHROPIC_FOUNDRY_RESOURCE',
  ],
  'NODE_EXTRA_CA_CERTS',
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

/** Where Claude Code keeps the user's settings, login and plugins. */
export function claudeHome(env: Env): string {
  return setValue(env.CLAUDE_CONFIG_DIR) ?? join(homedir(), '.claude');
}

export interface UserSettings {
  carried: JsonObject;
  model?: string;
  /** The user's deny rules, and their ask rules, since nobody is there to ask. */
  refusals: unknown[];
  /** The files that may hold the login. */
  secretFiles: string[];
}

/** `--restricted` ignores the user's settings along with the repository's, so these are handed back to it. */
export function readUserSettings(env: Env): UserSettings {
  const moved = setValue(env.CLAUDE_CONFIG_DIR);
  const folder = claudeHome(env);
  const file = join(folder, 'settings.json');
  const stored = readUserJson(file);
  const settings = isObject(stored) ? stored : {};
  const { deny, ask } = isObject(settings.permissions) ? settings.permissions : ({} as JsonObject);
  return {
    carried: Object.fromEntries(
      Object.entries(settings).filter(([key]) => CARRIED_KEYS.includes(key)),
    ),
    model: typeof settings.model === 'string' ? settings.model : undefined,
    refusals: [deny, ask].filter(Array.isArray).flat(),
    secretFiles: [
      file,
      join(folder, '.credentials.json'),
      join(moved ?? homedir(), '.claude.json'),
    ],
  };
}

/** Who pays. A key in the environment wins over a subscription. */
export function billingOf(env: Env, { carried }: UserSettings): Billing {
  const effective = { ...env, ...(carried.env as Env | undefined) };
  const isOn = (name: string): boolean => !/^(0|false|)$/i.test(String(effective[name] ?? ''));
  if ([...CLOUD_SWITCHES, 'ANTHROPIC_AUTH_TOKEN'].some(isOn)) return 'other';
  return isOn('ANTHROPIC_API_KEY') || carried.apiKeyHelper ? 'api-key' : 'subscription';
}

export const CLAUDE_LOGGED_OUT = {
  detail: 'Claude Code is not logged in.',
  fix: 'Run "claude auth login".',
};

/** From the home folder, so that no repository's settings count. It exits with 0 where there is a login. */
export function runAuthStatus(command: Command, env: Env): Promise<RunResult> {
  return run(withArgs(command, 'auth', 'status'), { cwd: env.HOME ?? homedir(), env });
}

/** Spends no usage, and so cannot tell whether a key is valid. */
export async function claudeLogin(
  command: Command,
  env: Env,
): Promise<{ loggedIn: boolean; billing: Billing }> {
  const { code, stdout } = await runAuthStatus(command, env);
  const billing = billingOf(env, readUserSettings(env));
  // A Console login is a stored API key.
  const hasStoredKey = billing === 'subscription' && stdout.includes('"apiKeySource"');
  return { loggedIn: code === 0, billing: hasStoredKey ? 'api-key' : billing };
}
