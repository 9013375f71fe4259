import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../base/config.ts';
import { BridgeError } from '../../base/errors.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { Child, type Exit, withArgs } from '../../base/process.ts';
import { TASK_TAG } from '../../base/process-tree.ts';
import { orAbort } from '../../base/time.ts';
import { trace } from '../../base/trace.ts';
import { LineReader } from '../../rpc/lines.ts';
import { type Agent, type Launch, STARTUP_LIMIT_MS, type Turn } from '../agent.ts';
import { claudeEnv } from '../environment.ts';
import { agentError, crashed } from '../failures.ts';
import { CLAUDE_STAND_INS, confine } from './confinement.ts';
import { ClaudeEvents } from './events.ts';
import { locateClaude } from './locate.ts';
import { billingOf, readUserSettings } from './login.ts';
import { userMessage } from './message.ts';

const EXIT_GRACE_MS = 2000;

export const UPDATE_CLAUDE = 'Run "claude update", or "npm install -g @anthropic-ai/claude-code@latest".';

/** The repository's hooks, env, allow rules and MCP servers take no effect under these. A resume forgets them all. */
export const RESTRICTIONS = ['--restricted', '--strict-mcp-config', '--permission-mode=dontAsk'];

interface Prepared extends Launch {
  env: Env;
  tools: string[];
  /** Passed as files, since they may hold a key or be too long for argv. */
  files: Map<string, string>;
}

function prepare(turn: Turn): Prepared {
  const { tuning } = turn;
  const env = { CLAUDE_CODE_MAX_RETRIES: '2', ...claudeEnv(), ...tuning.env, ...turn.chain, [TASK_TAG]: turn.taskId };
  const user = readUserSettings(env);
  const { tools, settings, warnings } = confine(turn.access, env, user);
  const files = new Map<string, string>();
  const asFile = (name: string, text: string | undefined): string | undefined => {
    if (text !== undefined) files.set(join(turn.scratch, name), text);
    return text === undefined ? undefined : join(turn.scratch, name);
  };
  const options = {
    'input-format': 'stream-json',
    'output-format': 'stream-json',
    tools: tools.join(','),
    settings: asFile('claude-settings.json', JSON.stringify(settings)),
    resume: turn.threadId,
    model: turn.model,
    effort: turn.effort,
    'fallback-model': tuning.fallbackModel,
    'system-prompt-file': asFile('system-prompt.txt', tuning.systemPrompt),
    'append-system-prompt-file': asFile('appended-prompt.txt', tuning.appendSystemPrompt),
    'json-schema': turn.outputSchema && JSON.stringify(turn.outputSchema),
  };
  // Joined by "=", so that no value can be taken for a flag.
  const flags = Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const command = withArgs(locateClaude(turn.settings, env).command, '-p', '--verbose', ...RESTRICTIONS, ...flags);
  const model = turn.model ?? (user.carried.model as string | undefined);
  return { command, transport: 'cli', model, billing: billingOf(env, user), warnings, env, tools, files };
}

function earlyExit(exit: Exit, stderr: string): BridgeError {
  const flag = /unknown option '([^'=]+)/.exec(stderr)?.[1];
  if (!flag) return crashed('Claude Code', exit, stderr);
  return new BridgeError(
    'agent_unavailable',
    `This Claude Code is too old to be confined: it lacks ${flag}.`,
    UPDATE_CLAUDE,
  );
}

export const claudeAgent: Agent = {
  label: 'Claude',
  standIns: CLAUDE_STAND_INS,

  async describe(turn) {
    const { command, transport, model, billing, warnings } = prepare(turn);
    return { command, transport, model, billing, warnings };
  },

  async runTurn(turn, control) {
    const { log, signal, onSpawn } = control;
    const { command, transport, billing, warnings, env, tools, files } = prepare(turn);
    const message = userMessage(turn);
    Object.assign(log, { transport, billing });
    log.warnings.push(...warnings);
    for (const [path, text] of files) writeFileSync(path, text, { mode: 0o600 });
    const child = new Child(command, { cwd: turn.access.cwd, env, onSpawn });
    let hasResult = false;
    const finished = new Promise<void>((resolve, reject) => {
      const events = new ClaudeEvents(turn.access.cwd, tools, control, (failure) =>
        failure ? reject(failure) : resolve(),
      );
      const follow = (line: string): void => {
        try {
          const event = JSON.parse(line);
          hasResult ||= event.type === 'result';
          events.follow(event);
        } catch (error) {
          trace('skipped a line from Claude', error);
        }
      };
      const lines = new LineReader(LIMITS.agentLineBytes, follow, ({ bytes }) =>
        reject(
          agentError(
            `Claude sent a line of ${formatCount(bytes)} bytes; the limit is ${formatCount(LIMITS.agentLineBytes)}.`,
          ),
        ),
      );
      child.process.stdout.on('data', (chunk: Buffer) => lines.push(chunk));
      void child.exited.then((exit) => {
        lines.flush();
        reject(earlyExit(exit, child.stderr));
      });
    });
    try {
      control.enterPhase('snapshot');
      await orAbort(Promise.race([control.ready, finished]), signal);
      control.enterPhase('handshake', STARTUP_LIMIT_MS * 2);
      child.process.stdin.end(message);
      await orAbort(finished, signal);
    } finally {
      await child.stop(hasResult ? EXIT_GRACE_MS : 0);
    }
  },
};
