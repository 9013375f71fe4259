import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writablePathsOf } from '../../access/access.ts';
import type { Env } from '../../base/config.ts';
import { warningIf } from '../../base/errors.ts';
import { namesIn } from '../../base/files.ts';
import { isDependencyFolder } from '../../base/package-folders.ts';
import { isInside, realPath } from '../../base/paths.ts';
import { type Command, withArgs } from '../../base/process.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import type { Launch, Turn } from '../agent.ts';
import { claudeEnv } from '../environment.ts';
import { confine, RESTRICTIONS } from './confinement.ts';
import { findLender } from './lent-shell.ts';
import { locateClaude } from './locate.ts';
import { billingOf } from './login.ts';
import { shellObstacle } from './shell.ts';
import { toolSchema } from './tool-schema.ts';
import { readUserSettings } from './user-settings.ts';

const DEFAULTS = {
  // Its own default is ten, which can take minutes.
  CLAUDE_CODE_MAX_RETRIES: '2',
  // The task ends with Claude's answer, so a command in the background would never report back.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // Else the thread is saved in batches, and an early crash loses it.
  CLAUDE_CODE_EAGER_FLUSH: '1',
};

export interface ClaudeLaunch extends Launch {
  claude: Command;
  env: Env;
  tools: string[];
  hasLentShell: boolean;
  /** They may hold Claude's login, and no command may read them. */
  secretFiles: string[];
  /** For a new thread. */
  threadName?: string;
  /** Passed as files, since they may hold a key or be too long for argv. */
  files: [path: string, text: string][];
}

/** Claude's file tools see only its folder and these: the project, and the packages to which a worktree links. */
function moreToRead({ access, projectRoot }: Turn): string[] {
  const linked = [...access.readOnly, join(projectRoot, 'node_modules')].filter(
    (path) => isInside(projectRoot, path) && isDependencyFolder(path),
  );
  const packages = linked.flatMap((folder) => {
    const originals = namesIn(folder).map((name) => dirname(realPath(join(folder, name))));
    return originals.filter((original) => basename(original) === basename(folder));
  });
  return [...new Set([projectRoot, access.reach ?? projectRoot, ...packages])].filter(
    (folder) => !isInside(access.cwd, folder),
  );
}

/** All that starts one `claude -p`. It writes nothing. */
export async function planLaunch(
  turn: Turn,
  signal: AbortSignal,
  { mayAsk = false, lendingFault }: { mayAsk?: boolean; lendingFault?: string } = {},
): Promise<ClaudeLaunch> {
  const { tuning, access } = turn;
  const hasLentShell =
    !lendingFault &&
    access.isSandboxed &&
    !!access.scratch &&
    !!(await findLender(turn.settings, signal));
  // Its sandbox has a temp folder of its own.
  const { TMPDIR: _temp, ...forCommands } = turn.commandEnv;
  const env = {
    ...DEFAULTS,
    ...claudeEnv(),
    // With a lent shell, Claude Code itself has no sandbox, and must find no program of the task's.
    ...(!hasLentShell && forCommands),
    ...tuning.env,
    ...turn.chain,
    [TASK_TAG]: turn.taskId,
  };
  const claude = locateClaude(turn.settings, claudeEnv()).command;
  const user = await readUserSettings(env, turn.usersProject);
  const obstacle = hasLentShell ? undefined : await shellObstacle(access, env, signal);
  const ownShell = obstacle ? 'none' : 'own';
  const shell = hasLentShell ? 'lent' : ownShell;
  const settingsFile = join(turn.privateFolder, 'claude-settings.json');
  const { tools, settings } = confine(turn, { shell, mayAsk }, user, settingsFile);
  const files: ClaudeLaunch['files'] = [[settingsFile, JSON.stringify(settings)]];
  const asFile = (name: string, text?: string): string | undefined => {
    if (text === undefined) return undefined;
    const path = join(turn.privateFolder, name);
    files.push([path, text]);
    return path;
  };
  const options = {
    'input-format': 'stream-json',
    'output-format': 'stream-json',
    // In either mode, all that no rule allows is refused.
    'permission-mode': hasLentShell ? 'manual' : 'dontAsk',
    'permission-prompt-tool': hasLentShell || mayAsk ? 'stdio' : undefined,
    tools: tools.join(','),
    settings: settingsFile,
    resume: turn.threadId,
    model: turn.model,
    effort: turn.effort,
    'fallback-model': tuning.fallbackModel,
    'system-prompt-file': asFile('system-prompt.txt', tuning.systemPrompt),
    'append-system-prompt-file': asFile('appended-prompt.txt', tuning.appendSystemPrompt),
    'json-schema': turn.outputSchema && JSON.stringify(toolSchema(turn.outputSchema)),
  };
  // Joined by "=", so that no value can be taken for a flag.
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}=${value}`],
  );
  // The sandbox would let a shell write an added folder. A shell can read them anyway.
  const siblings = access.writable.filter(
    ({ path, isFile }) => !isFile && !isInside(access.cwd, path),
  );
  const added = shell === 'own' ? writablePathsOf({ writable: siblings }) : moreToRead(turn);
  if (turn.isEphemeral) flags.push('--no-session-persistence');
  flags.push(...added.map((folder) => `--add-dir=${folder}`));
  const warnings = [
    ...warningIf(
      obstacle,
      'no_shell',
      `Claude had no shell, so it ran no command: ${obstacle}.${lendingFault ? ` ${lendingFault}` : ''}`,
    ),
    ...warningIf(turn.serviceTier, 'tier_ignored', 'Only Codex has service tiers.'),
  ];
  return {
    command: withArgs(
      claude,
      '-p',
      '--verbose',
      '--replay-user-messages',
      ...RESTRICTIONS,
      ...flags,
    ),
    transport: 'cli',
    model: turn.model ?? user.model,
    billing: billingOf(env, user),
    warnings,
    claude,
    env,
    tools,
    hasLentShell,
    secretFiles: user.secretFiles.filter(existsSync).map(realPath),
    threadName: turn.threadId || turn.isEphemeral ? undefined : turn.threadName,
    files,
  };
}
