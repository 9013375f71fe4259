import { homedir } from 'node:os';
import type { Settings } from '../../base/config.ts';
import { warningIf } from '../../base/errors.ts';
import type { Agent, Launch, LoginState, Turn } from '../agent.ts';
import { codexEnv } from '../environment.ts';
import { callingCodex } from './caller.ts';
import { codexConversation } from './conversation.ts';
import { codexDenyRules, codexReadOnlyPaths } from './deny-rules.ts';
import { diagnoseCodex } from './diagnose.ts';
import { CODEX_LOGGED_OUT } from './failures.ts';
import { findParked, releaseParked } from './held-thread.ts';
import { startThread } from './history.ts';
import { locateCodex } from './locate.ts';
import { vetGrant } from './profile.ts';
import { readConfig, readLogin, withAppServer } from './questions.ts';
import { adviseOnDeclined } from './refusals.ts';
import { routeFor } from './route.ts';
import { CodexSession } from './session.ts';
import { codexProgram, codexResumeArgs } from './terminal.ts';
import { activityIn } from './tool-calls.ts';
import { vetCodexTuning } from './tuning.ts';
import { codexRuleFiles, writableRootsIn } from './user-config.ts';

async function describe(turn: Turn, signal: AbortSignal): Promise<Launch> {
  const { transport, commands } = await routeFor(turn, findParked(turn.threadId), signal);
  const [config, login] = await withAppServer(turn.settings, turn.projectRoot, signal, (codex) =>
    Promise.all([readConfig(codex, turn.projectRoot), readLogin(codex, false)]),
  );
  return {
    command: commands[transport],
    transport,
    model: turn.model ?? config.model ?? undefined,
    billing: login.billing,
    warnings: warningIf(
      login.isMissing,
      'logged_out',
      `${CODEX_LOGGED_OUT.detail} ${CODEX_LOGGED_OUT.fix}`,
    ),
  };
}

async function loginState(settings: Settings, signal: AbortSignal): Promise<LoginState> {
  const login = await withAppServer(settings, homedir(), signal, (codex) =>
    readLogin(codex, false),
  );
  if (login.isMissing) return 'logged out';
  return login.billing ? 'ready' : 'unconfirmed';
}

export const codexAgent: Agent = {
  label: 'Codex',
  product: 'Codex',
  loginCommand: 'codex login',
  makesImages: true,
  hasNativeReview: true,
  sandboxesChecks: true,
  standIns: [],
  env: codexEnv,
  ruleFiles: (settings) => codexRuleFiles(settings.codexHome),
  homes: (settings) => [settings.codexHome],
  writableRoots: (settings) => writableRootsIn(settings.codexHome),
  denyRules: (settings, folders) => codexDenyRules(settings.codexHome, folders),
  matchesGlobs: true,
  readOnlyPaths: (settings, projectRoot, cwd) =>
    codexReadOnlyPaths(settings.codexHome, [projectRoot, cwd]),
  hasSandbox: (settings) => !settings.unsandboxed,
  vet(access, tuning, settings) {
    vetCodexTuning(tuning, settings);
    if (access.isSandboxed) vetGrant(access.writable);
  },
  adviseOnDeclined,
  asCaller: callingCodex,
  activityIn,
  conversationOf: codexConversation,
  startThread,
  program: codexProgram,
  resumeArgs: codexResumeArgs,
  locate: (settings, signal) => locateCodex(settings, codexEnv(), signal),
  loginState,
  diagnose: diagnoseCodex,
  describe,
  open: (terms, supervisor) => new CodexSession(terms, supervisor),
  shutDown: releaseParked,
};
