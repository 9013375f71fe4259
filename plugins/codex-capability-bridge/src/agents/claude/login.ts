import { homedir } from 'node:os';
import type { Env } from '../../base/config.ts';
import { type Command, type RunResult, run, withArgs } from '../../base/process.ts';
import type { Billing } from '../../tasks/result.ts';
import { readUserSettings, type UserSettings } from './user-settings.ts';
import { CLOUD_SWITCHES } from './variables.ts';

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
  project?: string,
): Promise<{ loggedIn: boolean; billing: Billing }> {
  const user = await readUserSettings(env, project);
  const { code, stdout } = await runAuthStatus(command, { ...env, ...(user.carried.env as Env) });
  const billing = billingOf(env, user);
  // A Console login is a stored API key.
  const hasStoredKey = billing === 'subscription' && stdout.includes('"apiKeySource"');
  return { loggedIn: code === 0, billing: hasStoredKey ? 'api-key' : billing };
}
