// What the bridge can learn from `codex app-server` without spending usage.

import type { Settings } from '../../base/config.ts';
import { BridgeError, hasKind } from '../../base/errors.ts';
import { advise, DOCTOR } from '../../base/next.ts';
import { withArgs } from '../../base/process.ts';
import { oneLine } from '../../base/text.ts';
import { withDeadline } from '../../base/time.ts';
import { waits } from '../../base/waits.ts';
import type { Billing } from '../../tasks/result.ts';
import { codexEnv } from '../environment.ts';
import { Connection } from './connection.ts';
import { brokenConfig, refusedByPolicy } from './failures.ts';
import { locateCodex } from './locate.ts';
import { findModel, listModels } from './models.ts';
import { READ_ONLY } from './profile.ts';
import type { CodexConfig, ParamsOf, ResultOf, SkillListing } from './protocol.ts';
import {
  DEFAULT_SANDBOX_ARGS,
  hasNoSandboxChosen,
  inCmd,
  windowsSandboxFault,
} from './windows-sandbox.ts';

interface Login {
  isMissing: boolean;
  billing?: Billing;
  plan?: string;
}

/** Runs `ask` against a Codex of its own, within the start-up deadline. */
export async function withAppServer<T>(
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
  ask: (codex: Connection) => Promise<T>,
  args: string[] = [],
): Promise<T> {
  const env = codexEnv();
  const { command } = await locateCodex(settings, env, signal);
  const late = new BridgeError(
    'timeout',
    `Codex did not answer within ${waits().startupMs / 1000} s.`,
    advise`Run ${DOCTOR}.`,
    { phase: 'handshake' },
  );
  signal.throwIfAborted();
  return withDeadline(signal, waits().startupMs, late, async (limited) => {
    const codex = await Connection.open(withArgs(command, 'app-server', ...args), 'app-server', {
      cwd,
      env,
      homes: settings,
      signal: limited,
    });
    return ask(codex).finally(() => codex.close());
  });
}

export async function readConfig(codex: Connection, cwd: string): Promise<CodexConfig> {
  try {
    return (await codex.request('config/read', { cwd })).config;
  } catch (error) {
    throw hasKind(error, 'agent_error') ? brokenConfig(error.message) : error;
  }
}

/** The arguments that give Codex a sandbox in `cwd`, where it has none and the user has chosen none. */
export async function sandboxArgs(
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
): Promise<string[]> {
  if (process.platform !== 'win32') return [];
  const isNeeded = await withAppServer(settings, cwd, signal, async (codex) =>
    hasNoSandboxChosen(codex, await readConfig(codex, cwd)),
  );
  return isNeeded ? DEFAULT_SANDBOX_ARGS : [];
}

/** The settings of a thread in which the bridge runs no turn. */
export function idleThread(cwd: string): ParamsOf<'thread/start'> {
  return {
    cwd,
    config: { 'features.mcp_connection_sharing': false },
    sandbox: 'read-only',
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
  };
}

export async function listSkills(codex: Connection, cwd: string): Promise<SkillListing> {
  const { data } = await codex.request('skills/list', {
    cwds: [cwd],
    forceReload: true,
  });
  return { skills: [], errors: [], ...data[0] };
}

type AccountReply = ResultOf<'account/read'> & ResultOf<'getAuthStatus'>;

function billingOf(method: string): Billing {
  if (method.startsWith('chatgpt')) return 'subscription';
  return method === 'apikey' ? 'api-key' : 'other';
}

/** Only `account/read` knows the plan, but it calls the backend, which takes time and can fail. */
export async function readLogin(codex: Connection, withPlan: boolean): Promise<Login> {
  const first = withPlan ? 'account/read' : 'getAuthStatus';
  const second = withPlan ? 'getAuthStatus' : 'account/read';
  const reply: AccountReply | undefined =
    (await codex.ask(first, {})) ?? (await codex.ask(second, {}));
  if (!reply) return { isMissing: false };
  if (reply.requiresOpenaiAuth === false) return { isMissing: false, billing: 'other' };
  const method = (reply.account?.type ?? reply.authMethod)?.toLowerCase();
  if (!method) return { isMissing: true };

  return { isMissing: false, billing: billingOf(method), plan: reply.account?.planType };
}

export interface Obstacle {
  reason: string;
  fix: string;
}

/** Why this login and model have no image tool. Codex's own capability report says yes in each of these cases. */
export async function imageToolObstacle(
  codex: Connection,
  login: Login,
  model?: string | null,
): Promise<Obstacle | undefined> {
  const useChatGpt = 'Run "codex login" and sign in with a paid ChatGPT plan.';
  if (login.isMissing) return { reason: 'Codex is not logged in', fix: useChatGpt };
  if (login.billing === 'api-key') {
    return {
      reason: 'Codex is logged in with an API key, and the tool needs a ChatGPT login',
      fix: useChatGpt,
    };
  }
  if (login.billing === 'other') {
    return {
      reason: "Codex's model provider does not use a ChatGPT login",
      fix: `Choose OpenAI's provider in Codex's config.toml. ${useChatGpt}`,
    };
  }
  if (login.plan === 'free')
    return { reason: 'the free ChatGPT plan does not include it', fix: useChatGpt };

  const [features, models] = await Promise.all([
    codex.ask('experimentalFeature/list', {
      limit: 500,
    }),
    listModels(codex),
  ]);
  if (features?.data.some(({ name, enabled }) => name === 'image_generation' && !enabled)) {
    return {
      reason: 'the feature image_generation is off',
      fix: 'Run "codex features enable image_generation".',
    };
  }
  const chosen = findModel(models, model);
  if (chosen?.inputModalities?.includes('image') !== false) return undefined;
  return {
    reason: `the model ${chosen.id} does not take images`,
    fix: 'Give a "model" that does.',
  };
}

/** Why a command cannot run under `profile`, if it cannot. It throws where the cause is not the sandbox. */
export async function sandboxFault(
  codex: Connection,
  cwd: string,
  profile = READ_ONLY,
): Promise<string | undefined> {
  const isWindows = process.platform === 'win32';
  const unready = isWindows && (await windowsSandboxFault(codex));
  if (unready) return unready;
  const command = isWindows ? inCmd('exit', '0') : ['/bin/sh', '-c', ':'];
  try {
    const { exitCode, stdout, stderr } = await codex.request('command/exec', {
      command,
      cwd,
      permissionProfile: profile,
    });
    return exitCode === 0 ? undefined : oneLine(stderr || stdout || `exit code ${exitCode}`, 600);
  } catch (error) {
    if (!hasKind(error, 'agent_error')) throw error;
    if (/disallowed by requirements/.test(error.message))
      throw refusedByPolicy(profile === READ_ONLY);
    // A config that cannot be read fails every command, and is no fault of the sandbox.
    await readConfig(codex, cwd);
    return error.message;
  }
}
