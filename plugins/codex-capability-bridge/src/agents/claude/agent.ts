import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { projectFolder } from '../../access/roots.ts';
import type { Settings } from '../../base/config.ts';
import type { Agent, InstalledCli, Launch, LoginState, Turn } from '../agent.ts';
import { claudeEnv } from '../environment.ts';
import { activityIn } from './activity.ts';
import { claudeConversation } from './conversation.ts';
import { claudeDenyRules } from './deny-rules.ts';
import { diagnoseClaude } from './diagnose.ts';
import { excludedRules } from './excluded-rules.ts';
import { planLaunch } from './launch.ts';
import { claudeVersion, locateClaude } from './locate.ts';
import { CLAUDE_LOGGED_OUT, claudeLogin } from './login.ts';
import { ClaudeSession } from './session.ts';
import { claudeHome } from './settings-files.ts';
import { CLAUDE_STAND_INS } from './shell.ts';
import { claudeProgram } from './terminal.ts';
import { vetClaudeTuning } from './tuning.ts';

async function describe(turn: Turn, signal: AbortSignal): Promise<Launch> {
  const { command, transport, model, billing, warnings, claude, env } = await planLaunch(
    turn,
    signal,
  );
  if (billing !== 'subscription') return { command, transport, model, billing, warnings };
  // With no key in sight, only Claude Code knows what login it has stored.
  const login = await claudeLogin(claude, env);
  if (login.loggedIn) return { command, transport, model, billing: login.billing, warnings };
  const message = `${CLAUDE_LOGGED_OUT.detail} ${CLAUDE_LOGGED_OUT.fix}`;
  return { command, transport, model, warnings: [...warnings, { code: 'logged_out', message }] };
}

async function locate(settings: Settings, signal: AbortSignal): Promise<InstalledCli> {
  const env = claudeEnv();
  const { command } = locateClaude(settings, env);
  return { command, version: await claudeVersion(command, env, signal) };
}

async function loginState(settings: Settings): Promise<LoginState> {
  const env = claudeEnv();
  const { loggedIn } = await claudeLogin(
    locateClaude(settings, env).command,
    env,
    projectFolder(settings),
  );
  return loggedIn ? 'ready' : 'logged out';
}

export const claudeAgent: Agent = {
  label: 'Claude',
  product: 'Claude Code',
  loginCommand: 'claude auth login',
  makesImages: false,
  sandboxesChecks: false,
  standIns: CLAUDE_STAND_INS,
  env: claudeEnv,
  // Under `--restricted` it loads none.
  ruleFiles: () => ({
    names: ['CLAUDE.md', '.claude/CLAUDE.md'],
    personal: ['CLAUDE.local.md'],
    folder: '.claude/rules',
    global: ['CLAUDE.md', 'rules'].map((name) => resolve(claudeHome(process.env), name)),
    exclusions: excludedRules,
    readsAll: true,
    isLoadedByAgent: false,
  }),
  homes: () => [join(homedir(), '.claude'), resolve(claudeHome(process.env))],
  denyRules: (_settings, folders) => claudeDenyRules(folders),
  hasSandbox: () => true,
  vet: (_access, tuning) => vetClaudeTuning(tuning),
  activityIn,
  conversationOf: claudeConversation,
  program: claudeProgram,
  resumeArgs: (threadId) => ['--resume', threadId],
  locate,
  loginState,
  diagnose: diagnoseClaude,
  describe,
  open: (terms, supervisor) => new ClaudeSession(terms, supervisor),
};
